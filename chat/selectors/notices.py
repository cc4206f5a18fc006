"""Notices as they are shown: in a message's shape, so that a client can list the two together."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.html import linebreaks
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from accounts.selectors import describe
from chat.models import Message, Notice, NoticeKind
from chat.selectors.describing import message_shape, name_of
from chat.selectors.sight import Sight
from core.text.jsontext import Json


def notices_by_id(ids: Collection[Any], viewer: User | None = None) -> dict[str, Json]:
    """Notices are worded when they are shown, so they hold present names, and never an erased one."""
    found = Notice.objects.filter(id__in=ids).select_related("actor").prefetch_related("users")
    lines = {str(notice.id): _shape(notice) for notice in found}
    if viewer is None:
        return lines
    sight = Sight.of_readers([viewer.id], lines.values())
    return {notice_id: notice_as_seen(sight, viewer.id, line) for notice_id, line in lines.items()}


def notice_as_seen(sight: Sight, reader_id: str, line: Json) -> Json:
    if reader_id not in sight.readers_apart(line):
        return line
    about = line["notice"]
    is_withheld = about["title"] and sight.blocks(reader_id, about["actor"] and about["actor"]["id"])
    seen = {
        "actor": sight.person(reader_id, about["actor"]),
        "users": [sight.person(reader_id, person) for person in about["users"]],
        "title": None if is_withheld else about["title"],
    }
    return line | _worded(about | seen)


def describe_notice(notice_id: Any) -> Json:
    return notices_by_id([notice_id])[str(notice_id)]


def wording(about: Json) -> str:
    """Words a built-in notice in the active language, from its `notice` field."""
    words = {
        "actor": about["actor"] and name_of(about["actor"]),
        "title": about["title"],
        "names": _names(about),
    }
    count, by_someone = about["count"], about["actor"] is not None
    match about["kind"]:
        case NoticeKind.ADDED if by_someone:
            sentence = _("%(actor)s added %(names)s")
        case NoticeKind.ADDED:
            sentence = ngettext("%(names)s was added", "%(names)s were added", count)
        case NoticeKind.REMOVED if by_someone:
            sentence = _("%(actor)s removed %(names)s")
        case NoticeKind.REMOVED:
            sentence = ngettext("%(names)s was removed", "%(names)s were removed", count)
        case NoticeKind.LEFT:
            sentence = _("%(names)s left")
        case NoticeKind.CREATED:
            sentence = _("%(actor)s created the group") if by_someone else _("The group was created")
        case NoticeKind.OWNER if by_someone:
            sentence = _("%(actor)s made %(names)s an owner")
        case NoticeKind.OWNER:
            sentence = _("%(names)s became an owner")
        case NoticeKind.DEMOTED:
            sentence = _("%(names)s is no longer an owner")
        case _ if about["title"] is None:
            sentence = _("%(actor)s renamed the group")
        case _ if not about["title"]:
            sentence = (
                _("%(actor)s removed the group's name") if by_someone else _("The group's name was removed")
            )
        case _ if by_someone:
            sentence = _("%(actor)s named the group “%(title)s”")
        case _:
            sentence = _("The group was named “%(title)s”")
    return sentence % words


def _shape(notice: Notice) -> Json:
    about = {
        "kind": notice.kind,
        "actor": notice.actor and describe(notice.actor),
        "users": sorted(map(describe, notice.users.all()), key=name_of),
        "count": notice.count,
        "title": notice.content if notice.kind == NoticeKind.RENAMED else None,
    }
    line = Message(
        id=notice.id,
        chat_id=notice.chat_id,
        seq=notice.seq,
        html="",
        request_id="",
        created_at=notice.created_at,
    )
    return message_shape(line, [], {}) | _worded(about, notice.content)


def _worded(about: Json, custom: str = "") -> Json:
    with translation.override(settings.LANGUAGE_CODE):
        content = custom if about["kind"] == NoticeKind.CUSTOM else wording(about)
    return {"content": content, "html": linebreaks(content, autoescape=True), "notice": about}


def _names(about: Json) -> str:
    names = [name_of(person) for person in about["users"]]
    if (rest := about["count"] - len(names)) and names:
        names.append(ngettext("%(count)d other", "%(count)d others", rest) % {"count": rest})
    elif rest:
        names.append(ngettext("%(count)d person", "%(count)d people", rest) % {"count": rest})
    if len(names) < 2:
        return "".join(names)
    return _("%(first)s and %(last)s") % {"first": ", ".join(names[:-1]), "last": names[-1]}
