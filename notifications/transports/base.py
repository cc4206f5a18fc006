"""Defines what a transport is given, and how it reports a failure. See docs/guides/push-and-email.md."""

import base64
import hashlib
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple, Protocol
from uuid import UUID

from accounts.models import User
from core.text.jsontext import Json, dumps
from notifications.email_templates import Letter

STOPPED = "stopped"  # A transport gives this reason for a number that has answered STOP.
# These are the reasons of an AccountFault.
ACCOUNT_FAULTS = (
    LOGIN_FAILED := "provider_login_failed",
    SENDER_REFUSED := "sender_refused",
    QUOTA_EXCEEDED := "quota_exceeded",
    ACCOUNT_REFUSED := "account_refused",
)
ACCOUNT_PAUSE = 60  # For this many seconds after such a fault, the provider is left alone.
_KEPT = 100  # This many characters of a push's title and body count for more than its pictures.


class TransportError(Exception):
    """`reason` is stored and shown, so it is a short code and never holds a provider's own text."""

    outcome = "failed"

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason[:64]


class Retry(TransportError):
    """It may work later. `after` holds back what goes to this user through the provider for so many seconds.

    With `for_everybody=True`, it pauses the whole provider.
    """

    outcome = "retry"

    def __init__(self, reason: str, *, after: float | None = None, for_everybody: bool = False) -> None:
        super().__init__(reason)
        self.after, self.for_everybody = after, for_everybody


class AccountFault(Retry):
    """Only the operator can mend it, so the alert is kept. `code` is the provider's own, for the log.

    With `for_everybody=False` the provider is not paused, for a fault that other messages may not have.
    """

    def __init__(self, reason: str, code: str = "", *, for_everybody: bool = True) -> None:
        super().__init__(reason, after=ACCOUNT_PAUSE if for_everybody else None, for_everybody=for_everybody)
        self.code = code


class GiveUp(TransportError):
    """This message will never be accepted. The device stays."""


class DeadAddress(GiveUp):
    """The email address does not exist, so it is suppressed."""


class UnclearRefusal(GiveUp):
    """The provider has not said whose fault it is. So the operator is told, and can replay the alert."""


class DropDevice(TransportError):
    """The provider says that the device is gone for good."""

    outcome = "dropped"


@dataclass(frozen=True)
class Accepted:
    """What a transport may return, so that the provider's later reports find their delivery."""

    message_id: str = ""
    address: str = ""  # It is an email's recipient, whose copies have the same id.
    ask_after: float = 0  # The provider makes no callback, and is asked after so many seconds.
    dead_copies: Sequence[str] = ()  # The mail server does not know these addresses in cc and bcc.
    reason: str = ""  # It says what did not go with the message, and becomes the delivery's.


@dataclass(frozen=True)
class Address:
    user: User
    token: str  # It is a device's token, a subscription's endpoint, or an email address.
    keys: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Button:
    """Offers one of a notification's actions."""

    id: str
    label: str
    url: str  # If there is one, it is opened as well.
    choice_url: str  # A GET asks, and a POST chooses. Whoever has it can choose for the user.


@dataclass(frozen=True)
class Item:
    """One entry of an email's list."""

    title: str
    body: str
    url: str
    at: datetime
    image: str = ""
    avatar: str = ""
    actions: Sequence[Button] = ()
    heading: str = ""  # In a digest, the first item of each group has one.


class Attachment(NamedTuple):
    name: str
    content_type: str
    base64: str  # It is in lines of 76 characters.


@dataclass(frozen=True)
class Envelope:
    """What an email has besides its words. An empty sender or Reply-To leaves that to the settings."""

    sender: str = ""
    reply_to: str = ""
    cc: Sequence[str] = ()
    bcc: Sequence[str] = ()
    waits_for_copies: bool = False  # If the mail server defers a copy, nobody gets the email yet.
    headers: Mapping[str, str] = field(default_factory=dict)
    attachments: Sequence[Attachment] = ()
    thread: str = ""  # It is the same for all the emails about one entity.


