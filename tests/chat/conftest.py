from datetime import UTC, datetime

import orjson
import pytest
import time_machine

from realtime.events import replay
from realtime.events.frames import for_reader


def usual_status(method, path):
    if method == "post" and path.endswith(("/chats", "/messages", "/attachments")):
        return 201
    has_no_answer = path.endswith(("/leave", "/typing", "/hide")) or "/members/" in path
    return 204 if has_no_answer or (method == "delete" and "/attachments/" in path) else 200


class Caller:
    """Calls the API, checks the status and returns the JSON."""

    def __init__(self, client):
        self.client = client

    def __call__(self, method, path, body=None, *, status=None, **options):
        url = path if "/api/v1" in path else f"/api/v1{path}"
        response = getattr(self.client, method)(url, body, **options)
        assert response.status_code == (status or usual_status(method, path)), response.content
        return response.json() if response.content else None

    def refusal(self, method, path, body=None, **options):
        response = getattr(self.client, method)(f"/api/v1{path}", body, **options)
        assert response.status_code >= 400, response.content
        return response.status_code, response.json()["error"]["code"]

    def say(self, chat, content="Hello", *, status=None, **fields):
        return self("post", f"/chats/{chat['id']}/messages", {"content": content, **fields}, status=status)

    def history(self, chat, **query):
        return self("get", f"/chats/{chat['id']}/messages", query)["results"]

    def view(self, chat):
        return self("get", f"/chats/{chat['id']}")

    def read(self, message):
        return self("post", f"/chats/{message['chat_id']}/read", {"message_id": message["id"]})

    def members(self, chat):
        return {each["id"]: each for each in self("get", f"/chats/{chat['id']}/members")["results"]}


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def roomy_limits(settings):
    """Some tests say more in a moment than a person could."""
    settings.BELFRY_COMMAND_BURST = settings.BELFRY_USER_BURST = 100_000


@pytest.fixture
def as_user(client_for, roomy_limits):
    return lambda user: Caller(client_for(user))


@pytest.fixture
def as_owner(as_user, owner):
    return as_user(owner)


@pytest.fixture
def as_member(as_user, member):
    return as_user(member)


@pytest.fixture
def as_outsider(as_user, outsider):
    return as_user(outsider)


@pytest.fixture
def as_backend(key_client):
    return Caller(key_client)


@pytest.fixture
def group(as_owner, member):
    return as_owner("post", "/chats", {"members": [member.id], "title": "Bell ringers"})


@pytest.fixture
def direct(as_owner, member):
    return as_owner("post", "/chats", {"members": [member.id]})


@pytest.fixture
def replayed():
    """The frames that a device with this cursor would get now."""

    def frames(room, after=0, reader=""):
        items = replay.read({room: (after, replay.head_of(room).seq)}, limit=10_000).get(room, [])
        return [orjson.loads(for_reader(item.frame, reader)) for item in items]

    return frames
