"""The types of notification: the built-in ones, and those in the database."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.db import sql
from core.text import languages
from notifications import channels
from notifications.models import Channel, NotificationType, Priority

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SYSTEM = "system"
FOLLOW = "follow"
MESSAGE = "message"  # The type of chat alerts has a row in the preference matrix, and cannot be sent.

# A person does these to a thing once. So a repeat is a duplicate even if its words or data differ.
SAID_ONCE = frozenset({"like", FOLLOW, "group_join"})

_IN_APP = frozenset({Channel.IN_APP.value})

_SENDERS = ("from", "reply_to")


@dataclass(frozen=True)
class Type:
    key: str
    label: "StrOrPromise"
    priority: int = Priority.NORMAL
    channels: frozenset[str] = _IN_APP  # These are on unless the user says otherwise.
    grouped: bool = False
    template: str = ""  # The built-in types' words are in `wording`.
    translations: Mapping[str, Any] = field(default_factory=dict)
    reaches_out: bool = False  # A built-in one then has each channel on that every type has.
    title: str = ""
    grouped_template: Mapping[str, str] | None = None
    grouped_in: str = ""  # This is the language of `grouped_template`, if that is a translation.
    email: Mapping[str, str] | None = None
    required: bool = False
    dedupe_window: int | None = None
    delays: Mapping[str, int] = field(default_factory=dict)
    batch_window: int | None = None
    batch_key: str = ""
    throttle: Mapping[str, Any] | None = None
    digest: bool = True  # Its email waits for the digest of a user who takes one.
    category: str = ""
    listed: bool | None = None  # If it is None, `categories.with_listing` decides.
    revision: int = 1  # It is 0 for a type that has no row.

    @property
    def built_in(self) -> bool:
        return self.key in BUILT_IN

    @cached_property
    def offered(self) -> frozenset[str]:
        """Returns the channels that a user can choose for it."""
        return self.channels | channels.for_every_type()

    @cached_property
    def cap(self) -> tuple[int, int] | None:
        """Returns the limit and the window of the throttle that is in force."""
        if self.required or not self.throttle:
            return None
        return self.throttle["limit"], self.throttle["window"]

    def duplicates_within(self, *, has_key: bool) -> float:
        """Returns seconds.

        Each receipt counts, and so does each edit in a batch, unless a key says otherwise.
        """
        if not has_key and (self.required or (self.batch_window and self.dedupe_window is None)):
            return 0
        return settings.BELFRY_DEDUPE_WINDOW if self.dedupe_window is None else self.dedupe_window

    def in_language(self, locale: str) -> "Type":
        """Each of its words comes from the closest translation that has it."""
        words: dict[str, Any] = {}
        for tag in reversed(languages.closest(locale, self.translations)):
            given = self.translations[tag]
            words |= {"template": given} if isinstance(given, str) else {k: v for k, v in given.items() if v}
            if isinstance(given, dict) and "grouped_template" in given:
                words["grouped_in"] = tag
        if "email" in words and self.email:  # A translation keeps the sender, unless it names its own.
            words["email"] = _senders(self.email) | words["email"]
        return replace(self, **words) if words else self

    def with_senders_of(self, today: "Type") -> "Type":
        """A sender is no wording. Correcting one that the provider refuses must free the mail that waits."""
        if not (self.email and today.email):
            return self
        translations = {
            tag: given | {"email": _from(given["email"], today.in_language(tag).email or {})}
            if isinstance(given, dict) and given.get("email")
            else given
            for tag, given in self.translations.items()
        }
        return replace(self, email=_from(self.email, today.email), translations=translations)


def _senders(email: Mapping[str, str]) -> dict[str, str]:
    return {name: email[name] for name in _SENDERS if name in email}


def _from(email: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """Returns the email with the other one's sender and Reply-To."""
    return {name: part for name, part in email.items() if name not in _SENDERS} | _senders(other)


BUILT_IN = {
    built_in.key: built_in
    for built_in in (
        Type("mention", _("Mentions"), Priority.HIGH, reaches_out=True),
        Type("reply", _("Replies"), Priority.HIGH, reaches_out=True),
        Type("comment", _("Comments")),
        Type("like", _("Likes"), Priority.LOW, grouped=True),
        Type(FOLLOW, _("New followers"), grouped=True),
        Type("group_invite", _("Group invitations"), reaches_out=True),
        Type("group_join", _("New group members"), Priority.LOW, grouped=True),
        Type("group_post", _("Group posts"), Priority.LOW),
        Type(SYSTEM, _("Announcements"), Priority.CRITICAL, reaches_out=True),
        Type(MESSAGE, _("Chat messages"), Priority.HIGH, reaches_out=True),
    )
}


# A send gets this as one more column of a query that it makes anyway. Unless it is true, it asks no further.
ANY_BUILT_IN_CHANGED = (
    f"EXISTS (SELECT 1 FROM notifications_notificationtype WHERE key IN ({', '.join(map(repr, BUILT_IN))}))"
)
_AS_STORED = (
    *("priority", "grouped", "template", "title", "grouped_template", "email", "translations"),
    *("required", "dedupe_window", "delays", "batch_window", "batch_key", "throttle"),
    *("category", "listed", "revision"),
)


def all_types(*, locale: str = "") -> dict[str, Type]:
    """Returns every type. With a locale, they are in that reader's words."""
    found = {key: _built_in(key) for key in BUILT_IN}
    found |= {row.key: from_row(row) for row in NotificationType.objects.order_by("key")}
    return {key: found[key].in_language(locale) for key in found} if locale else found


def defined_among(keys: Iterable[str], *, changed: bool = True) -> dict[str, Type]:
    """With `changed=False`, built-in types come as they were before any change, and cost no query."""
    wanted = set(keys)
    found = {key: _built_in(key) for key in wanted if key in BUILT_IN}
    if asked := wanted if changed else wanted - found.keys():
        source, names = sql.column(asked)
        query = f"SELECT {{columns}} FROM notifications_notificationtype WHERE key IN {source}"
        found |= {row.key: from_row(row) for row in sql.instances(NotificationType, query, [names])}
    return found


def types_for(keys: Iterable[str], *, changed: bool = True) -> dict[str, Type]:
    """Returns the defined types, and a plain stand-in for a type that was deleted, or only ever imported."""
    wanted = set(keys)
    found = defined_among(wanted, changed=changed)
    return found | {key: without_row(key) for key in wanted - found.keys()}


def without_row(key: str) -> Type:
    return _built_in(key) if key in BUILT_IN else Type(key, key, revision=0)


def label_from(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _built_in(key: str) -> Type:
    declared = BUILT_IN[key]
    usual = channels.for_every_type() if declared.reaches_out else declared.channels
    return replace(declared, channels=usual, revision=0)


def _has_email(row: NotificationType) -> bool:
    translated = (words.get("email") for words in row.translations.values() if isinstance(words, dict))
    return bool(row.email) or any(translated)


def from_row(row: NotificationType) -> Type:
    plain = _built_in(row.key) if row.key in BUILT_IN else Type(row.key, label_from(row.key))
    usual = plain.channels | {Channel.EMAIL.value} if _has_email(row) else plain.channels
    return replace(
        plain,
        label=row.label or plain.label,
        digest=not _has_email(row) if row.digest is None else row.digest,
        channels=usual if row.channels is None else frozenset(channels.in_order(row.channels)),
        **{name: getattr(row, name) for name in _AS_STORED},
    )
