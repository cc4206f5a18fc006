"""Chats, their members, and the notices that record changes to them."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from core.ids import MAX_ID_LENGTH, new_id
from realtime.models import Room

MAX_TITLE_LENGTH = 200


class Kind(models.TextChoices):
    DIRECT = "direct"
    GROUP = "group"


class Role(models.TextChoices):
    OWNER = "owner"
    MEMBER = "member"


class Standing(models.TextChoices):
    JOINED = "joined"
    ASKED = "asked"  # a stranger's request, which they can read and have not answered
    DECLINED = "declined"  # only in a direct chat, which cannot be left


class NoticeKind(models.TextChoices):
    CUSTOM = "custom"
    ADDED = "added"
    REMOVED = "removed"
    LEFT = "left"
    RENAMED = "renamed"
    CREATED = "created"
    OWNER = "owner"
    DEMOTED = "demoted"


class Chat(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    room = models.OneToOneField(Room, models.PROTECT, related_name="chat", editable=False)
    kind = models.CharField(max_length=10, choices=Kind, editable=False)
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    pair = models.CharField(
        max_length=64, blank=True, editable=False, help_text="A digest of a direct chat's two user ids."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    active_at = models.DateTimeField(default=timezone.now, editable=False, help_text="Its last message.")
    key = models.CharField(
        max_length=MAX_ID_LENGTH,
        blank=True,
        db_default="",
        default="",
        editable=False,
        help_text="A backend's own id for it.",
    )
    started_with = models.CharField(
        max_length=64,
        blank=True,
        db_default="",
        default="",
        editable=False,
        help_text="With a key: a digest of the call that started it.",
    )
    managed = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="Only a backend changes its members and title.",
    )
    frozen = models.BooleanField(default=False, db_default=False, help_text="Its members can change nothing.")
    data = models.JSONField(null=True, blank=True, help_text="A backend's own, which members see.")
    tenant = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_default="", default="", editable=False)
    titled_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False, editable=False
    )
    being_deleted = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="chat_by_tenant", condition=~Q(tenant="")),
            models.Index(fields=["titled_by"], name="chat_by_titler", condition=Q(titled_by__isnull=False)),
        ]
        constraints = [
            models.UniqueConstraint(fields=["pair"], condition=~Q(pair=""), name="one_chat_a_pair"),
            models.UniqueConstraint(fields=["key"], condition=~Q(key=""), name="one_chat_a_key"),
        ]

    def __str__(self) -> str:
        return self.title or f"{self.get_kind_display()} chat {self.id}"

    @property
    def is_direct(self) -> bool:
        return self.kind == Kind.DIRECT


class Member(models.Model):
    """A role and positions. Access itself is the room's membership, which changes in the same transaction."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="chat_memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    standing = models.CharField(
        max_length=10, choices=Standing, default=Standing.JOINED, db_default=Standing.JOINED
    )
    asked_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    muted = models.BooleanField(default=False)
    archived = models.BooleanField(default=False, db_default=False)
    kept_title = models.CharField(  # noqa: DJ001
        max_length=MAX_TITLE_LENGTH,
        null=True,
        blank=True,
        help_text="What they see in place of a title that was written by someone whom they block.",
    )
    joined_at = models.DateTimeField(default=timezone.now)
    read_seq = models.BigIntegerField(default=0, help_text="Later messages are unread. Private.")
    delivered_seq = models.BigIntegerField(default=0)
    seen_seq = models.BigIntegerField(
        default=0, help_text="The read position that others see. It stands still while read receipts are off."
    )
    told_delivered_seq = models.BigIntegerField(default=0, help_text="As last sent to the chat.")
    told_seen_seq = models.BigIntegerField(default=0, help_text="As last sent to the chat.")
    moved_at = models.DateTimeField(null=True, blank=True, help_text="When a position last moved.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "user"], name="chat_member_once")]
        indexes = [
            models.Index(
                fields=["chat"],
                name="untold_delivered",
                condition=Q(delivered_seq__gt=F("told_delivered_seq")),
            ),
            models.Index(fields=["asked_by"], name="member_by_asker", condition=Q(asked_by__isnull=False)),
            models.Index(fields=["chat"], name="untold_seen", condition=Q(seen_seq__gt=F("told_seen_seq"))),
            models.Index(fields=["chat"], name="member_archived", condition=Q(archived=True)),
        ]

    def __str__(self) -> str:
        return f"{self.user_id} in {self.chat_id}"

    @property
    def title(self) -> str:
        """The chat's title as this member sees it."""
        return self.chat.title if self.kept_title is None else self.kept_title


class Acceptance(models.Model):
    """The user accepted a chat request from the other, who is no stranger to them since."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="accepted_once")]

    def __str__(self) -> str:
        return f"{self.user_id} accepts {self.other_id}"


class Decline(models.Model):
    """The user declined a chat request from the other, who cannot ask again while they are a stranger."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="declined_once")]

    def __str__(self) -> str:
        return f"{self.user_id} declines {self.other_id}"


class ReceiptClock(models.Model):
    """When a chat last got a receipt frame of one kind. Its row lock lets one process send the next."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+", db_index=False)
    event = models.CharField(max_length=20)
    told_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "event"], name="one_clock_an_event")]

    def __str__(self) -> str:
        return f"{self.event} in {self.chat_id}"


class Notice(models.Model):
    """A line from nobody. It is no Message, so nothing that counts, alerts or searches those meets it."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="notices", db_index=False)
    seq = models.BigIntegerField(help_text="Its event's number.")
    kind = models.CharField(max_length=10, choices=NoticeKind)
    content = models.TextField(blank=True, help_text="A backend's words, or the new title.")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    users = models.ManyToManyField(
        User, related_name="+", blank=True, help_text="The first of those concerned."
    )
    count = models.IntegerField(default=0, help_text="Of all those concerned.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "seq"], name="notice_number_once")]

    def __str__(self) -> str:
        return f"Notice {self.id}"
