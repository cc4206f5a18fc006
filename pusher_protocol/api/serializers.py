from typing import Any

from django.conf import settings
from django.core.validators import RegexValidator
from rest_framework import serializers

from core.api.fields import Flag, List, Shape, Text, Whole
from core.http.origins import clean_origin
from pusher_protocol.models import MAX_EVENT_BYTES
from pusher_protocol.names import KEY_PATTERN

_MAX_ORIGINS = 100


def _matching(pattern: str, message: str, **options: Any) -> Text:
    return Text(required=False, validators=[RegexValidator(f"^{pattern}$", message)], **options)


class PusherAppSerializer(Shape):
    id = _matching("[0-9]{1,20}", "Use up to 20 digits.", help_text="Give it to keep an existing app's id.")
    name = Text(max_length=100)
    key = _matching(
        KEY_PATTERN, "Use up to 128 letters, digits and -_.", help_text="Clients connect with it."
    )
    secret = _matching(
        "[!-~]{1,128}",
        "Use up to 128 ASCII characters, without spaces.",
        write_only=True,
        help_text="Your backend signs with it. A new key or secret closes the app's sockets.",
    )
    client_events = Flag(required=False, help_text="Whether subscribers may send `client-` events.")
    history = Whole(required=False, help_text="Seconds for which missed events can be recovered. 0 for none.")
    origins = List(
        child=Text(max_length=255),
        max_length=_MAX_ORIGINS,
        required=False,
        help_text="The origins whose pages may connect, such as `https://example.com`. Empty for any.",
    )
    webhook_url = Text(max_length=2000, required=False, allow_null=True, allow_blank=True)
    max_event_bytes = Whole(min_value=1, max_value=MAX_EVENT_BYTES, required=False)
    created_at = serializers.DateTimeField(read_only=True)

    def validate_history(self, seconds: int) -> int:
        if seconds > (most := int(settings.BELFRY_EVENT_RETENTION)):
            raise serializers.ValidationError(f"At most {most}, which is BELFRY_EVENT_RETENTION.")
        return seconds

    def validate_origins(self, origins: list[str]) -> list[str]:
        try:
            return list(dict.fromkeys(map(clean_origin, origins)))
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class PusherAppWithSecretSerializer(PusherAppSerializer):
    id = Text(read_only=True)
    key = Text(read_only=True)
    secret = Text(read_only=True, help_text="It is not shown again.")
