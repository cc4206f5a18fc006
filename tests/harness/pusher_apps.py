"""Pusher apps on a site, with Pusher's own Python library as their backend, and a strict raw client."""

import hashlib
import hmac
import json
import re
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pusher
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from .machine import unique
from .waiting import TIMEOUT

SUCCEEDED = "pusher_internal:subscription_succeeded"
CURSOR = "pusher_internal:belfry_cursor"


class PusherApp:
    def __init__(self, site, **fields):
        response = site.api.post("/pusher-apps", json={"name": "Shop", **fields})
        assert response.status_code == 201, response.text
        self.site = site
        self.id, self.key, self.secret = (response.json()[name] for name in ("id", "key", "secret"))
        self.backend = self.backend_on(0)

    def backend_on(self, web, **options):
        address = urlsplit(self.site.web(web).url)
        return pusher.Pusher(
            self.id,
            self.key,
            self.secret,
            ssl=False,
            host=address.hostname,
            port=address.port,
            timeout=TIMEOUT,
            **options,
        )

    def change(self, **fields):
        response = self.site.api.patch(f"/pusher-apps/{self.id}", json=fields)
        assert response.status_code == 200, response.text

    def options(self, web=0):
        """These are what the JavaScript programs need."""
        return {
            "id": self.id,
            "key": self.key,
            "secret": self.secret,
            "port": urlsplit(self.site.web(web).url).port,
        }

    def sign(self, text):
        return hmac.new(self.secret.encode(), text.encode(), "sha256").hexdigest()

    def query(self, method, path, body=b"", **params):
        params = {"auth_key": self.key, "auth_timestamp": int(time.time()), "auth_version": "1.0", **params}
        if body:
            params.setdefault("body_md5", hashlib.md5(body).hexdigest())
        text = "&".join(f"{name}={value}" for name, value in sorted(params.items()))
        return {"auth_signature": self.sign(f"{method}\n{path}\n{text}"), **params}

    def call(self, path, body=None, *, web=0, prefix="", **params):
        """Makes a signed call, as a POST if it has a body."""
        method, path = "GET" if body is None else "POST", f"/apps/{self.id}{path}"
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self.site.client(web=web).request(
            method,
            httpx.URL(self.site.web(web).url).copy_with(path=prefix + path),
            params=self.query(method, path, content, **params),
            content=content,
            headers={"Content-Type": "application/json"},
        )

    def url(self, web=0, *, key=None, query="protocol=7&client=test", prefix=""):
        return f"ws://{urlsplit(self.site.web(web).url).netloc}{prefix}/app/{key or self.key}?{query}"

    def socket(self, web=0, *, origin=None, **options):
        """Returns a socket that has read nothing yet."""
        self.site.sockets.append(socket := PusherSocket(self, self.url(web, **options), origin))
        return socket

    def connect(self, web=0, *, cursors=None, **options):
        """With `cursors`, even if there are none in it, the socket is resumable."""
        socket = self.socket(web, **options)
        socket.id = socket.expect("pusher:connection_established")["socket_id"]
        assert re.fullmatch(r"\d+\.\d+", socket.id)
        if cursors is not None:
            socket.send("belfry:resume", {"cursors": cursors})
        return socket


class PusherSocket:
    """It hands out frames strictly in order, and fails on one that the Swift or Java client would refuse."""

    def __init__(self, app, url, origin=None):
        self.app, self.id, self.close_code = app, None, None
        self.frames, self.cursors = [], {}
        self._read_to, self._tickets = 0, {}
        self._changed = threading.Condition()
        self.connection = connect(
            url,
            origin=origin,
            proxy=None,
            open_timeout=TIMEOUT,
            close_timeout=2,
            ping_interval=None,
            max_size=None,
        ).__enter__()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def send(self, event, data=None, **fields):
        self.connection.send(json.dumps({"event": event, "data": data, **fields}))

    def auth(self, channel, channel_data=None):
        text = f"{self.id}:{channel}" + (f":{channel_data}" if channel_data else "")
        return f"{self.app.key}:{self.app.sign(text)}"

    def ask(self, channel, user_id=None, **info):
        data = {"channel": channel}
        if user_id is not None:
            data["channel_data"] = json.dumps({"user_id": user_id, "user_info": info})
        if channel.startswith(("private-", "presence-")):
            data["auth"] = self.auth(channel, data.get("channel_data"))
        self.send("pusher:subscribe", data)

    def subscribe(self, channel, user_id=None, **info):
        self.ask(channel, user_id, **info)
        return self.expect(SUCCEEDED, channel)

    def sign_in(self, user_id, **fields):
        user_data = json.dumps({"id": user_id, **fields})
        auth = f"{self.app.key}:{self.app.sign(f'{self.id}::user::{user_data}')}"
        self.send("pusher:signin", {"auth": auth, "user_data": user_data})
        assert self.expect("pusher:signin_success") == {"user_data": user_data}

    def next(self):
        """Returns the next frame that is not a cursor, and keeps the cursors before it."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._read_to < len(self.frames) or self.close_code, TIMEOUT)
            assert self._read_to < len(self.frames), (
                f"No frame came after {self.frames[-5:]}: {self.close_code}"
            )
            frame, self._read_to = self.frames[self._read_to], self._read_to + 1
            if frame["event"] != CURSOR:
                return frame
            cursor, channel = json.loads(frame["data"]), frame["channel"]
            self._tickets[channel] = cursor.get("ticket") or self._tickets[channel]
            self.cursors[channel] = f"{self._tickets[channel]}/{cursor['position']}"

    def expect(self, event, channel=None):
        """Returns the parsed data of the very next frame."""
        __tracebackhide__ = True
        frame = self.next()
        assert (frame["event"], frame.get("channel")) == (event, channel), frame
        return json.loads(frame["data"]) if isinstance(frame["data"], str) else frame["data"]

    def expect_refusal(self, channel):
        refusal = self.expect("pusher:subscription_error", channel)
        self.expect("pusher:error")
        return refusal

    def expect_nothing_before_marker(self, channel=None):
        """The marker is an event in the given channel, or else in one of its own."""
        if channel is None:
            self.subscribe(channel := unique("marker"))
        self.app.backend.trigger(channel, "marker", {})
        self.expect("marker", channel)

    def expect_close(self):
        """Returns the close code, which an error frame must have announced."""
        self._reader.join(TIMEOUT)
        assert self.close_code, f"Still open after {self.frames[-5:]}"
        assert (self.frames[-1]["event"], self.frames[-1]["data"]["code"]) == (
            "pusher:error",
            self.close_code,
        )
        return self.close_code

    def close(self):
        self.connection.close()
        self._reader.join(TIMEOUT)
        self.check()

    def abort(self):
        self.connection.close_socket()

    def check(self):
        for frame in list(self.frames):
            assert set(frame) <= {"event", "channel", "data", "user_id"}, frame
            if frame["event"] in {"pusher:error", "pusher:signin_success"}:
                assert isinstance(frame["data"], dict), frame
            else:
                assert isinstance(frame["data"], str), frame

    def _read(self):
        with suppress(ConnectionClosed):
            for text in self.connection:
                with self._changed:
                    self.frames.append(json.loads(text))
                    self._changed.notify_all()
        with self._changed:
            self.close_code = self.connection.close_code or 1006
            self._changed.notify_all()
