"""A member never sees a title that was written by someone whom they had blocked by then."""

from collections.abc import Collection

from django.db.models import QuerySet

from accounts.models import Block, User
from chat.models import Chat, Member
from core.db.sql import among


def set_title(chat: Chat, title: str, *, author: User | None) -> None:
    """Call it under the chat's lock. Those who block the author keep the title that they have."""
    earlier = Chat.objects.values_list("title", flat=True).get(id=chat.id)
    blockers = _blockers_of(author.id if author else None)
    chat.members.filter(kept_title__isnull=False).exclude(user__in=blockers).update(kept_title=None)
    chat.members.filter(kept_title=None, user__in=blockers).update(kept_title=earlier)
    Chat.objects.filter(id=chat.id).update(title=title, titled_by=author)


def keep_from_newcomers(chat: Chat, user_ids: Collection[str]) -> None:
    if author_id := Chat.objects.values_list("titled_by", flat=True).get(id=chat.id):
        chat.members.filter(user__in=among(user_ids)).filter(user__in=_blockers_of(author_id)).update(
            kept_title=""
        )


def on_unblocked(blocker_id: str, blocked_id: str) -> list[Chat]:
    """Returns the chats whose title the blocker sees again."""
    keeping = Member.objects.filter(user=blocker_id, kept_title__isnull=False, chat__titled_by=blocked_id)
    chats = [member.chat for member in keeping.select_related("chat")]
    keeping.update(kept_title=None)
    return chats


def _blockers_of(user_id: str | None) -> QuerySet[Block, object]:
    return Block.objects.filter(blocked__in=[user_id] if user_id else []).values("blocker")
