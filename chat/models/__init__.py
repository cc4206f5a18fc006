# ruff: noqa: F401
from chat.models.attachments import MAX_FILE_NAME_LENGTH, Attachment, stored_name, thumbnail_name
from chat.models.chats import (
    MAX_TITLE_LENGTH,
    Acceptance,
    Chat,
    Decline,
    Kind,
    Member,
    Notice,
    NoticeKind,
    ReceiptClock,
    Role,
    Standing,
)
from chat.models.messages import AlertJob, Message, Revision, SearchText, Stream, StreamPart, StreamState
from chat.models.responses import MAX_EMOJI_LENGTH, Choice, HiddenMessage, Reaction
