"""Chat's socket commands. Each is a REST call whose path has moved into its data."""

from collections.abc import Sequence
from functools import partial

from accounts.models import User
from chat.actions import ACTIONS, SEND, Action, SendCall, is_quick_to_send, send_all
from chat.api.inputs import NewMessageSerializer
from core.errors import Invalid, Problem
from core.ids import clean_id
from core.outcomes import try_each, try_together
from core.text.jsontext import Json
from realtime.registry import Caller, SharedCommand


def _run(action: Action, caller: Caller, data: Json) -> Json | None:
    """The gateway has already spent from the action's bucket."""
    body, subject = data, None
    if action.subject:
        subject_id, body = _split(data, action.subject.id_name)
        subject = action.subject.fetch(caller.user, subject_id)
    return action.run(caller.user, subject, body).shown


def _split(data: Json, id_name: str) -> tuple[str, Json]:
    """Returns the subject's id, and the rest of the data."""
    try:
        subject_id = clean_id(data.get(id_name))
    except ValueError:
        raise Invalid.field(id_name, "Give its id, as a string.") from None
    # Beside a message's id, `chat_id` says nothing new, and clients often send it.
    return subject_id, {name: value for name, value in data.items() if name not in {id_name, "chat_id"}}


def _send_all(commands: Sequence[tuple[User, Json]]) -> list[Json | Problem]:
    def read(command: tuple[User, Json]) -> SendCall:
        chat_id, body = _split(command[1], "chat_id")
        return SendCall(command[0], chat_id, NewMessageSerializer.parse(body))

    return try_each(lambda answer: answer.shown or {}, try_together(send_all, try_each(read, commands)))


def _chat_of_send(data: Json) -> str | None:
    chat_id = data.get("chat_id")
    return chat_id if isinstance(chat_id, str) and is_quick_to_send(data) else None


COMMANDS = {action.name: partial(_run, action) for action in ACTIONS if action.on_sockets}
SHARED_COMMANDS = {SEND.name: SharedCommand(_send_all, subject=_chat_of_send)}
