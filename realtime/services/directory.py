"""Questions about connections, put to all servers. Each waits a bounded time, and says who did not answer."""

import asyncio
import secrets
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import orjson
from django.conf import settings

from core.backends.redis import RedisDownError
from core.http import thread_pools
from core.text.jsontext import Json, dumps
from realtime.events import layer
from realtime.gateway import process
from realtime.leases import leases

_POLL_INTERVAL = 0.01


class Survey(NamedTuple):
    answers: list[Json]
    # This has `unanswered`, and `complete`, which is also false when the servers could not be listed.
    gaps: Json


def overview() -> Json:
    survey = ask({"about": "all"})
    by_user: Counter[str] = sum((Counter(answer["users"]) for answer in survey.answers), Counter())
    return {
        "total_connections": sum(answer["sockets"] for answer in survey.answers),
        "active_users": len(by_user),
        "guests": sum(answer["guests"] for answer in survey.answers),
        "max_guests": settings.BELFRY_MAX_GUESTS,
        "max_connections": settings.BELFRY_MAX_CONNECTIONS,
        "max_connections_per_user": settings.BELFRY_MAX_CONNECTIONS_PER_USER,
        "by_server": {answer["server"]: answer["sockets"] for answer in survey.answers},
        "by_user": dict(by_user),
        **survey.gaps,
    }


def connections_of(user_id: str) -> Json:
    """Returns the user's `connections`, newest first, with `unanswered` and `complete`."""
    survey = ask({"about": "user", "user_id": user_id, "connection_id": None})
    return {"connections": _connections(survey), **survey.gaps}


def users_in(room: str) -> set[str]:
    """Returns the users with a socket that has joined the room."""
    return {user_id for answer in ask({"about": "room", "room": room}).answers for user_id in answer["users"]}


def disconnect(
    *, user_id: str | None = None, connection_id: str | None = None, reconnect: bool = False
) -> Json:
    """Closes the sockets that match all that is given. Their logins stay valid."""
    assert user_id is not None or connection_id is not None
    survey = ask(
        {"about": "disconnect", "user_id": user_id, "connection_id": connection_id, "reconnect": reconnect}
    )
    return {"disconnected": len(_connections(survey)), **survey.gaps}


def _connections(survey: Survey) -> list[Json]:
    found = [connection for answer in survey.answers for connection in answer["connections"]]
    return sorted(found, key=lambda connection: connection["connected_at"], reverse=True)


def ask(question: Json) -> Survey:
    thread_pools.move_to(thread_pools.OTHER_SERVERS)
    deadline = time.monotonic() + settings.BELFRY_ASK_TIMEOUT
    question_id = secrets.token_hex(8)
    answers: dict[str, Json] = {}
    expected: set[str] = set()
    listed = False
    own = process.running
    with suppress(RedisDownError):
        expected = set(leases().servers())
        listed = True
    if own is not None and own.loop.is_running():
        expected.add(own.server_id)
        with suppress(TimeoutError):
            asked = asyncio.run_coroutine_threadsafe(_own_answer(own, question), own.loop)
            answers[own.server_id] = orjson.loads(asked.result(max(0, deadline - time.monotonic())))
    for server in expected - answers.keys():
        layer.send(layer.server_group(server), {"type": "question", "id": question_id, **question})
    with suppress(RedisDownError):
        while expected - answers.keys() and time.monotonic() < deadline:
            time.sleep(_POLL_INTERVAL)
            answers |= {answer["server"]: answer for answer in leases().take_answers(question_id)}
    unanswered = sorted(expected - answers.keys())
    return Survey(list(answers.values()), {"unanswered": unanswered, "complete": listed and not unanswered})


async def _own_answer(own: process.Gateway, question: Json) -> bytes:
    """Returns this server's answer as JSON, like the others', so that its times are text too.

    It needs no Redis.
    """
    return dumps(own.answer(question))
