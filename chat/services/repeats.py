"""A repeated `request_id` gets the first message back, but never in place of a different message."""

from collections.abc import Sequence

from chat.models import Attachment, Message
from chat.selectors.access import as_uuid
from chat.services.drafts import MessageDraft
from chat.services.policy import all_words
from core.errors import Conflict
from core.text.jsontext import Json


def require_same(first: Message, shown: Json, draft: MessageDraft) -> None:
    """`shown` describes the first. What a deletion has removed cannot be compared."""
    same = {
        "content": _has_text(first, shown["content"], draft),
        "reply_to": first.reply_to_id == (draft.reply_to and as_uuid(draft.reply_to)),
        "streaming": bool(first.stream) == draft.streaming,
    }
    if not first.deleted_at:
        same["data"] = first.data == draft.data
        same["actions"] = (first.actions or []) == list(draft.actions)
        same["attachments"] = _has_files(shown["attachments"], draft)
    if differing := [name for name, is_same in same.items() if not is_same]:
        raise Conflict(
            f"This request_id was used for a message that differs in: {', '.join(differing)}. Use a new one.",
            code="request_id_reused",
            fields={"request_id": ["Give each message a new one."]},
        )


def _has_text(first: Message, present: str, draft: MessageDraft) -> bool:
    written: str | None = present
    if first.edited_at or first.deleted_at:
        written = first.revisions.order_by("id").values_list("content", flat=True).first()
    if written is None:
        return True
    if first.stream:
        return written.startswith(draft.content)
    return written in {draft.content, all_words(draft.content, draft.data)}  # A deletion keeps the latter.


def _has_files(files: Sequence[Json], draft: MessageDraft) -> bool:
    """A form that is sent twice uploads its files twice, so they are compared by name and size."""
    ids = set(map(as_uuid, draft.attachment_ids))
    if ids == {as_uuid(attachment["id"]) for attachment in files}:
        return True
    given = Attachment.objects.filter(id__in=ids, uploader=draft.sender).values_list("name", "size")
    return sorted(given) == sorted((attachment["name"], attachment["size"]) for attachment in files)
