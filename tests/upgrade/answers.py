"""Asks a site everything that can be read, and later asks another version the very same questions."""

import json
from typing import NamedTuple
from urllib.parse import urlencode

from tests.harness import eventually
from tests.upgrade.calls import ok
from tests.upgrade.history import CROWD, ROOMS

BACKEND = "the backend"
SITE = "http://site"  # stands for the address in links, since a restored site has another port
# Of the `connected` frame. They belong to one connection, and say nothing of what is stored.
PER_CONNECTION = {"connection_id", "expires_in"}
# The other lists of an export come in whatever order the database finds their rows.
ORDERED_SECTIONS = {"notifications", "deliveries", "sends"}
LISTS = ({}, {"held": "true"}, {"archived": "true"}, {"snoozed": "true"})


class Question(NamedTuple):
    who: str
    how: str  # GET, SYNC or SOCKET
    what: str  # a path, or cursors as JSON

    def __str__(self):
        return f"{self.how} {self.what} by {self.who}"


class Interview:
    """`answers` has the status and the whole body for each question, in the order of asking."""

    def __init__(self, site, history, epoch):
        self.site, self.history, self.epoch = site, history, epoch
        self.answers = {}
        self._clients = {name: site.client(each.token) for name, each in history.people.items()}
        self._clients[BACKEND] = site.client(history.site.key)

    def explore(self):
        """Finds the questions by following ids and page cursors. Sockets go first: they move `last_seen`."""
        for name in self.history.people:
            self._replays(name)
        eventually(lambda: not any(each["online"] for each in self._presence()))
        for name in self.history.people:
            self._own_pages(name)
        self._sends_and_deliveries()
        self._the_rest()
        return self.answers

    def repeat(self, questions):
        """Sockets and polls go last, for the same reason."""
        for question in sorted(questions, key=lambda each: each.how in {"SOCKET", "SYNC"}):
            self._ask(question)
        return self.answers

    def _presence(self):
        people = [("user", name) for name in self.history.people]
        return ok(self._clients[BACKEND].get("/presence", params=people))["results"]

    def _replays(self, name):
        heads = self._ask(Question(name, "SYNC", json.dumps(dict.fromkeys(ROOMS))))["rooms"]
        start, middle = dict.fromkeys(heads, 0), {room: head // 2 for room, head in heads.items()}
        for cursors in (start, middle):
            self._ask(Question(name, "SYNC", json.dumps(cursors)))
        for cursors in (start, middle, {}):
            self._ask(Question(name, "SOCKET", json.dumps(cursors)))

    def _own_pages(self, name):
        found = [each for chosen in LISTS for each in self._pages(name, "/notifications", limit=7, **chosen)]
        for each in found:
            self._get(name, f"/notifications/{each['id']}")
        for chosen in LISTS:
            self._pages(name, "/notifications", limit=4, grouped="true", **chosen)
        self._pages(name, "/notifications", unread="true")
        for path in ("/notifications/unread_count", "/preferences", "/channels"):
            self._get(name, path)
        self._get(BACKEND, f"/users/{name}/export")
        if name not in {"ada", "berta", "veteran"}:
            return
        for group in sorted({each["group"] for each in found if each["group"]}):
            self._pages(name, "/notifications", limit=2, group=group)
            self._pages(name, "/notifications", group=group, grouped="true")
        for kinds in ("like", "comment,shipped", "dropped"):
            self._pages(name, "/notifications", limit=5, type=kinds)
        self._pages(name, "/notifications", since=found[len(found) // 2]["created_at"])
        self._pages(name, "/notifications", unread="false")
        self._pages(name, "/notifications", unread="true", grouped="true")

    def _sends_and_deliveries(self):
        sends = self._pages(BACKEND, "/sends", limit=20)
        for status in sorted({"failed", *(each["status"] for each in sends)}):
            self._pages(BACKEND, "/sends", status=status)
        for each in sends:
            self._get(BACKEND, f"/sends/{each['id']}")
            self._pages(BACKEND, "/deliveries", limit=11, send=each["id"])

        rows = self._pages(BACKEND, "/deliveries", limit=13)
        of_people = [each for each in rows if each["user"] not in CROWD[1:]]
        for names, among in (
            (["channel"], rows),
            (["state"], rows),
            (["reason"], rows),
            (["channel", "state", "reason"], rows),
            (["user"], of_people),
            (["user", "state"], of_people),
            (["notification"], of_people),
            (["user", "send"], of_people[::10]),
            (["send", "state"], of_people[::10]),
        ):
            for values in dict.fromkeys(tuple(each[name] for name in names) for each in among):
                if all(values):
                    self._pages(BACKEND, "/deliveries", limit=17, **dict(zip(names, values, strict=True)))

    def _the_rest(self):
        chat = f"/chats/{self.history.chat}"
        for name in ("ada", "berta", "bob"):
            for path in ("/me", "/types", "/chats", chat, f"{chat}/members", f"{chat}/messages"):
                self._get(name, path)
        self._get("ada", f"/attachments/{self.history.attachment}")
        self._get("ada", "/messages/search", q="edited")
        self._get("ada", "/push/key")
        self._get("phone", "/devices")
        self._get("picky", "/mutes")
        self._get("picky", "/blocks")
        for path in ("/types/shipped", "/rooms/post:1", "/users/left", f"/users/{CROWD[-1]}/export"):
            self._get(BACKEND, path)
        for path in self.history.readable:
            self._get(BACKEND, path)
        self._pages(BACKEND, "/rooms/group:1/members", limit=10)

    def _pages(self, who, path, **filters):
        page = self._get(who, path, **filters)
        rest = self._pages(who, page["next"].removeprefix(f"{SITE}/api/v1")) if page["next"] else []
        return page["results"] + rest

    def _get(self, who, path, **filters):
        question = Question(who, "GET", f"{path}?{urlencode(filters)}" if filters else path)
        body = self._ask(question)
        assert self.answers[question]["status"] == 200, f"{question}: {body}"
        return body

    def _ask(self, question):
        if question not in self.answers:
            status, body = self._listen(question) if question.how == "SOCKET" else self._call(question)
            self.answers[question] = {"status": status, "body": body}
        return self.answers[question]["body"]

    def _call(self, question):
        api = self._clients[question.who]
        if question.how == "GET":
            response = api.get(question.what)
        else:
            response = api.post("/sync", json={"cursors": json.loads(question.what), "epoch": self.epoch})
        text = response.text.replace(self.site.url, SITE)
        is_json = response.headers["Content-Type"].startswith("application/json")
        body = json.loads(text) if is_json else text
        if question.what.endswith("/export"):
            body = {name: part if name in ORDERED_SECTIONS else _sorted(part) for name, part in body.items()}
        return response.status_code, body

    def _listen(self, question):
        """The opening frames, and each room's replay. The order between rooms is not promised."""
        person, cursors = self.history.people[question.who], json.loads(question.what)
        with self.site.connect(person, cursors, epoch=self.epoch) as socket:
            connected = socket.connected
            opening = socket.take(connected["opening_frames"])
            was_reset = {each["data"]["room"] for each in opening if each["event"] == "room:reset"}
            replays = {}
            for room in cursors.keys() - was_reset:
                head = connected["rooms"][room]
                eventually(lambda: len(_stored(socket, room)) >= head - cursors[room], interval=0.005)  # noqa: B023
                replays[room] = _stored(socket, room)
        lasting = {name: value for name, value in connected.items() if name not in PER_CONNECTION}
        return 101, {"connected": lasting, "opening": opening, "replays": replays}


def _sorted(part):
    if isinstance(part, dict):
        return {name: _sorted(value) for name, value in part.items()}
    return sorted(part, key=lambda each: json.dumps(each, sort_keys=True)) if isinstance(part, list) else part


def _stored(socket, room):
    return [each for each in list(socket.frames) if each.get("room") == room and "seq" in each]


def epoch_of(site, history):
    return ok(site.client(history.people["bob"].token).post("/sync", json={}))["epoch"]
