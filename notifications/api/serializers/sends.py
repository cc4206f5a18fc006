from rest_framework import serializers

from core.api.fields import Flag, Id, List, Shape, Text, Whole
from core.api.paging import PageQuery
from notifications.api.serializers.fields import EntitySerializer, Moment, serializer_for
from notifications.engine import drafts
from notifications.models import DeliveryState, SendStatus
from notifications.models.content import MAX_KEY_LENGTH

NewSendSerializer = serializer_for(drafts.SEND)
RetractionSerializer = serializer_for(drafts.RETRACTION)


class BatchSerializer(Shape):
    sends = NewSendSerializer(many=True)


class AcceptedSerializer(Shape):
    id = serializers.UUIDField()


class BatchAcceptedSerializer(Shape):
    ids = List(child=serializers.UUIDField())


class TotalsSerializer(Shape):
    total = Whole()
    created = Whole()
    deduplicated = Whole()
    skipped = Whole()
    held = Whole()
    online = Whole()
    offline = Whole()


class SendSerializer(TotalsSerializer):
    id = serializers.UUIDField()
    type = Text()
    actor = Id(allow_null=True)
    entity = EntitySerializer(allow_null=True)
    within = Text(allow_null=True)
    tenant = Text(allow_null=True)
    cancel_key = Text(allow_null=True)
    schedule = Text(allow_null=True, help_text="The key of the schedule that made it.")
    status = serializers.ChoiceField(SendStatus.values)
    reason = Text(allow_null=True, help_text="Why it was cancelled, or last failed.")
    failed = Whole()
    attempts = Whole()
    send_at = Moment(allow_null=True)
    expires_at = Moment(allow_null=True)
    created_at = Moment()
    finished_at = Moment(allow_null=True)


class SendDetailsSerializer(SendSerializer):
    channels = serializers.DictField(
        child=serializers.DictField(child=Whole()),
        help_text="For each channel, a count of deliveries by state.",
    )
    missing = List(child=Text(), help_text="The variables of the type's templates that have no value.")


class RecipientSerializer(Shape):
    user = Id(required=False)
    address = Text(required=False, help_text="In place of user, for a recipient who was named by it.")


class ForecastSerializer(RecipientSerializer):
    state = Text()
    reason = Text(allow_null=True)
    until = Moment(allow_null=True)
    channels = List(child=Text())


class DryRunSerializer(TotalsSerializer):
    dry_run = Flag()
    category = Text(allow_null=True)
    title = Text(allow_null=True)
    message = Text()
    delays = serializers.DictField(child=Whole(), help_text="The type's own, in seconds, by channel.")
    not_configured = List(
        child=Text(), help_text="The type's channels for which this server has no provider."
    )
    warnings = List(child=Text(), help_text="Links that alerts would leave out, and what to set.")
    missing = List(child=Text(), help_text="The variables of the type's templates that have no value.")
    results = ForecastSerializer(many=True)
    truncated = Flag()


class SendQuery(PageQuery):
    status = serializers.ChoiceField(SendStatus.values, required=False)
    cancel_key = serializers.CharField(required=False, max_length=MAX_KEY_LENGTH, trim_whitespace=False)
    schedule = serializers.CharField(required=False, max_length=MAX_KEY_LENGTH, trim_whitespace=False)


class DeliveryQuery(PageQuery):
    user = Id(required=False)
    address = serializers.CharField(required=False, help_text="Of a recipient who was named by it.")
    send = serializers.UUIDField(required=False)
    notification = serializers.UUIDField(required=False)
    channel = serializers.CharField(required=False)
    state = serializers.ChoiceField(DeliveryState.values, required=False)
    reason = serializers.CharField(required=False)


class DeliverySerializer(RecipientSerializer):
    id = Text()
    send = serializers.UUIDField(allow_null=True)
    notification = serializers.UUIDField(allow_null=True)
    type = Text()
    channel = Text()
    state = Text(help_text=", ".join(DeliveryState.values))
    reason = Text(allow_null=True)
    detail = Text(allow_null=True)
    not_sent = serializers.DictField(
        child=Text(), help_text="On an in-app row: the other channels that have no row, each with its reason."
    )
    attempts = Whole()
    created_at = Moment()
    updated_at = Moment()
