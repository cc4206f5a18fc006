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

_MAX_TYPES = 2000  # One call can name this many types, or categories.
_MAX_EXCEPTED_TYPES = 100


def _matrix(help_text: str, **options: Any) -> Dict:
    row = Dict(child=Flag(allow_null=True), max_length=20)
    return Dict(child=row, max_length=_MAX_TYPES, help_text=help_text, **options)


class PreferencesSerializer(Shape):
    muted_types = List(
        child=Text(max_length=MAX_TYPE_LENGTH),
        max_length=_MAX_TYPES,
        allow_null=True,
        help_text="With a tenant, null follows the user's own list again.",
    )
    required_types = List(child=Text(), read_only=True, help_text="These go whatever is chosen for them.")
    in_app_enabled = Flag()
    channels = _matrix('As in {"like": {"push": true}}. Cells left out stay, and null restores the default.')
    categories = _matrix("Shaped like `channels`. A choice for a type wins over one for its category.")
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
    except_types = List(
        child=Text(max_length=MAX_TYPE_LENGTH),
        max_length=_MAX_EXCEPTED_TYPES,
        required=False,
        allow_null=True,
        help_text="These types still arrive.",
    )
    until = Moment(required=False, allow_null=True)
    created_at = Moment(read_only=True)


class TypeSerializer(Shape):
    key = Text(read_only=True)
    priority = serializers.ChoiceField([name.lower() for name in Priority.names], required=False)
    channels = List(child=serializers.ChoiceField([]), required=False, max_length=10)
    built_in = Flag(read_only=True)
    revision = Whole(read_only=True, help_text="It rises with each change.")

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
    missing = List(child=Text(), help_text="The variables of the type's templates that have no value.")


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

    channels = _matrix(
        'Defaults for its users, as in {"like": {"push": true}}.', required=False, allow_null=True
    )
    categories = _matrix("The same, by category.", required=False, allow_null=True)