@dataclass(frozen=True)
class Notice:
    """A message as its reader will see it.

    A source gives one for each alert. From those, the channel writes the one that a transport is given.
    """

    id: str = ""  # It is the same at every attempt.
    title: str = ""
    body: str = ""
    url: str = ""  # A source may give a path of Belfry's. A transport gets an absolute URL.
    data: Json = field(default_factory=dict)  # It has ids for an app's deep link, and the send's `push_data`.
    badge: int = 0
    urgent: bool = False
    topic: str = ""  # A later push with the same topic replaces this one, where the device can.
    items: Sequence[Item] = ()  # An email lists these.
    more: int = 0  # It leaves out this many.
    image: str = ""
    icon: str = ""  # It is the actor's avatar, or else the tenant's logo.
    actions: Sequence[Button] = ()
    tenant: Json | None = None  # It has the tenant's id and branding.
    letter: Letter | None = None  # A type's own email takes the place of `items`.
    required: bool = False
    envelope: Envelope = Envelope()
    subscriptions: Sequence[tuple[str, str]] = ()  # An email's unsubscribe link stops these.

    # Only a source sets these. The first four let a block or a mute stop the alert.
    actor_id: str | None = None
    entity: str = ""
    room: str = ""
    within: str | None = None
    entity_title: str = ""
    send_id: UUID | None = None  # Its stored envelope has this id.
    has_enclosures: bool = False  # It has attachments or copies, so no other email can stand for it.
    acknowledged: bool = False  # A device has it, so it needs no push.
    template: Callable[[], Letter] | None = None  # It makes `letter`, which may be slow.

    def rendered(self) -> "Notice":
        """Returns it with its `letter`, or raises TemplateError."""
        if self.template is None:
            return self
        letter = self.template()
        return replace(self, title=letter.subject, letter=letter, template=None)

    @property
    def tenant_id(self) -> str | None:
        return self.tenant["id"] if self.tenant else None

    @property
    def extras(self) -> dict[str, str]:
        """An app draws its own push from these. The actions are JSON, and the app posts the choice."""
        actions = [
            {"id": button.id, "label": button.label, "url": button.url or None} for button in self.actions
        ]
        given = {
            "image_url": self.image,
            "icon_url": self.icon,
            "actions": actions and dumps(actions).decode(),
        }
        return {name: value for name, value in given.items() if value}


class _Channel(Hashable, Protocol):
    name: str


class Transport(ABC):
    """One instance serves a whole process, and `send` runs on several threads at once."""

    name: str
    channel: str | _Channel = "push"  # It is a channel's name, or the OutboundChannel that declares one.
    # Its tokens are no secrets but names, which several users may have. So only an API key registers one.
    shared_tokens = False

    def is_configured(self) -> bool:
        return True

    def check(self) -> None:
        """Raises ImproperlyConfigured when it is configured but cannot work. It connects to nothing."""
        return

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        """Returns what to store for a device that is being registered. Raises `core.errors.Invalid`."""
        return token, {}

    def provider_of(self, token: str) -> str:
        """Each provider has threads of its own. There must be few, and each starts with `name`."""
        return self.name

    def prepare(self) -> None:
        """Runs before each batch of sends, on the one thread that may use the database."""
        return

    @abstractmethod
    def send(self, to: Address, notice: Notice) -> Accepted | None:
        """Returns when the provider has accepted it, or raises Retry, GiveUp or DropDevice.

        It gives up after BELFRY_OUTBOUND_TIMEOUT, and does not use the database.
        """


def topic_for(*parts: str) -> str:
    """Returns 32 characters of URL-safe base64, which is what a Web Push `Topic` may hold."""
    return base64.urlsafe_b64encode(hashlib.sha256("\n".join(parts).encode()).digest()[:24]).decode()


def shed(notice: Notice, size: Callable[[Notice], int], limit: int) -> Notice:
    """Pictures and buttons cannot be shortened, so they go if they leave too little space for the text."""
    spare: list[Json] = [{"icon": ""}, {"image": ""}, {"actions": ()}]
    for gone in spare:
        if size(replace(notice, title=notice.title[:_KEPT], body=notice.body[:_KEPT])) > limit:
            notice = replace(notice, **gone)
    return notice


def fit(notice: Notice, size: Callable[[Notice], int], limit: int) -> Notice:
    """Shortens the body, and then the title, until `size`, in bytes on the wire, is within the limit."""
    notice = shed(notice, size, limit)
    for name in ("body", "title"):
        if size(notice) <= limit:
            return notice
        lengths, cut = range(1, len(getattr(notice, name))), partial(_cut, notice, name)
        notice = cut(bisect(lengths, limit, key=lambda length: size(cut(length))))
    if size(notice) > limit:
        raise GiveUp("too_large")
    return notice


def _cut(notice: Notice, name: str, length: int) -> Notice:
    text = getattr(notice, name)[:length]
    changes: Json = {name: text and text + "…"}
    return replace(notice, **changes)
