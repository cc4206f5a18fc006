"""Chat."""

import re

from config.env import Reader
from config.settings.notifications import BELFRY_LINK_SCHEMES

env = Reader(__name__)

BELFRY_CHAT_MAX_MEMBERS = env.integer("BELFRY_CHAT_MAX_MEMBERS", 10_000, "Members of one group.", minimum=2)
BELFRY_CHAT_MAX_LENGTH = env.integer("BELFRY_CHAT_MAX_LENGTH", 10_000, "Characters in one message.")
BELFRY_CHAT_MAX_ATTACHMENTS = env.integer(
    "BELFRY_CHAT_MAX_ATTACHMENTS", 10, "Files on one message. 0 turns uploads off.", minimum=0
)
BELFRY_CHAT_MAX_UNSENT_FILES = env.integer(
    "BELFRY_CHAT_MAX_UNSENT_FILES", 50, "Files that one user has uploaded and not yet sent."
)
BELFRY_CHAT_MAX_IMAGE_PIXELS = env.integer(
    "BELFRY_CHAT_MAX_IMAGE_PIXELS",
    52_000_000,
    "Pixels of one picture, all frames together. Cleaning it may take 16 bytes of memory for each.",
)
BELFRY_CHAT_MAX_IMAGE_FRAMES = env.integer("BELFRY_CHAT_MAX_IMAGE_FRAMES", 1000, "Frames of one animation.")
BELFRY_CHAT_MAX_REACTIONS = env.integer("BELFRY_CHAT_MAX_REACTIONS", 20, "Different emoji on one message.")
BELFRY_CHAT_MAX_MENTIONS = env.integer(
    "BELFRY_CHAT_MAX_MENTIONS", 50, "Members that one message notifies by @mention."
)
BELFRY_CHAT_MAX_EDITS = env.integer("BELFRY_CHAT_MAX_EDITS", 100, "Edits of one message.")
BELFRY_CHAT_CONTENT_POLICY = env.text(
    "BELFRY_CHAT_CONTENT_POLICY", "", "The dotted path of a function that may refuse a message or an edit."
)

BELFRY_CHAT_EDIT_WINDOW = env.seconds(
    "BELFRY_CHAT_EDIT_WINDOW", 15 * 60, "How long a sender can edit a message.", minimum=0
)
BELFRY_CHAT_DELETE_WINDOW = env.seconds(
    "BELFRY_CHAT_DELETE_WINDOW", 3600, "How long a sender can delete a message for everyone.", minimum=0
)
BELFRY_CHAT_STREAM_TIMEOUT = env.seconds(
    "BELFRY_CHAT_STREAM_TIMEOUT", 60, "How long a streamed message waits for its next append before it fails."
)
BELFRY_CHAT_DELETED_RETENTION = env.seconds(
    "BELFRY_CHAT_DELETED_RETENTION", 90 * 24 * 3600, "How long staff can read a deleted message.", minimum=0
)
BELFRY_CHAT_UNSENT_RETENTION = env.seconds(
    "BELFRY_CHAT_UNSENT_RETENTION", 24 * 3600, "How long an uploaded file waits for its message."
)

BELFRY_CHAT_TYPING_INTERVAL = env.seconds(
    "BELFRY_CHAT_TYPING_INTERVAL", 0.5, "Least time between one member's `typing` frames in a chat."
)
BELFRY_CHAT_RECEIPT_INTERVAL = env.seconds(
    "BELFRY_CHAT_RECEIPT_INTERVAL", 1, "Least time between a chat's receipt frames of one kind."
)
BELFRY_CHAT_RECEIPT_GROUP_SIZE = env.integer(
    "BELFRY_CHAT_RECEIPT_GROUP_SIZE",
    2000,
    "Receipts are pushed in chats of up to this many members. In larger ones, clients ask.",
)
BELFRY_CHAT_RECEIPTS_ON_CONNECT = env.integer(
    "BELFRY_CHAT_RECEIPTS_ON_CONNECT",
    100,
    "Chats whose receipts a returning device gets unasked: those with the latest ones.",
)
BELFRY_CHAT_EMAIL_GROUP_SIZE = env.integer(
    "BELFRY_CHAT_EMAIL_GROUP_SIZE",
    100,
    "Unread messages are emailed in chats of up to this many members. Larger ones alert by push alone.",
    minimum=0,
)


def _chat_link(raw: str) -> str:
    rest = raw.replace("{chat_id}", "").replace("{message_id}", "")
    found = re.fullmatch(r"([a-z][a-z0-9+.-]*)://[^\s{}]+", rest)
    if raw and not (found and found[1] in {"http", "https", *BELFRY_LINK_SCHEMES}):
        raise ValueError
    return raw


BELFRY_CHAT_USERS_CREATE = env.flag(
    "BELFRY_CHAT_USERS_CREATE", True, "Users may start chats and add members. Off: only an API key does."
)
BELFRY_CHAT_LINK = env.parsed(
    "BELFRY_CHAT_LINK",
    "",
    "Where alerts about a chat lead, with `{chat_id}` and `{message_id}`. Unset: Belfry's own messenger "
    "for a user with a password, and the page of `BELFRY_INBOX_URL` for the others.",
    _chat_link,
    "a full address, with only the placeholders {chat_id} and {message_id}. "
    "BELFRY_LINK_SCHEMES allows other schemes",
)
BELFRY_CHAT_FILE_LINK_LIFETIME = env.seconds(
    "BELFRY_CHAT_FILE_LINK_LIFETIME", 300, "How long a signed link to an attachment works.", minimum=1
)
