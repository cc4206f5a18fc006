"""Messages as one member sees them."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from chat import markup
from chat.models import Chat, NoticeKind, Role
from chat.selectors.access import member_of
from chat.selectors.notices import wording
from core.text.jsontext import Json
from notifications import destinations

QUICK_REACTIONS = ("👍", "❤️", "😂", "😮", "😢", "🙏")
RUN = timedelta(minutes=5)  # one author's messages this close together share a header
_NOBODY = "no/body"  # No id holds a slash, so a notice continues nobody's run.

# The script makes a message that is on its way from this one, so that both have the same markup.
BLANK = {
    "mine": True,
    "pending": True,
    "state": "sending",
    "reply_to": {"id": ""},
    "attachments": [{"name": ""}],
}


def furthest_receipts(user: User, chat: Chat) -> Json:
    """A tick shows as soon as anyone else has got that far. A message's own page says who."""
    others = chat.members.exclude(user=user)
    return others.aggregate(delivered=Max("delivered_seq", default=0), read=Max("seen_seq", default=0))


def message_rows(user: User, chat: Chat, messages: Sequence[Json]) -> Json:
    """Builds the context of messenger/messages.html from the API's descriptions in any order."""
    member, receipts = member_of(chat, user), furthest_receipts(user, chat)
    rows: list[Json] = []
    has_buttons = any(message["actions"] for message in messages)
    site = destinations.sites_of([chat.tenant] if has_buttons else []).get(chat.tenant)
    for message in sorted(messages, key=lambda message: message["seq"]):
        row = _row(message, user.id, is_owner=member.role == Role.OWNER)
        row["state"] = next((name for name in ("read", "delivered") if receipts[name] >= row["seq"]), "sent")
        row["can_delete"] &= not chat.frozen
        row["folded"] = row["blocked"] and not row["deleted"]
        row["buttons"] = _buttons(message, site)
        row["unread"] = row["seq"] > member.read_seq and not (row["mine"] or row["deleted"] or row["folded"])
        if about := row.get("notice"):
            row.update(unread=False, sender_id=_NOBODY)
            row["content"] = row["content"] if about["kind"] == NoticeKind.CUSTOM else wording(about)
        row["starts_day"] = not rows or rows[-1]["day"] != row["day"]
        row["starts_run"] = row["starts_day"] or not _continues(rows[-1], row)
        rows.append(row)
    today = timezone.localdate()
    return {
        "rows": rows,
        "last_message": next((row for row in reversed(rows) if "notice" not in row), None),
        "frozen": chat.frozen,
        "today": today,
        "yesterday": today - timedelta(days=1),
        "quick_reactions": QUICK_REACTIONS,
    }


def _buttons(message: Json, site: Json | None) -> list[Json]:
    return [
        {**action, "url": destinations.for_own_site(action.get("url") or "", site)}
        for action in message["actions"]
    ]


def _row(message: Json, user_id: str, *, is_owner: bool) -> Json:
    sender_id = message["sender"]["id"] if message["sender"] else ""
    mine, sent_at, now = sender_id == user_id, message["created_at"], timezone.now()
    edit_until = sent_at + timedelta(seconds=settings.BELFRY_CHAT_EDIT_WINDOW)
    delete_until = sent_at + timedelta(seconds=settings.BELFRY_CHAT_DELETE_WINDOW)
    return {
        **message,
        "sender_id": sender_id,
        "mine": mine,
        "quoted": markup.preview(message["reply_to"]["content"]) if message["reply_to"] else "",
        "day": timezone.localdate(sent_at),
        "edit_until": edit_until if mine and now <= edit_until and message["stream"] != "open" else None,
        "can_delete": is_owner or (mine and now <= delete_until),
        "delete_until": None if is_owner else delete_until,
        "my_reactions": [
            reaction["emoji"] for reaction in message["reactions"] if user_id in reaction["user_ids"]
        ],
    }


def _continues(earlier: Json, row: Json) -> bool:
    return bool(earlier["sender_id"] == row["sender_id"] and row["created_at"] - earlier["created_at"] <= RUN)
