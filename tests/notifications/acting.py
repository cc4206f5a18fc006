"""The two kinds of caller, in process and through the REST API."""

from types import SimpleNamespace

import orjson

from accounts.auth.tokens import issue_tokens
from accounts.services import upsert_users
from notifications.tasks import drain
from notifications.transports import follow_ups
from realtime.events import replay
from tests.harness.fixtures.cast import client_with

POST = {"type": "post", "id": "42"}


def make_users(count, prefix="user"):
    ids = [f"{prefix}{number:04}" for number in range(count)]
    upsert_users(users={each: {} for each in ids})
    return ids


def answer(response, status=200):
    assert response.status_code == status, response.content
    return response.json() if response.content else None


class Backend:
    def __init__(self, client):
        self.client = client

    def call(self, method, path, body=None, status=200, **options):
        return answer(getattr(self.client, method)(f"/api/v1{path}", body, **options), status)

    def accept(self, **fields):
        """By default, the member likes the owner's post."""
        send = {"type": "like", "actor": "member", "entity": POST, **fields}
        if not send.keys() & {"recipients", "room", "everyone"}:
            send["recipients"] = ["owner"]
        return self.call("post", "/notifications", send, 202)["id"]

    def send(self, **fields):
        """Accepts and processes it, and returns its status."""
        send_id = self.accept(**fields)
        drain()
        return self.status(send_id)

    def announce(self, message="Hello", **fields):
        return self.send(type="system", actor=None, entity=None, message=message, **fields)

    def retract(self, **fields):
        self.call("post", "/notifications/retract", {"entity": POST, **fields}, 202)

    def status(self, send_id):
        return self.call("get", f"/sends/{send_id}")

    def outcomes(self, send):
        rows = self.call("get", "/deliveries", {"send": send["id"], "channel": "in_app"})["results"]
        return {row["user"]: (row["state"], row["reason"]) for row in rows}


class Reader:
    def __init__(self, user):
        self.user = user
        self.room = f"user:{user.id}"

    def call(self, method, path, body=None, status=200):
        client = client_with(issue_tokens(self.user)["access"])  # a new one, since the clock may have moved
        return answer(getattr(client, method)(path if "://" in path else f"/api/v1{path}", body), status)

    def page(self, **query):
        return self.call("get", "/notifications", query)

    def items(self, **query):
        page = self.page(**query)
        found = page["results"]
        while page["next"]:
            page = self.call("get", page["next"])
            found += page["results"]
        return found

    def messages(self, **query):
        return [each["message"] for each in self.items(**query)]

    def ids(self, **query):
        return [each["id"] for each in self.items(**query)]

    @property
    def count(self):
        return self.call("get", "/notifications/unread_count")["unread_count"]

    def do(self, action, **body):
        return self.call("post", f"/notifications/{action}", body)["unread_count"]

    def prefer(self, **changes):
        return self.call("patch", "/preferences", changes)

    def frames(self, after=0):
        """What a device with this cursor would be sent."""
        head = replay.head_of(self.room)
        spans = {self.room: (after, head.seq if head else 0)}
        return [orjson.loads(item.frame) for item in replay.read(spans, limit=10**6).get(self.room, [])]

    def events(self, after=0):
        return [frame["event"] for frame in self.frames(after)]


def heard_by_transports(monkeypatch):
    """Returns a list that gains an entry for each notification that may lead to an alert."""
    heard = []

    def hear(created, online):
        heard.extend(
            SimpleNamespace(user_id=user_id, seq=seq, channels=new.channels, released=new.released)
            for new in created
            for user_id, seq in zip(new.user_ids, new.seqs, strict=True)
        )

    monkeypatch.setattr(follow_ups, "on_created", hear)
    return heard
