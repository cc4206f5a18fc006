"""These describe a send in the OpenAPI file. `notifications.drafts` checks it."""

from rest_framework import serializers

from core.api.fields import Data, Flag, Id, Ids, List, Shape, Text, Whole
from core.api.paging import PageQuery
from notifications import drafts
from notifications.api.serializers.fields import EntitySerializer, Moment
from notifications.models import DeliveryState, SendStatus
from notifications.models.types import MAX_TYPE_LENGTH
from realtime.api.fields import RoomName


class RetractionSerializer(Shape):
    entity = EntitySerializer()
    type = Text(max_length=MAX_TYPE_LENGTH, required=False)
    actor = Id(required=False)


class NewSendSerializer(Shape):
    type = Text(max_length=MAX_TYPE_LENGTH, help_text="One of GET /types.")
    actor = Id(required=False)
    entity = EntitySerializer(required=False)
    message = Text(required=False, help_text="Required for system. For other types it replaces the wording.")
    data = Data(required=False)  # type: ignore[assignment]
    urgent = Flag(required=False, help_text="A system send then passes quiet hours and a pause.")
    send_at = Moment(required=False)
    dedupe_key = Text(max_length=drafts.MAX_DEDUPE_KEY_LENGTH, required=False)
    dry_run = Flag(required=False, help_text="Answers what would happen, and stores nothing.")
    recipients = Ids(required=False, help_text="Give exactly one of recipients, room and everyone.")
    room = RoomName(required=False)
    everyone = Flag(required=False)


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
    status = serializers.ChoiceField(SendStatus.values)
    reason = Text(allow_null=True, help_text="Why it was cancelled, or last failed.")
    failed = Whole()
    attempts = Whole()
    send_at = Moment(allow_null=True)
    created_at = Moment()
    finished_at = Moment(allow_null=True)


class ForecastSerializer(Shape):
    user = Id()
    state = Text()
    reason = Text(allow_null=True)
    until = Moment(allow_null=True)
    channels = List(child=Text())


class DryRunSerializer(TotalsSerializer):
    dry_run = Flag()
    message = Text()
    results = ForecastSerializer(many=True)
    truncated = Flag()


class SendQuery(PageQuery):
    status = serializers.ChoiceField(SendStatus.values, required=False)


class DeliveryQuery(PageQuery):
    user = Id(required=False)
    send = serializers.UUIDField(required=False)
    notification = serializers.UUIDField(required=False)
    channel = serializers.CharField(required=False)
    state = serializers.ChoiceField(DeliveryState.values, required=False)
    reason = serializers.CharField(required=False)


class DeliverySerializer(Shape):
    id = Text()
    user = Id()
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
