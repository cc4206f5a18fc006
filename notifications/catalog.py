"""The types of notification: the built-in ones, and those in the database."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from notifications import channels
from notifications.models import Channel, NotificationType, Priority

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SYSTEM = "system"
FOLLOW = "follow"
MESSAGE = "message"  # chat alerts: it has a row in the preference matrix, and cannot be sent

_IN_APP = frozenset({Channel.IN_APP.value})


@dataclass(frozen=True)
class Type:
    key: str
    label: "StrOrPromise"
    priority: int = Priority.NORMAL
    channels: frozenset[str] = _IN_APP  # on unless the user says otherwise
    grouped: bool = False
    template: str = ""  # the built-in types' words are in `wording`
    translations: Mapping[str, str] = field(default_factory=dict)
    reaches_out: bool = False  # built in, with each channel on that every type has

    @property
    def built_in(self) -> bool:
        return self.key in BUILT_IN

    @cached_property
    def offered(self) -> frozenset[str]:
        """The channels that a user can choose for it."""
        return self.channels | channels.for_every_type()


BUILT_IN = {
    each.key: each
    for each in (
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


def all_types() -> dict[str, Type]:
    built_in = {key: _built_in(key) for key in BUILT_IN}
    return built_in | {row.key: _from_row(row) for row in NotificationType.objects.order_by("key")}


def defined_among(keys: Iterable[str]) -> dict[str, Type]:
    """Built-in types cost no query."""
    wanted = set(keys)
    found = {key: _built_in(key) for key in wanted if key in BUILT_IN}
    if others := wanted - found.keys():
        found |= {row.key: _from_row(row) for row in NotificationType.objects.filter(key__in=others)}
    return found


def types_for(keys: Iterable[str]) -> dict[str, Type]:
    """The same, with a plain stand-in for a type that was deleted, or only ever imported."""
    wanted = set(keys)
    found = defined_among(wanted)
    return found | {key: Type(key, key) for key in wanted - found.keys()}


def _built_in(key: str) -> Type:
    kind = BUILT_IN[key]
    return replace(kind, channels=channels.for_every_type() if kind.reaches_out else kind.channels)


def _from_row(row: NotificationType) -> Type:
    label = row.label or row.key.replace("_", " ").capitalize()
    return Type(
        row.key,
        label,
        row.priority,
        frozenset(channels.in_order(row.channels)),
        row.grouped,
        row.template,
        row.translations,
    )
