"""Queued work holds ids and never text, so what is deleted or erased cannot linger here."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils.timezone import now

from accounts.models import EndedLogin, User
from core.ids import MAX_ID_LENGTH, new_id
from notifications.catalog import Type
from notifications.models import Preference
from notifications.transports.base import Notice

INBOX = "notification"  # This source's refs are notifications.
TEST = "test"  # No preference stops this source.

# A target is a user and a device. Without a device, it is the one address in the user's account.
Target = tuple[str, UUID | None]


class Addressee(NamedTuple):
    user: User
    preference: Preference


class CallState(models.TextChoices):
    QUEUED = "queued"
    SENT = "sent"
    SKIPPED = "skipped"
    FAILED = "failed"


class DeviceQuerySet(models.QuerySet["Device"]):
    def logged_in(self) -> "DeviceQuerySet":
        """Leaves out those whose login has ended, so that a browser's next user sees no pushes."""
        return self.exclude(self._login_ended())

    def logged_out(self) -> "DeviceQuerySet":
        return self.filter(self._login_ended())

    def _login_ended(self) -> Q:
        ended = Exists(EndedLogin.objects.filter(id=OuterRef("login_id")))
        return ~Q(stamp="") & (~Q(stamp=F("user__stamp")) | Q(ended))


class Device(models.Model):
    """A browser's subscription, or an app's token."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="push_devices")
    transport = models.CharField(max_length=32)
    provider = models.CharField(max_length=300, help_text="Whom a push goes to. Each has threads of its own.")
    token = models.TextField(help_text="For Web Push, the endpoint.")
    keys = models.JSONField(default=dict, blank=True)
    digest = models.CharField(max_length=64, unique=True, help_text="SHA-256 of the transport and the token.")
    name = models.CharField(max_length=100, blank=True)
    login_id = models.CharField(max_length=64, blank=True, help_text="Logging out of it removes the device.")
    stamp = models.CharField(max_length=16, blank=True, help_text="The user's, when a login registered it.")
    created_at = models.DateTimeField(default=now)
    registered_at = models.DateTimeField(default=now, help_text="When it was last registered.")

    objects = DeviceQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or self.transport


class Badge(models.Model):
    """The number that an app's icon was last given."""

    # No constraint: a push must not fail because its device is being removed.
    device = models.OneToOneField(
        Device, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    user_id = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    provider = models.CharField(max_length=300)
    count = models.IntegerField()
    due_at = models.DateTimeField(null=True, help_text="When to see whether it has fallen.")
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["due_at"], name="badge_due", condition=Q(due_at__isnull=False))]

    def __str__(self) -> str:
        return f"{self.count} on {self.device_id}"


class VapidKey(models.Model):
    """The one key that signs Web Push. Every subscription is bound to it, so it is backed up with them."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    private_pem = models.TextField()

    class Meta:
        verbose_name = "VAPID key"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_vapid_key")]

    def __str__(self) -> str:
        return "VAPID key"


class AlertQuerySet(models.QuerySet["Alert"]):
    def failed(self) -> "AlertQuerySet":
        return self.filter(due_at=None).exclude(error="")


class Alert(models.Model):
    """One thing to tell one person, on one device or at one address.

    One without a due time was sent and counts towards a summary, or has an error and can be replayed.
    """

    user_id = models.CharField(max_length=MAX_ID_LENGTH)
    channel = models.CharField(max_length=16)
    provider = models.CharField(max_length=300)
    device_id = models.UUIDField(null=True)
    source = models.CharField(max_length=32, help_text="Who says, when it is due, what it reads.")
    ref = models.CharField(max_length=200, help_text="The source's id for it.")
    type = models.CharField(max_length=64)
    room = models.CharField(max_length=200, blank=True)
    seq = models.BigIntegerField(default=0)
    delivery_id = models.BigIntegerField()
    urgent = models.BooleanField(default=False)
    required = models.BooleanField(db_default=False, help_text="Its type was, when it was queued.")
    delay = models.IntegerField(null=True, help_text="Its type's own, in seconds.")
    batch = models.UUIDField(null=True, help_text="Equal for those that go as one.")
    batch_ends_at = models.DateTimeField(null=True)
    rank = models.SmallIntegerField(default=0, help_text="The lowest goes first.")
    created_at = models.DateTimeField(default=now)
    due_at = models.DateTimeField(null=True)
    busy_until = models.DateTimeField(null=True, help_text="A worker has leased it until then.")
    attempts = models.PositiveSmallIntegerField(default=0, db_default=0)
    held = models.BooleanField(default=False, help_text="It was kept for a summary or a digest.")
    sent_at = models.DateTimeField(null=True)
    is_summary = models.BooleanField(
        default=False, db_default=False, help_text="It stands for the summary of a flood."
    )
    error = models.CharField(
        max_length=100, blank=True, default="", db_default="", help_text="What its code raised."
    )

    # The queue gives these to a row that it has leased. See `queue.checking`.
    addressee: Addressee
    notice: Notice
    declared: Type | None = None  # It is its type as it is today. A test has none.
    earlier: Sequence["Alert"] = ()  # The notice stands for these too, which are the rest of its batch.

    objects = AlertQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["rank", "provider", "due_at"], name="alert_due", condition=Q(due_at__isnull=False)
            ),
            models.Index(fields=["user_id", "provider"], name="alert_by_user"),
            models.Index(fields=["due_at"], name="alert_failed", condition=~Q(error="")),
        ]

    def __str__(self) -> str:
        return f"{self.channel} to {self.user_id}"

    @property
    def user(self) -> User:
        return self.addressee.user

    @property
    def target(self) -> Target:
        return self.user_id, self.device_id

    def is_due(self, moment: datetime) -> bool:
        return self.due_at is not None and self.due_at <= moment


class ProviderPause(models.Model):
    """A provider has asked not to be called for a while."""

    provider = models.CharField(max_length=300, primary_key=True)
    until = models.DateTimeField()
    reason = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.provider


class LastOutcome(models.Model):
    """How the latest attempt to reach a user on a channel went."""

    user_id = models.CharField(max_length=MAX_ID_LENGTH)
    channel = models.CharField(max_length=16)
    state = models.CharField(max_length=16, choices=CallState)
    reason = models.CharField(max_length=64, blank=True)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user_id", "channel"], name="one_last_outcome")]

    def __str__(self) -> str:
        return f"{self.channel} to {self.user_id}: {self.state}"


class RecentSms(models.Model):
    """An SMS that went, or was refused after a STOP. It is kept for a day."""

    user_id = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    at = models.DateTimeField(default=now, db_index=True)
    stopped_number = models.CharField(max_length=64, blank=True, help_text="A keyed hash, after a STOP.")

    class Meta:
        verbose_name = verbose_name_plural = "recent SMS"

    def __str__(self) -> str:
        return f"SMS to {self.user_id}"


class Suppression(models.Model):
    """An address that gets no email, whoever has it."""

    class Reason(models.TextChoices):
        """They are in the order of their strength."""

        UNSUBSCRIBED = "unsubscribed"
        COMPLAINED = "complained"
        BOUNCED = "bounced"
        MANUAL = "manual"

    address = models.CharField(max_length=320, primary_key=True)
    reason = models.CharField(
        max_length=16,
        choices=Reason,
        default=Reason.MANUAL,
        help_text="After unsubscribed and complained, required email still goes.",
    )
    created_at = models.DateTimeField(default=now, editable=False)

    def __str__(self) -> str:
        return self.address

    def stops(self, *, required: bool) -> bool:
        return not required or self.reason in {self.Reason.BOUNCED, self.Reason.MANUAL}


class Reinstatement(models.Model):
    """An address or a number was allowed again. A late report of something earlier must not undo that."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of the address.")
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest


