from typing import Any

from django.utils.functional import lazy
from rest_framework import serializers

from core.api.fields import Dict, Flag, List, Shape, Text, Whole
from core.api.paging import PageQuery
from notifications.transports.channels.registry import all_channels
from notifications.transports.models import CallState
from notifications.transports.webhooks.events import EVENTS

_MAX_OVERLAP = 30 * 24 * 3600

_MAX_KEYS = 100


class NewDeviceSerializer(Shape):
    """An app's `transport` and `token`, or a browser's PushSubscription as `toJSON()` gives it."""

    transport = Text(
        max_length=32, default="webpush", help_text="webpush, fcm, apns, expo, slack, or your own."
    )
    token = Text(max_length=4096, required=False)
    endpoint = Text(max_length=4096, required=False, help_text="Web Push's name for the token.")
    keys = Dict(child=Text(max_length=1024), max_length=_MAX_KEYS, required=False)
    expirationTime = serializers.FloatField(required=False, allow_null=True, help_text="Ignored.")
    name = Text(max_length=100, default="", allow_blank=True)

    def validate(self, attrs: Any) -> Any:
        if ("token" in attrs) == ("endpoint" in attrs):
            raise serializers.ValidationError({"token": "Give either a token or an endpoint."})
        attrs.pop("expirationTime", None)
        attrs.setdefault("token", attrs.pop("endpoint", None))
        return attrs


class RenewalSerializer(Shape):
    old_endpoint = Text(max_length=4096)
    old_auth = Text(max_length=1024, help_text="The old subscription's `keys.auth`.")
    endpoint = Text(max_length=4096)
    keys = Dict(child=Text(max_length=1024), max_length=_MAX_KEYS)


class DeviceSerializer(Shape):
    id = serializers.UUIDField()
    transport = Text()
    token = Text()
    name = Text(allow_blank=True)
    created_at = serializers.DateTimeField()


class PushKeySerializer(Shape):
    public_key = Text(help_text="The `applicationServerKey` to subscribe with.")


class LastOutcomeSerializer(Shape):
    state = Text(help_text="queued, sent, skipped or failed.")
    reason = Text(allow_blank=True)
    at = serializers.DateTimeField()


class ChannelStatusSerializer(Shape):
    channel = Text(help_text=lazy(lambda: " or ".join(all_channels()), str)())
    reason = Text(allow_blank=True, help_text="Why nothing can be sent on it. Empty when something can.")
    last = LastOutcomeSerializer(allow_null=True)


class WebhookSerializer(Shape):
    id = serializers.UUIDField(read_only=True)
    url = Text(max_length=2000)
    events = List(
        child=serializers.ChoiceField(EVENTS),
        allow_empty=False,
        max_length=100,
        required=False,
        allow_null=True,
        help_text="Null for all, later ones included, except `message.*` and `report.created`.",
    )
    description = Text(max_length=200, required=False, allow_blank=True)
    enabled = Flag(required=False)
    disabled_reason = Text(read_only=True, help_text="`failing` or `gone`, if Belfry disabled it.")
    failing_since = serializers.DateTimeField(read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = Text(read_only=True)


class RotationSerializer(Shape):
    overlap = Whole(
        max_value=_MAX_OVERLAP, required=False, help_text="Seconds for which the old one signs too."
    )


class ReplayFailedSerializer(Shape):
    since = serializers.DateTimeField(required=False)


class ReplayedCallsSerializer(Shape):
    replayed = serializers.IntegerField()


class CallQuery(PageQuery):
    state = serializers.ChoiceField(CallState.values, required=False)
    event = serializers.CharField(required=False)


class AttemptSerializer(Shape):
    at = serializers.DateTimeField()
    error = Text(allow_null=True)
    seconds = serializers.FloatField()


class WebhookCallSerializer(Shape):
    id = serializers.UUIDField(help_text="Its `webhook-id`.")
    event = Text()
    state = Text(help_text="queued, sent, skipped or failed.")
    reason = Text(allow_blank=True)
    attempts = serializers.IntegerField()
    history = AttemptSerializer(many=True)
    created_at = serializers.DateTimeField()
    due_at = serializers.DateTimeField(allow_null=True)

    def to_representation(self, instance: Any) -> Any:
        shown = super().to_representation(instance)
        return shown | {"history": shown["history"] or []}


class WebhookCallWithPayloadSerializer(WebhookCallSerializer):
    payload = serializers.DictField(read_only=True, allow_null=True, help_text="What it would send now.")
