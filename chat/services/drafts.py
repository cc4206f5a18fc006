"""A message before it is checked and stored."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from chat.models import Chat
from core.text.jsontext import Json

RequestKey = tuple[UUID, str | None, str]


class MessageDraft(NamedTuple):
    sender: User
    chat: Chat
    content: str
    request_id: str = ""
    reply_to: str | None = None
    attachment_ids: Sequence[str] = ()
    by_backend: bool = False
    data: Json | None = None
    actions: Sequence[Json] = ()
    streaming: bool = False

    @property
    def request_key(self) -> RequestKey:
        return self.chat.id, self.sender.id, self.request_id

    @property
    def may_be_empty(self) -> bool:
        return bool(self.attachment_ids or self.data or self.actions or self.streaming)
