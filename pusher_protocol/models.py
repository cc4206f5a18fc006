import secrets

from django.db import models
from django.utils import timezone

from notifications.transports.models import Webhook
from pusher_protocol.names import MAX_CHANNEL_LENGTH, MAX_USER_ID_LENGTH
from realtime.names import MAX_ROOM_LENGTH

DEFAULT_HISTORY = 600
DEFAULT_EVENT_BYTES = 10 * 1024
MAX_EVENT_BYTES = 100 * 1024


def new_namespace() -> str:
    return secrets.token_hex(8)


class App(models.Model):
    id = models.CharField(primary_key=True, max_length=20)
    name = models.CharField(max_length=100)
    key = models.CharField(max_length=128, unique=True)
    secret = models.CharField(max_length=128)
    # The rooms of its channels are named after this. It changes with the key or the secret, so that no socket
    # which the old ones let in gets another event.
    namespace = models.CharField(max_length=16, unique=True, default=new_namespace)
    client_events = models.BooleanField(default=False)
    history = models.PositiveIntegerField(default=DEFAULT_HISTORY)
    origins = models.JSONField(default=list, blank=True)
    max_event_bytes = models.PositiveIntegerField(default=DEFAULT_EVENT_BYTES)
    webhook = models.OneToOneField(Webhook, models.SET_NULL, null=True, blank=True, related_name="+")
    console_until = models.DateTimeField(null=True, help_text="Its console records until then.")
    pruned_to = models.BigIntegerField(default=0, help_text="It has no stored event up to this id.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "Pusher app"

    def __str__(self) -> str:
        return self.name

    @property
    def webhook_url(self) -> str | None:
        return self.webhook.url if self.webhook else None

    @property
    def has_open_console(self) -> bool:
        return self.console_until is not None and timezone.now() < self.console_until

    def admits(self, origin: str) -> bool:
        """Only a browser is held to its `Origin`, and every browser sends one."""
        return not (self.origins and origin) or origin.lower() in self.origins


class CachedEvent(models.Model):
    """This is the last event of a cache channel, which may outlast the channel's history."""

    room = models.CharField(primary_key=True, max_length=MAX_ROOM_LENGTH)
    seq = models.BigIntegerField()
    frame = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.room


class Occupant(models.Model):
    """The app's webhook has been told that this member, or if that is empty anyone, is in the channel."""

    app = models.ForeignKey(App, models.CASCADE, related_name="occupants", db_index=False)
    channel = models.CharField(max_length=MAX_CHANNEL_LENGTH)
    member = models.CharField(max_length=MAX_USER_ID_LENGTH, blank=True)
    missing_since = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["app", "channel", "member"], name="occupant_once")]

    def __str__(self) -> str:
        return f"{self.member or 'anyone'} in {self.channel}"
