"""What a transport is given, and how it says that it failed. See docs/guides/push-and-email.md."""

import base64
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from accounts.models import User
from core.text.jsontext import Json, dumps
from notifications.email_templates import Letter

if TYPE_CHECKING:
    from notifications.transports.channels.base import OutboundChannel

_KEPT = 100  # characters of a push's title and body that count for more than its pictures


class TransportError(Exception):
    """`reason` is stored and shown, so it is a short code and never holds a provider's own text."""

    outcome = "failed"

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason[:64]


class Retry(TransportError):
    """It may work later: with backoff, and no sooner than `after` seconds."""

    outcome = "retry"

    def __init__(self, reason: str, *, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class GiveUp(TransportError):
    """This message will never be accepted. The device stays."""


class DropDevice(TransportError):
    """The provider says that the device is gone for good."""

    outcome = "dropped"


@dataclass(frozen=True)
class Address:
    user: User
    token: str  # a device's token, a subscription's endpoint, or an email address
    keys: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Action:
    id: str
    label: str
    url: str  # to open as well, if any
    choice_url: str  # a GET asks, and a POST chooses. Whoever has it can choose for the user


@dataclass(frozen=True)
class Item:
    title: str
    body: str
    url: str
    at: datetime
    image: str = ""
    avatar: str = ""
    actions: Sequence[Action] = ()


@dataclass(frozen=True)
class Notice:
    """One push or one email, in its reader's language."""

    id: str  # the same at every attempt
    title: str
    body: str
    url: str
    data: Mapping[str, str] = field(default_factory=dict)  # for an app's deep link
    badge: int = 0
    urgent: bool = False
    topic: str = ""  # a later push with the same topic replaces this one, where the device can
    items: Sequence[Item] = ()  # what an email lists
    more: int = 0  # and how many it leaves out
    image: str = ""
    icon: str = ""  # the actor's avatar, or else the tenant's logo
    actions: Sequence[Action] = ()
    tenant: Json | None = None  # its id and branding
    letter: Letter | None = None  # its type's own email, in place of `items`
    required: bool = False

    @property
    def extras(self) -> dict[str, str]:
        """For an app that draws its own push. The actions are JSON, and the app posts the choice itself."""
        actions = [{"id": each.id, "label": each.label, "url": each.url or None} for each in self.actions]
        given = {
            "image_url": self.image,
            "icon_url": self.icon,
            "actions": actions and dumps(actions).decode(),
        }
        return {name: value for name, value in given.items() if value}


class Transport(ABC):
    """One instance serves a whole process, and `send` runs on several threads at once."""

    name: str
    channel: "str | OutboundChannel" = "push"  # a channel's name, or the object that declares a new one
    # Its tokens are no secrets but names, which several users may have. So only an API key registers one.
    shared_tokens = False

    def is_configured(self) -> bool:
        return True

    def check(self) -> None:
        """Raises ImproperlyConfigured when it is configured but cannot work. It connects to nothing."""
        return

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        """What to store for a device that is being registered. Raises `core.errors.Invalid`."""
        return token, {}

    def provider_of(self, token: str) -> str:
        """Each provider has threads of its own. There must be few, and each starts with `name`."""
        return self.name

    def prepare(self) -> None:
        """Runs before each batch of sends, on the one thread that may use the database."""
        return

    @abstractmethod
    def send(self, to: Address, notice: Notice) -> None:
        """Returns when the provider has accepted it, or raises Retry, GiveUp or DropDevice.

        It gives up after BELFRY_OUTBOUND_TIMEOUT, and does not use the database.
        """


def topic_for(*parts: str) -> str:
    """32 characters of URL-safe base64, which is what a Web Push `Topic` may hold."""
    return base64.urlsafe_b64encode(hashlib.sha256("\n".join(parts).encode()).digest()[:24]).decode()


def shed(notice: Notice, size: Callable[[Notice], int], limit: int) -> Notice:
    """Pictures and buttons cannot be shortened, so they go if they leave too little room for the text."""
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
        text = getattr(notice, name)
        fits, too_long = 0, len(text)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            if size(_cut(notice, name, middle)) <= limit:
                fits = middle
            else:
                too_long = middle
        notice = _cut(notice, name, fits)
    if size(notice) > limit:
        raise GiveUp("too_large")
    return notice


def _cut(notice: Notice, name: str, length: int) -> Notice:
    text = getattr(notice, name)[:length]
    changes: Json = {name: text and text + "…"}
    return replace(notice, **changes)
