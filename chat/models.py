from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from core.ids import MAX_ID_LENGTH, new_id
from realtime.models import Room

MAX_TITLE_LENGTH = 200
MAX_EMOJI_LENGTH = 32
MAX_FILE_NAME_LENGTH = 255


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


class StreamState(models.TextChoices):
    OPEN = "open"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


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


class Message(models.Model):
    """Deleting moves its text into a Revision, so nothing that reads messages can show it."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages", db_index=False)
    seq = models.BigIntegerField(help_text="Its event's number. Negative, and in date order, if imported.")
    sender = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="chat_messages")
    content = models.TextField(blank=True)
    html = models.TextField(blank=True, db_default="", help_text="Empty: rendered when it is shown.")
    request_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_default="")
    data = models.JSONField(null=True, blank=True, help_text="The sender's own, such as a card.")
    actions = models.JSONField(null=True, blank=True, help_text="Its buttons.")
    stream = models.CharField(max_length=10, choices=StreamState, null=True, blank=True)  # noqa: DJ001
    reply_to = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    deleted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chat", "seq"], name="message_number_once"),
            models.UniqueConstraint(
                fields=["chat", "sender", "request_id"], condition=~Q(request_id=""), name="request_once"
            ),
            models.CheckConstraint(
                condition=Q(deleted_at=None) | Q(content="", html=""), name="deleted_message_is_empty"
            ),
        ]
        indexes = [
            models.Index(
                fields=["deleted_by"], name="message_by_deleter", condition=Q(deleted_by__isnull=False)
            )
        ]
        permissions = [("read_deleted_message", "Can read the text of deleted messages")]

    def __str__(self) -> str:
        return f"Message {self.id}"


class Stream(models.Model):
    """A message that is still being written. Its text moves from its parts into the message at the end."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")
    # These two are its message's, so that an append never has to read that table.
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    length = models.IntegerField(help_text="Of the text so far, in code points.")
    # It has no index, which every append would have to change. The table holds only open streams.
    due_at = models.DateTimeField(help_text="When it fails, unless more text comes.")

    def __str__(self) -> str:
        return f"Stream of {self.message_id}"


class StreamPart(models.Model):
    """The text of one append. It has a row of its own, so that an append costs the same at any length."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="parts", db_index=False)
    offset = models.IntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "offset"], name="stream_part_once")]

    def __str__(self) -> str:
        return f"Part of {self.stream_id}"


class Choice(models.Model):
    """The one of a message's actions that a member chose."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="choices", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    action = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "user"], name="one_choice_a_member")]

    def __str__(self) -> str:
        return f"Choice of {self.user_id} on {self.message_id}"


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


class SearchText(models.Model):
    """A message as search sees it. A deleted message has none.

    Its trigram index is made by the migration 0004. On SQLite triggers keep that up to date, and a
    migration that alters this table must make them again.
    """

    message = models.OneToOneField(Message, models.CASCADE, related_name="+")
    chat = models.ForeignKey(Chat, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    created_at = models.DateTimeField(help_text="Its message's.")
    text = models.TextField(help_text="The folded words of the message and of its files' names.")

    class Meta:
        indexes = [models.Index(fields=["created_at", "message"], name="search_text_by_time")]

    def __str__(self) -> str:
        return f"Search text of {self.message_id}"


class Revision(models.Model):
    """Text that a message had before an edit or its deletion."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="revisions")
    content = models.TextField(blank=True)
    written_at = models.DateTimeField()
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="Its message's, for the purge.")

    class Meta:
        indexes = [
            models.Index(
                fields=["deleted_at"], name="revision_to_purge", condition=Q(deleted_at__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return f"Revision of {self.message_id}"


class HiddenMessage(models.Model):
    """Deleted for one member."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    message = models.ForeignKey(Message, models.CASCADE, related_name="hidden")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "message"], name="hidden_once")]

    def __str__(self) -> str:
        return f"{self.message_id} hidden from {self.user_id}"


class Reaction(models.Model):
    """One that is taken back keeps its row, to which its events refer."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="reactions", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    emoji = models.CharField(max_length=MAX_EMOJI_LENGTH)
    active = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "user", "emoji"], name="reaction_once")]

    def __str__(self) -> str:
        return self.emoji


def stored_name(attachment: "Attachment", filename: str) -> str:
    """Nothing of the uploader's file name, not even its extension, reaches the storage."""
    return f"chat/{attachment.id.hex[-2:]}/{attachment.id.hex}"


def thumbnail_name(attachment: "Attachment", filename: str) -> str:
    return f"{stored_name(attachment, filename)}-small"


class Attachment(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    chat = models.ForeignKey(Chat, models.PROTECT, related_name="attachments")
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    message = models.ForeignKey(Message, models.PROTECT, null=True, blank=True, related_name="attachments")
    file = models.FileField(upload_to=stored_name)
    thumbnail = models.FileField(upload_to=thumbnail_name, blank=True, db_default="")
    name = models.CharField(max_length=MAX_FILE_NAME_LENGTH)
    content_type = models.CharField(max_length=50, help_text="From the file's first bytes.")
    size = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Attachment {self.id}"

    @property
    def is_image(self) -> bool:
        return self.content_type.startswith("image/")


class AlertJob(models.Model):
    """Alerts that a message still owes. It commits with the message, and a worker does the rest."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="alert_jobs")
    is_mention = models.BooleanField(default=False)
    mentioned = models.JSONField(default=list, blank=True, help_text="Their user ids.")
    reached = models.CharField(max_length=MAX_ID_LENGTH, blank=True, help_text="The last user dealt with.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Alerts for {self.message_id}"
