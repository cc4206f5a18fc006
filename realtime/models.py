import secrets
import time
from typing import ClassVar

from django.db import models
from django.db.models.functions import Left, Substr
from django.db.models.lookups import Exact
from django.utils import timezone

from accounts.models import User
from core.ids import MAX_ID_LENGTH
from realtime.names import MAX_EVENT_LENGTH, MAX_ROOM_LENGTH, kind_of, user_room

MAX_ORIGIN_LENGTH = 64

_USER_PREFIX = user_room("")


def first_version() -> int:
    """Takes the version from the clock, so that a room made again is never taken for an erased one."""
    return time.time_ns() // 1_000_000


def new_epoch() -> str:
    return secrets.token_hex(6)


class Visibility(models.TextChoices):
    PUBLIC = "public"
    MEMBERS = "members"
    OPEN = "open"  # It is public, and guests may follow it too.


FOR_ALL_USERS = (Visibility.PUBLIC, Visibility.OPEN)


class Audience(models.TextChoices):
    OWN = "own"
    PARENT = "parent"


class Room(models.Model):
    """The lock on a room's row orders everything that happens in the room."""

    key = models.CharField(primary_key=True, max_length=MAX_ROOM_LENGTH)
    seq = models.BigIntegerField(default=0, db_default=0, help_text="The number of its last event.")
    access_version = models.BigIntegerField(
        default=first_version, help_text="Rises when anyone may have lost access."
    )
    family_version = models.BigIntegerField(
        default=0, db_default=0, help_text="Of a root. It counts towards the version of each room under it."
    )
    being_deleted = models.BooleanField(default=False, db_default=False)
    visibility = models.CharField(max_length=10, choices=Visibility, blank=True, db_default="")
    viewers = models.BooleanField(
        default=False, db_default=False, help_text="Subscribers see who else is subscribed."
    )
    client_events = models.BooleanField(
        default=False, db_default=False, help_text="Subscribed users may publish ephemeral events."
    )
    audience = models.CharField(
        max_length=10,
        choices=Audience,
        blank=True,
        default="",
        db_default="",
        help_text="A send to it reaches its own members. With Parent, it goes to the parent if it has none.",
    )
    is_kind = models.BooleanField(default=False, db_default=False, editable=False)
    follows_kind = models.BooleanField(
        default=False, db_default=False, editable=False, help_text="Its definition is a copy of its kind's."
    )
    parent = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="children",
        db_index=False,
        db_constraint=False,
    )
    root = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        help_text="The room whose visibility and members decide. Empty for user, admin and deleted rooms.",
    )
    member_count = models.IntegerField(default=0, db_default=0)
    user_id = models.GeneratedField(
        expression=models.Case(
            models.When(
                Exact(Left("key", len(_USER_PREFIX)), _USER_PREFIX), Substr("key", len(_USER_PREFIX) + 1)
            )
        ),
        output_field=models.CharField(max_length=MAX_ID_LENGTH, null=True),
        db_persist=True,
        help_text="Whose own room it is.",
    )
    unread_count = models.IntegerField(default=0, db_default=0, help_text="Of that user's notifications.")

    class Meta:
        indexes = [
            models.Index(fields=["parent"], name="room_by_parent", condition=models.Q(parent__isnull=False)),
            models.Index(fields=["root"], name="room_by_root", condition=models.Q(root__isnull=False)),
            models.Index(fields=["user_id"], name="room_by_user", condition=models.Q(user_id__isnull=False)),
            models.Index(fields=["key"], name="room_kinds", condition=models.Q(is_kind=True)),
            models.Index(fields=["key"], name="open_rooms", condition=models.Q(visibility="open")),
        ]

    def __str__(self) -> str:
        return self.key


class KindManager(models.Manager["RoomKind"]):
    def get_queryset(self) -> models.QuerySet["RoomKind"]:
        return super().get_queryset().filter(is_kind=True).exclude(visibility="")


class RoomKind(Room):
    """This is a row keyed `post:`, which is the root of each `post` room that has no definition of its own.

    Such a room has no row until it gets an event, a member or a child. A deleted kind keeps its row, without
    a visibility, so that the versions of its rooms only ever rise.

    Each room of a private kind has its own members, so it is its own root, with a copy of the definition.
    """

    objects: ClassVar[KindManager] = KindManager()

    class Meta:
        proxy = True

    def __str__(self) -> str:
        return kind_of(self.key)


class Membership(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    pending = models.BooleanField(
        default=False,
        db_default=False,
        help_text="A chat request: no automatic subscription, and no presence.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="member_once")]
        indexes = [models.Index(fields=["user", "room"], name="membership_by_user")]

    def __str__(self) -> str:
        return f"{self.user_id} in {self.room_id}"


class Event(models.Model):
    # There is no foreign key check: the writer holds the room's lock, and a fan-out would pay for it on every
    # row.
    room = models.ForeignKey(
        Room, models.DO_NOTHING, related_name="events", db_index=False, db_constraint=False
    )
    seq = models.BigIntegerField()
    name = models.CharField(max_length=MAX_EVENT_LENGTH)
    source = models.CharField(
        max_length=20, blank=True, help_text="Names its renderer. Empty: sent as stored."
    )
    data = models.TextField(help_text="JSON, as text, so that a replay repeats it byte for byte.")
    origin = models.CharField(
        max_length=MAX_ORIGIN_LENGTH, blank=True, db_default="", help_text="The client that caused it."
    )
    access_version = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "seq"], name="event_number_once")]

    def __str__(self) -> str:
        return f"{self.room_id} #{self.seq}"


class Presence(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="presence")
    hidden = models.BooleanField(default=False, db_default=False)
    last_seen = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.user_id


class Epoch(models.Model):
    """This table has one row, which names this history of events."""

    value = models.CharField(max_length=12, default=new_epoch)

    def __str__(self) -> str:
        return self.value
