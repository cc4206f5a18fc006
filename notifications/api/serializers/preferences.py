from typing import Any

from rest_framework import serializers

from accounts.validators import validate_timezone
from core.api.fields import Dict, Flag, Id, List, Shape, Text, Whole
from notifications import definitions, inputs
from notifications.api.serializers.fields import Clock, EntityKeySerializer, Moment, serializer_for, unchecked
from notifications.channels import names as channel_names
from notifications.engine import drafts
from notifications.models import EmailFrequency, Priority, Strangers
from notifications.models.types import MAX_TYPE_LENGTH
from notifications.services.tenants import BRANDING, SENDERS
from realtime.api.fields import RoomName


class PreferencesSerializer(Shape):
    muted_types = List(
        child=Text(max_length=MAX_TYPE_LENGTH),
        max_length=1000,
        allow_null=True,
        help_text="With a tenant, null follows the user's own list again.",
    )
    required_types = List(child=Text(), read_only=True, help_text="These go whatever is chosen for them.")
    in_app_enabled = Flag()
    channels = Dict(
        child=Dict(child=Flag(allow_null=True), max_length=20),
        max_length=1000,
        help_text='As in {"like": {"push": true}}. Cells left out stay, and null restores the default.',
    )
    quiet_hours_start = Clock(allow_null=True)
    quiet_hours_end = Clock(allow_null=True)
    paused_until = Moment(allow_null=True)
    timezone = Text(validators=[validate_timezone])
    email_frequency = serializers.ChoiceField(EmailFrequency.values)
    digest_time = Clock()
    digest_weekday = Whole(max_value=6, help_text="0 is Monday.")
    push_content = Flag()
    sound = Flag()
    read_receipts = Flag()
    strangers = serializers.ChoiceField(
        Strangers.values, help_text="What becomes of a chat that a stranger starts."
    )
    show_presence = Flag()


class MuteSerializer(Shape):
    target = Text(read_only=True)
    entity = EntityKeySerializer(required=False, allow_null=True)
    room = RoomName(required=False, allow_null=True)
    until = Moment(required=False, allow_null=True)
    created_at = Moment(read_only=True)


class TypeSerializer(Shape):
    key = Text(read_only=True)
    priority = serializers.ChoiceField([name.lower() for name in Priority.names], required=False)
    channels = List(child=serializers.ChoiceField([]), required=False, max_length=10)
    built_in = Flag(read_only=True)

    def get_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = super().get_fields() | unchecked(definitions.TYPE)
        fields["channels"].child.choices = channel_names()
        return fields

    def validate_priority(self, name: str) -> int:
        return Priority[name.upper()]


class KnownTypeSerializer(TypeSerializer):
    """`template` is null for a built-in type with its own wording."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["template"].required = True
        return fields


ToPreviewSerializer = serializer_for(
    inputs.Object(
        "ToPreview",
        {**drafts.SEND.fields, "locale": inputs.text(35).explained("By default, the first recipient's.")},
        required=(),
    )
)


class LetterSerializer(Shape):
    subject = Text()
    html = Text()
    text = Text()


class PreviewSerializer(Shape):
    title = Text(allow_null=True)
    message = Text()
    email = LetterSerializer()


class BrandingSerializer(Shape):
    id = Id(read_only=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | unchecked(BRANDING)


class AppearanceSerializer(Shape):
    locale = Text()
    direction = Text(help_text="ltr or rtl.")
    words = serializers.DictField(
        child=Text(), help_text="The operator's translations, by their English text."
    )
    tenant = BrandingSerializer(allow_null=True)


class TenantSerializer(BrandingSerializer):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | unchecked(SENDERS)

    channels = Dict(
        child=Dict(child=Flag(allow_null=True), max_length=20),
        max_length=1000,
        required=False,
        allow_null=True,
        help_text='Defaults for its users, as in {"like": {"push": true}}.',
    )
