"""Where higher apps plug into the socket and the log, from their `ready()`.

All of it is ordinary blocking code. The gateway runs it on its database threads.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

# Before Python 3.12, the one in functools makes all threads wait while one of them queries.
from django.utils.functional import cached_property

from accounts.auth.credentials import Credential, user_for
from accounts.models import User
from core.hooks import Hook
from core.text.jsontext import Json


class Head(NamedTuple):
    """This is a room at one moment."""

    room: str
    seq: int
    version: int
    # These are known only to a check of access. A change to either raises the version.
    viewers: bool = False
    client_events: bool = False


class Position(NamedTuple):
    """This is an event's place in its room."""

    room: str
    seq: int
    version: int
    unread_count: int  # In a user's own room, this is the count that follows from the event.


class Appended(NamedTuple):
    """This is an event as it is stored. `log.NewEvent` explains the fields."""

    room: str
    seq: int
    version: int
    name: str
    source: str
    data: str
    created_at: datetime
    shown: Callable[[], Json | None] | None = None
    due: float = 0
    origin: str = ""


class Span(NamedTuple):
    """These are the events of a room after one seq, and up to another."""

    room: str
    after: int
    until: int


class StoredEvent(NamedTuple):
    room: str
    seq: int
    name: str
    data: Json


class PerReader(dict[str, object]):
    """This is an event's data that some of its room's readers must get in another form.

    `view` takes one of those readers, and gives their data or None for a `noop`. It makes no query.
    """

    def __init__(self, usual: Json, readers: Collection[str], view: Callable[[str], Json | None]) -> None:
        super().__init__(usual)
        self.readers, self.view = readers, view


class Ack(NamedTuple):
    user_id: str
    room: str
    seq: int


class Caller:
    def __init__(self, credential: Credential) -> None:
        self.credential = credential
        self.user_id = credential.user_id

    @cached_property
    def user(self) -> User:
        return user_for(self.credential)


@dataclass(frozen=True)
class Arrival:
    """This is a socket that has just authenticated, or a poll."""

    user: User
    heads: Mapping[str, Head]  # This has every room joined.
    cursors: Mapping[str, int]  # These are those that the client has a cursor for.


@dataclass(frozen=True)
class Greeting:
    fields: Json = field(default_factory=dict)  # These are added to `connected`.
    frames: Sequence[bytes] = ()  # These are sent after `connected`.


class SharedCommand(NamedTuple):
    """This says how a frequent command is run for many sockets in one transaction."""

    # It takes each user with their command's data, as a service of `core.db.group_commit` does.
    service: Callable[[Sequence[tuple[User, Json]]], Sequence[Json | Exception]]
    # It returns what a command would lock, or None for one that is too slow to share a transaction.
    subject: Callable[[Json], str | None]


# These are the socket commands by event name. The result is the data of `ok`; a Problem becomes `error`.
# Each call has already paid one token from the bucket of its user and command.
commands: dict[str, Callable[[Caller, Json], Json | None]] = {}
# These are also in `commands`, which serves those that must run alone.
shared_commands: dict[str, SharedCommand] = {}

# By an event's `source`, these give each event's data as things stand now, or None for a `noop`.
renderers: dict[str, Callable[[Sequence[StoredEvent]], Sequence[Json | None]]] = {}

# These give the events that an app keeps in its own tables, in spans of users' rooms and up to an age.
# It may move one into the log at any time, but never back.
kept_elsewhere: Hook[[Sequence[Span], datetime], Sequence[Appended]] = Hook()

# These events of a user's room hold `room` and `seq`. The user's sockets join that room after that seq.
joining_events: set[str] = set()

# Acks of all kinds of room, in batches. Each is for a room that its user had joined, and no higher than its
# head. One may be lower than an earlier one.
acknowledged: Hook[[Sequence[Ack]], object] = Hook()

# Each of these gives a greeting for each arrival, in order.
arrived: Hook[[Sequence[Arrival]], Sequence[Greeting]] = Hook()

# These give frames for one socket after an explicit `subscribe:room`. They get the user's id.
subscribed: Hook[[str, Head], Sequence[bytes]] = Hook()

# These get the users' ids, and whether they came online or went offline, even for users who hide it.
presence_changed: Hook[[Sequence[str], bool], object] = Hook()
