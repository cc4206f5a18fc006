"""Chat's socket commands. Each is a REST call whose path has moved into its data."""

from functools import partial

from chat.actions import ACTIONS, Action
from core.errors import Invalid
from core.ids import clean_id
from core.text.jsontext import Json
from realtime.registry import Caller


def _run(action: Action, caller: Caller, data: Json) -> Json | None:
    """The gateway has already spent from the action's bucket."""
    body, subject = dict(data), None
    if action.subject:
        try:
            subject_id = clean_id(body.pop(action.subject.id_name, None))
        except ValueError:
            raise Invalid.field(action.subject.id_name, "Give its id, as a string.") from None
        body.pop("chat_id", None)  # beside a message's id it says nothing new, and clients often send it
        subject = action.subject.fetch(caller.user, subject_id)
    return action.run(caller.user, subject, body).shown


COMMANDS = {action.name: partial(_run, action) for action in ACTIONS if action.on_sockets}
