"""What muting a notification mutes, and what that is called."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from accounts.models import User
from core.text.jsontext import Json

# Each gives the titles of its own rooms among those that a user has muted.
TITLE_SOURCES: list[Callable[[User, Collection[str]], dict[str, str]]] = []

_TITLE_LENGTH = 40


class Subject(NamedTuple):
    type: str
    id: str


def subject_of(entity_type: str, entity_id: str, data: Json) -> Subject:
    """Nothing more is ever sent about one comment, so a comment that names its thread stands for that."""
    thread_id = data.get("thread_id")
    if entity_type == "comment" and thread_id and isinstance(thread_id, str):
        return Subject("thread", thread_id)
    return Subject(entity_type, entity_id)


def mute_label(described: Json) -> str:
    entity = described["entity"]
    subject = subject_of(entity["type"], entity["id"], described["data"] or {})
    if described["type"] == "follow" and subject.type == "user":
        return _("Mute new followers")
    known = {"post": _("Mute this post"), "thread": _("Mute this thread"), "group": _("Mute this group")}
    title = entity.get("title") or f"{subject.type.replace('_', ' ')} {subject.id}"
    return known.get(subject.type) or _("Mute “%(title)s”") % {"title": Truncator(title).chars(_TITLE_LENGTH)}
