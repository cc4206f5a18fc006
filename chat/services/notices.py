"""Lines from nobody: a backend's own words, or the trace of a change to a group."""

from collections.abc import Sequence

from accounts.models import User
from chat import events
from chat.models import Chat, Notice, NoticeKind
from chat.services import guards, policy
from core.db.transactions import atomic
from realtime.events import log

_MOST_NAMED = 3


@atomic
def post_notice(*, chat: Chat, content: str) -> Notice:
    policy.check_content(content, may_be_empty=False)
    return record(chat, NoticeKind.CUSTOM, content=content)


def record_start(chat: Chat, *, actor: User | None) -> None:
    """It needs no event, since nobody can have joined the chat's room yet."""
    Notice.objects.create(chat=chat, seq=0, kind=NoticeKind.CREATED, actor=actor, created_at=chat.created_at)


def record(
    chat: Chat,
    kind: NoticeKind,
    *,
    actor: User | None = None,
    user_ids: Sequence[str] = (),
    content: str = "",
) -> Notice:
    """Call it in the change's transaction. It alerts nobody, and does not move the chat up the list."""
    seq = guards.lock(chat) + 1
    notice = Notice.objects.create(
        chat=chat, seq=seq, kind=kind, actor=actor, content=content, count=len(user_ids)
    )
    notice.users.add(*user_ids[:_MOST_NAMED])  # type: ignore[arg-type]
    log.append([events.noticed(notice)])
    return notice