class Receipt(models.Model):
    """Joins a message that a provider has accepted to what the provider later says of it.

    Either half may be stored first, since a callback can be faster than the worker that made the call.
    """

    class Verdict(models.IntegerChoices):
        """A higher one replaces a lower one, so the order in which they arrive does not matter."""

        NONE = 0
        FAILED = 1  # Providers also report an out-of-office reply so, after the delivery.
        DELIVERED = 2
        BOUNCED = 3

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of the message's id.")
    created_at = models.DateTimeField(default=now, db_index=True)

    user_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_index=True)
    channel = models.CharField(max_length=16, blank=True)
    device_id = models.UUIDField(null=True)
    delivery_ids = models.JSONField(default=list)
    sent_at = models.DateTimeField(null=True)
    ticket = models.CharField(max_length=200, blank=True, help_text="For a provider that must be asked.")
    due_at = models.DateTimeField(null=True, help_text="When to ask.")

    verdict = models.PositiveSmallIntegerField(choices=Verdict, default=Verdict.NONE)
    reason = models.CharField(max_length=40, blank=True)
    code = models.CharField(max_length=40, blank=True, help_text="The provider's own.")

    class Meta:
        indexes = [models.Index(fields=["due_at"], name="receipt_due", condition=Q(due_at__isnull=False))]

    def __str__(self) -> str:
        return self.key


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    url = models.CharField("URL", max_length=2000)
    description = models.CharField(max_length=200, blank=True)
    events = models.JSONField(null=True, blank=True, help_text="Empty for all that carry no private text.")
    enabled = models.BooleanField(default=True)
    disabled_reason = models.CharField(max_length=64, blank=True)
    secret = models.CharField(max_length=100)
    old_secret = models.CharField(max_length=100, blank=True)
    old_secret_until = models.DateTimeField(null=True)
    failing_since = models.DateTimeField(null=True, help_text="The first failure since the last success.")
    paused_until = models.DateTimeField(null=True, help_text="From its last Retry-After.")
    protocol = models.CharField(
        max_length=16,
        blank=True,
        db_default="",
        editable=False,
        help_text="Empty for Belfry's own. Otherwise, the protocol that manages it and signs its calls.",
    )
    created_at = models.DateTimeField(default=now, editable=False)

    def __str__(self) -> str:
        return self.description or str(self.id)


class WebhookCall(models.Model):
    """One event for one webhook: first a piece of work, then a line of its log."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    # No constraint: deleting a webhook must not fail a transaction that is emitting to it.
    webhook = models.ForeignKey(
        Webhook, models.DO_NOTHING, related_name="calls", db_constraint=False, db_index=False
    )
    event = models.CharField(max_length=64)
    user_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_index=True)
    ref = models.JSONField(help_text="The ids from which the payload is made at each attempt.")
    state = models.CharField(max_length=16, choices=CallState, default=CallState.QUEUED)
    reason = models.CharField(max_length=64, blank=True, db_default="")
    attempts = models.PositiveSmallIntegerField(db_default=0, help_text="Since it was last replayed.")
    history = models.JSONField(null=True, help_text="The latest attempts.")
    created_at = models.DateTimeField(default=now, db_index=True)
    due_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "due_at"], name="call_due", condition=Q(due_at__isnull=False)),
            models.Index(
                fields=["webhook", "event", "due_at"],
                name="call_due_by_event",
                condition=Q(due_at__isnull=False),
            ),
            models.Index(fields=["webhook", "id"], name="call_log"),
            models.Index(fields=["webhook"], name="call_failed", condition=Q(state="failed")),
        ]

    def __str__(self) -> str:
        return f"{self.event} {self.id}"
