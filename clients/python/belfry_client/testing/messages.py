"""The fake's chat messages: repeats, streams and choices, refused as the server would refuse them."""

import json
import uuid
from typing import Any

from belfry_client.base import Json
from belfry_client.errors import BelfryError

_MAX_DATA_BYTES = 4096
_MAX_STREAM_LENGTH = 100_000
_COMPARED = ("content", "data", "actions", "streaming", "reply_to", "attachments")


class Messages:
    def __init__(self) -> None:
        self._by_id: dict[str, Json] = {}
        self._requests: dict[tuple[str, str, str], tuple[str, list[Any]]] = {}
        self._choices: dict[tuple[str, str | None], Json] = {}

    def add(self, chat_id: str, sender: str, fields: Json, *, by_key: bool) -> Json:
        if not by_key and (fields.get("actions") or fields.get("streaming")):
            raise BelfryError(
                "Only an API key may give actions or streaming.", status=403, code="key_required"
            )
        if (
            len(json.dumps(fields.get("data"), separators=(",", ":"), ensure_ascii=False).encode())
            > _MAX_DATA_BYTES
        ):
            raise _refusal(400, "invalid", f"At most {_MAX_DATA_BYTES} bytes, as JSON.", "data")
        content = fields.get("content") or ""
        if not (content.strip() or any(map(fields.get, ("attachments", "data", "actions", "streaming")))):
            raise _refusal(400, "empty_message", "Write something, or attach a file.", "content")
        message_id, said = str(uuid.uuid4()), [fields.get(name) or None for name in _COMPARED]
        if request_id := fields.get("request_id"):
            message_id, first = self._requests.setdefault((chat_id, sender, request_id), (message_id, said))
            if first != said:
                raise _refusal(409, "request_id_reused", "Give each message a new one.", "request_id")
        new = {
            "id": message_id,
            "chat_id": chat_id,
            "sender": {"id": sender},
            "content": content,
            "data": fields.get("data"),
            "actions": fields.get("actions"),
            "stream": "open" if fields.get("streaming") else None,
        }
        return self._by_id.setdefault(message_id, new)

    def get(self, message_id: str, reader: str | None = None) -> Json:
        return self._stored(message_id) | {"action_taken": self._choices.get((message_id, reader))}

    def append(self, message_id: str, offset: int, text: str = "", done: bool = False) -> Json:
        message = self._streamed(message_id)
        so_far, state = message["content"], message["stream"]
        if state != "open" and not (state == "done" and so_far.startswith(text, offset)):
            raise _refusal(409, f"stream_{state}", "This stream has ended.")
        whole = so_far[:offset] + text
        fits = whole.startswith(so_far) or (so_far.startswith(whole) and not done)
        if offset > len(so_far) or not fits:
            raise _refusal(409, "wrong_offset", f"The text so far has {len(so_far)} code points.", "offset")
        if len(whole) > _MAX_STREAM_LENGTH:
            raise _refusal(400, "message_too_long", f"At most {_MAX_STREAM_LENGTH} characters.", "text")
        message.update(content=max(so_far, whole, key=len), stream="done" if done else state)
        return {"id": message_id, "offset": len(message["content"]), "stream": message["stream"]}

    def stop(self, message_id: str) -> None:
        if (message := self._streamed(message_id))["stream"] == "open":
            message["stream"] = "stopped"

    def choose(self, message_id: str, user: str, action: str) -> None:
        if not any(offered["id"] == action for offered in self._stored(message_id)["actions"] or ()):
            raise _refusal(404, "unknown_action", "This message has no such action.")
        if self._choices.setdefault((message_id, user), {"id": action})["id"] != action:
            raise _refusal(409, "action_taken", "Another choice has already been made.")

    def forget_chat(self, chat_id: str) -> None:
        self._by_id = {key: message for key, message in self._by_id.items() if message["chat_id"] != chat_id}

    def _stored(self, message_id: str) -> Json:
        if message_id not in self._by_id:
            raise _refusal(404, "message_not_found", "There is no such message in your chats.")
        return self._by_id[message_id]

    def _streamed(self, message_id: str) -> Json:
        if not (message := self._stored(message_id))["stream"]:
            raise _refusal(409, "not_a_stream", "This message was not sent as a stream.")
        return message


def _refusal(status: int, code: str, problem: str, field: str = "") -> BelfryError:
    return BelfryError(problem, status=status, code=code, fields={field: [problem]} if field else {})
