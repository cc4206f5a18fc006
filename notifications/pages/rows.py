"""A row of the inbox: what it shows, and what can be done with it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.db.sql import among
from core.errors import Invalid
from core.text.jsontext import Json, dumps
from notifications import destinations, selectors, services
from notifications.models import Notification, State
from notifications.pages import spans, subjects
from notifications.pages.undoing import Reversal, reversals_of

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Choice(NamedTuple):
    name: str
    symbol: str
    label: "StrOrPromise"


_NAMED_IN_A_GROUP = 2

_SNOOZES = [
    Choice("snooze-hour", "clock", _("Snooze for an hour")),
    Choice("snooze-morning", "clock", _("Snooze until the morning")),
    Choice("snooze-week", "clock", _("Snooze for a week")),
]
_RESTORE = Choice("restore", "inbox", _("Move to the inbox"))
_ARCHIVE = Choice("archive", "archive", _("Archive"))
_MARKS = [Choice("read", "checks", _("Mark as read")), Choice("unread", "dot", _("Mark as unread"))]
_DELETE = Choice("delete", "trash", _("Delete"))
_CHOICES: dict[str, list[Choice]] = {
    State.VISIBLE: [_ARCHIVE, *_SNOOZES],
    State.SNOOZED: [_RESTORE, _ARCHIVE],
    State.ARCHIVED: [_RESTORE],
    State.HELD: [],
}
_SYMBOLS = {
    "like": "heart",
    "comment": "chat",
    "reply": "reply",
    "mention": "at",
    "follow": "user-plus",
    "group_invite": "mail",
    "group_join": "users",
    "group_post": "users",
}
_SERVICES = {
    "read": services.mark_read,
    "unread": services.mark_unread,
    "archive": services.archive,
    "restore": services.unarchive,
    "delete": services.delete,
}


def row(described: Json, *, only_unread: bool, tenants: Mapping[str, str], site: Json | None) -> Json:
    """`key` finds the row again in a later list, and `version` tells whether it has changed."""
    is_group = described.get("count", 1) > 1
    taken = (described["action_taken"] or {}).get("id")
    # A choice is about one notification, so a group offers none.
    buttons = [] if is_group or taken else described["actions"]
    mute = [Choice("mute", "bell-off", subjects.mute_label(described))] if described["entity"] else []
    members = ("unread" if only_unread else "all") if is_group else ""
    return described | {
        "buttons": [
            button | {"url": destinations.for_own_site(button.get("url") or "", site)} for button in buttons
        ],
        "chosen": next((action["label"] for action in described["actions"] if action["id"] == taken), ""),
        "tenant_name": tenants.get(described["tenant"], ""),
        "key": ("count" in described and described["group"]) or described["id"],
        "version": hashlib.sha256(dumps(described | {"seen": None})).hexdigest()[:12],
        "members": members,
        "scope": members and f"?members={members}",
        "parts": _parts(described),
        "symbol": _SYMBOLS.get(described["type"], "bell"),
        "choices": [*_CHOICES[described["state"]], *mute, _DELETE],
    }


def with_days(shown: Sequence[Json]) -> list[tuple[date, str, list[Json]]]:
    """Divides rows by the reader's days, each with its heading."""
    today = timezone.localdate()
    recent = {today: str(_("Today")), today - timedelta(days=1): str(_("Yesterday"))}
    return [
        (day, recent.get(day) or date_format(day), list(rows))
        for day, rows in groupby(shown, lambda row: timezone.localdate(row["visible_at"]))
    ]


def choices_in(state: str) -> list[Choice]:
    """Returns what can be done with several rows of one view at once."""
    marks = _MARKS if state in {State.VISIBLE, State.ARCHIVED} else []
    return [*marks, *(choice for choice in _CHOICES[state] if choice not in _SNOOZES[::2]), _DELETE]


def perform(*, user: User, rows: Sequence[tuple[Notification, str]], action: str) -> list[Reversal]:
    """Acts on rows, each a notification and which members of its group it showed. Returns how to undo it."""
    stood_for = [_stood_for(notification, members) for notification, members in rows]
    ids = [key for keys in stood_for for key in (_read_last(keys) if action == "unread" else keys)]
    changing = Notification.objects.filter(id__in=among(ids, "uuid"))
    reversals = [] if action == "delete" else reversals_of(action, changing)
    if action in _SERVICES:
        _SERVICES[action](user=user, ids=ids)
    elif action in {choice.name for choice in _SNOOZES}:
        services.snooze(user=user, ids=ids, until=spans.end_of(action.removeprefix("snooze-")))
    elif action == "mute" and len(rows) == 1 and (content := rows[0][0].content).entity_id:
        subject = subjects.subject_of(content.entity_type, content.entity_id, content.data)
        was_muted = selectors.mutes_of(user).filter(target=":".join(subject)).exists()
        mute = services.mute(user=user, entity=subject._asdict())
        return [] if was_muted else [Reversal("unmuted", [mute.target])]
    else:
        raise Invalid.field("action", "This notification has no such action.")
    return reversals


def _parts(described: Json) -> list[tuple[str, str]]:
    """Returns the message, as pairs of plain text and the name that follows it.

    Names are set apart, which also keeps a right-to-left one from reordering the sentence around it.
    """
    parts, rest = [], described["message"]
    for actor in filter(None, described.get("actors", [described["actor"]])[:_NAMED_IN_A_GROUP]):
        name = re.escape(actor["display_name"] or actor["username"])
        if found := re.search(rf"(?<!\w){name}(?!\w)", rest):
            parts.append((rest[: found.start()], found[0]))
            rest = rest[found.end() :]
    return [*parts, (rest, "")]


def _read_last(ids: list[UUID]) -> list[UUID]:
    """Returns those that were read together, so that unreading a group gives back what reading it took."""
    times = dict(Notification.objects.filter(id__in=among(ids, "uuid")).values_list("id", "read_at"))
    last = max(filter(None, times.values()), default=None)
    return [notification_id for notification_id, read_at in times.items() if read_at == last]


def _stood_for(newest: Notification, members: str) -> list[UUID]:
    """Returns those that the row showed: not later arrivals, nor members of its group in another view."""
    if not (members and newest.group):
        return [newest.id]
    shown = Notification.objects.filter(
        user=newest.user_id, group=newest.group, state=newest.state, visible_at__lte=newest.visible_at
    )
    return list((shown.filter(read_at=None) if members == "unread" else shown).values_list("id", flat=True))
