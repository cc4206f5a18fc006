"""Questions about an app's sockets, put to all servers."""

from typing import NamedTuple

from core.errors import Unavailable
from core.text.jsontext import Json
from pusher_protocol.models import App
from realtime.services import directory

LIST, TERMINATE = "pusher:sockets", "pusher:terminate"
LISTED_PER_SERVER = 200


class Sockets(NamedTuple):
    total: int
    newest: list[Json]
    complete: bool


def of_app(app: App) -> Sockets:
    answers, gaps = directory.ask({"about": LIST, "namespace": app.namespace})
    sockets = [socket | {"server": answer["server"]} for answer in answers for socket in answer["sockets"]]
    sockets.sort(key=lambda socket: socket["connected_at"], reverse=True)
    return Sockets(sum(answer["total"] for answer in answers), sockets, gaps["complete"])


def terminate(app: App, user_id: str) -> None:
    survey = directory.ask({"about": TERMINATE, "namespace": app.namespace, "user_id": user_id})
    if not survey.gaps["complete"]:
        raise Unavailable("A server did not answer, and may still hold a socket of this user. Try again.")
