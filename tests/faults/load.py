"""A backend and its users, who repeat each call with the same key until it is answered."""

import itertools
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.faults.checker import Ledger, Message, Turn
from tests.harness import commands

TOWN = "post:town"
_GIVE_UP = 120
_PATIENCE = 15
_CHAT_SIZE = 10


class Load:
    def __init__(self, url, key, *, people, seed):
        self.ledger = Ledger()
        self.calls = []  # (when it began, seconds, status or None, whether it had Retry-After)
        self._api = commands.http_client(f"{url}/api/v1")
        self._ws_url = f"{url.replace('http', 'ws', 1)}/ws"
        self._key, self._seed, self._marks = key, seed, itertools.count()
        self._stop, self._lock = threading.Event(), threading.Lock()
        self._pool, self._streams = ThreadPoolExecutor(8), []
        self.people = [f"p{number}" for number in range(people)]
        self.call("POST", "/users/bulk", {"users": [{"id": each} for each in self.people]})
        tokens = self._pool.map(
            lambda each: self.call("POST", f"/users/{each}/tokens")["access"], self.people
        )
        self.tokens = dict(zip(self.people, tokens, strict=True))
        self._make_rooms()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._stop.set()
        self._pool.shutdown()

    def devices(self):
        """Everyone asks for both groups, and may see one."""
        return [
            {
                "id": user_id,
                "token": token,
                "cursors": {
                    room: 0
                    for room, readers in self.ledger.readers.items()
                    if user_id in readers or room.startswith("group:")
                },
            }
            for user_id, token in self.tokens.items()
        ]

    def start(self, pace):
        """`pace` multiplies the rates, which are calls a second."""
        steps = [(self.notify, 4), (self.publish, 10)] * 2 + [(self.read, 2), (self.remove, 0.05)]
        steps += [(partial(self.chat, []), 4) for _ in range(2)]
        for number, (step, rate) in enumerate(steps):
            self._streams.append(self._pool.submit(self._stream, number, step, rate * pace))

    def stop(self):
        self._stop.set()
        for stream in self._streams:
            stream.result()

    def call(self, method, path, body=None, *, user=None):
        headers = {
            "Authorization": f"Bearer {self.tokens[user] if user else self._key}",
            "Idempotency-Key": f"call-{next(self._marks)}",
        }

        def attempt():
            answer = self._api.request(method, path, json=body, headers=headers, timeout=_PATIENCE)
            return answer.status_code, "Retry-After" in answer.headers, answer.is_success and answer.json()

        return self._repeat(attempt, f"{method} {path}", changes=method != "GET")

    def notify(self, chance, recipients=None):
        """One call in ten is a batch, whose sends have the same recipients."""
        count = 3 if recipients is None and chance.random() < 0.1 else 1
        recipients = recipients or chance.sample(
            self.people, chance.choice([1, 1, 3, 10, len(self.people) // 4])
        )
        marks, called = [f"n{next(self._marks)}" for _ in range(count)], next(self._marks)
        sends = [{"type": "system", "message": mark, "recipients": recipients} for mark in marks]
        if count == 1:
            self.call("POST", "/notifications", sends[0])
        else:
            self.call("POST", "/notifications/batch", {"sends": sends})
        answered = next(self._marks)
        for position, mark in enumerate(marks):
            self.ledger.notifications[mark] = recipients
            self.ledger.turns[mark] = Turn(called, answered, position)

    def publish(self, chance, room=None):
        mark, room = f"e{next(self._marks)}", room or chance.choice([TOWN, TOWN, "group:0", "group:1"])
        seq = self.call("POST", f"/rooms/{room}/events", {"event": "happened", "data": {"mark": mark}})["seq"]
        self.ledger.events[mark] = room
        return seq

    def read(self, chance):
        user = chance.choice(self.people)
        if rows := self.call("GET", "/notifications?unread=true&limit=3", user=user)["results"]:
            self.call("POST", "/notifications/read", {"ids": [row["id"] for row in rows]}, user=user)
            self.ledger.read[user].update(row["message"] for row in rows)

    def remove(self, chance):
        user_id = chance.choice(self.people[::4])  # half of the group stays
        self.call("POST", "/rooms/group:0/members", {"remove": [user_id]})
        self.ledger.removed.setdefault((user_id, "group:0"), self.call("GET", "/rooms/group:0")["seq"])

    def chat(self, own, chance):
        """It edits and deletes only its `own` messages, so that their last state is known."""
        messages, text, roll = self.ledger.messages, f"m{next(self._marks)}", chance.random()
        recent = [each for each in own[-20:] if messages[each].content]
        if recent and roll < 0.3:
            message_id = chance.choice(recent)
            message, deleting = messages[message_id], roll < 0.1
            method, body = ("DELETE", None) if deleting else ("PATCH", {"content": text})
            self.call(method, f"/messages/{message_id}", body, user=message.sender)
            message.content = None if deleting else text
            return
        room = chance.choice([self._chats[0], chance.choice(self._chats)])  # one chat has rival writers
        sender, body = chance.choice(sorted(self.ledger.readers[room])), {"content": text, "request_id": text}
        chat_id = room.removeprefix("chat:")
        if roll < 0.65:
            sent = self.call("POST", f"/chats/{chat_id}/messages", body, user=sender)
        else:
            sent = self._repeat(
                partial(self._send_by_socket, sender, body | {"chat_id": chat_id}), "message:send"
            )
        messages[sent["id"]] = Message(room, sender, text)
        own.append(sent["id"])

    def heads_and_counts(self):
        """What the API says now: each room's head, and (user id, room, unread count)."""
        heads = {room: self.call("GET", f"/rooms/{room}")["seq"] for room in (TOWN, "group:0", "group:1")}
        counts = []

        def ask(user):
            inbox = self.call("GET", "/notifications?limit=1", user=user)
            for each in [inbox | {"room": f"user:{user}"}, *self.call("GET", "/chats", user=user)["results"]]:
                heads[each["room"]] = each["seq"]
                counts.append((user, each["room"], each["unread_count"]))

        list(self._pool.map(ask, self.people))
        return heads, counts

    def online(self):
        """How many of the people are."""
        pages = ["&user=".join(self.people[start : start + 50]) for start in range(0, len(self.people), 50)]
        return sum(
            row["online"] for page in pages for row in self.call("GET", f"/presence?user={page}")["results"]
        )

    def _repeat(self, attempt, name, *, changes=True):
        deadline = time.monotonic() + _GIVE_UP
        while (began := time.monotonic()) < deadline:
            try:
                status, has_retry_after, answer = attempt()
            except (httpx.TransportError, WebSocketException, OSError):
                status, has_retry_after = None, False
            self.calls.append((began, time.monotonic() - began, status, has_retry_after))
            if status not in {None, 429, 502, 503, 504}:
                assert status < 300, f"{name} answered {status}"
                with self._lock:
                    self.ledger.accepted += changes
                return answer
            time.sleep(0.25)
        raise TimeoutError(f"{name} had no answer in {_GIVE_UP} s")

    def _send_by_socket(self, sender, data):
        """From a second device that has just come, so that new sockets are tried all the while."""
        with connect(
            self._ws_url, proxy=None, ping_interval=None, open_timeout=_PATIENCE, close_timeout=0.1
        ) as socket:
            socket.send(json.dumps({"event": "auth", "data": {"token": self.tokens[sender]}}))
            socket.send(json.dumps({"event": "message:send", "id": "1", "data": data}))
            while (frame := json.loads(socket.recv(_PATIENCE)))["event"] not in {"ok", "error"}:
                pass
        answer = frame["data"]
        told = (
            "retry_after" in answer or "close_code" in answer
        )  # after a close, a client has its own backoff
        return (200 if frame["event"] == "ok" else answer["status"]), told, answer

    def _make_rooms(self):
        readers = self.ledger.readers
        readers |= {f"user:{each}": {each} for each in self.people} | {TOWN: set(self.people)}
        self.call("PUT", f"/rooms/{TOWN}", {"visibility": "public"})
        for half in (0, 1):
            readers[f"group:{half}"] = set(self.people[half::2])
            self.call("PUT", f"/rooms/group:{half}", {"visibility": "members"})
            self.call("POST", f"/rooms/group:{half}/members", {"add": self.people[half::2]})
        self._chats = []
        for start in range(0, len(self.people), _CHAT_SIZE):
            members = self.people[start : start + _CHAT_SIZE]
            self._chats.append(self.call("POST", "/chats", {"members": members, "title": "Chat"})["room"])
            readers[self._chats[-1]] = set(members)

    def _stream(self, number, step, rate):
        chance = random.Random(f"{self._seed} {number}")
        while not self._stop.wait(chance.expovariate(rate)):
            step(chance)
