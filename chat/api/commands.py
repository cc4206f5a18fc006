"""Chat's socket commands. Each is a REST call whose path has moved into its data."""

from collections.abc import Callable

from accounts.models import User
from chat import operations
from chat.selectors import chat_for, message_for
from core.errors import Invalid
from core.ids import clean_id
from core.jsontext import Json
from realtime.registry import Caller

Command = Callable[[Caller, Json], Json | None]


def _on(name: str, fetch: Callable[[User, str], object], operation: Callable[..., Json | None]) -> Command:
    def command(caller: Caller, data: Json) -> Json | None:
        body = dict(data)
        try:
            subject_id = clean_id(body.pop(name, None))
        except ValueError:
            raise Invalid.field(name, "Give its id, as a string.") from None
        body.pop("chat_id", None)  # beside a message's id it says nothing new, and clients often send it
        return operation(caller.user, fetch(caller.user, subject_id), body)

    return command


COMMANDS: dict[str, Command] = {
    "chat:create": lambda caller, data: operations.create_chat(caller.user, data)[0],
    "chat:update": _on("chat_id", chat_for, operations.update_chat),
    "chat:members": _on("chat_id", chat_for, operations.change_members),
    "chat:role": _on("chat_id", chat_for, operations.set_role),
    "chat:leave": _on("chat_id", chat_for, operations.leave),
    "chat:read": _on("chat_id", chat_for, operations.read),
    "typing": _on("chat_id", chat_for, operations.set_typing),
    "message:send": _on("chat_id", chat_for, lambda *args: operations.send(*args).shown),
    "message:edit": _on("message_id", message_for, operations.edit),
    "message:delete": _on("message_id", message_for, operations.delete),
    "message:hide": _on("message_id", message_for, operations.hide),
    "message:react": _on("message_id", message_for, operations.react),
}
