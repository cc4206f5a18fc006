"""Clients of the WebSocket protocol: one that behaves, and one that stops reading."""

import itertools
import json
import socket
import threading
from contextlib import ExitStack, suppress

from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect
from websockets.uri import parse_uri

from .ordering import Ordering
from .waiting import TIMEOUT

ABNORMAL_CLOSURE = 1006
_ABSENT = object()


def matches(frame, fields):
    data = frame["data"] if isinstance(frame.get("data"), dict) else {}
    return all(value in (frame.get(name, _ABSENT), data.get(name, _ABSENT)) for name, value in fields.items())


class Socket:
    """Reads in a thread of its own. A frame stays queued until one of the methods below returns it.

    `presence` frames and the pings that it answered can come at any moment, so `next`, `take` and `drain`
    drop them. A test that wants one asks for it by name, as in `expect("presence")`.
    """

    def __init__(self, url, headers=None, pong=True):
        self.pong = pong
        self.frames = []
        self.connected = None
        self.close_code = None
        self._queue = []
        self._ids = itertools.count(1)
        self._ordering = Ordering()
        self._changed = threading.Condition()
        self._stack = ExitStack()
        self.connection = self._stack.enter_context(
            connect(
                url,
                additional_headers=headers,
                proxy=None,
                open_timeout=TIMEOUT,
                close_timeout=2,
                ping_interval=None,
                max_size=None,
            )
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def send(self, event, data=None, id=None):  # noqa: A002
        self._ordering.sent(event, data)
        frame = {"event": event, "data": {} if data is None else data}
        self.send_raw(json.dumps(frame if id is None else {**frame, "id": id}, separators=(",", ":")))

    def send_raw(self, payload):
        """Send a str as a text frame, or bytes as a binary one."""
        self.connection.send(payload)

    def call(self, event, data=None, timeout=TIMEOUT):
        """Send a command with an id, and return its `ok` or `error` frame."""
        __tracebackhide__ = True
        call_id = f"call-{next(self._ids)}"
        self.send(event, data, call_id)
        return self._consume(
            lambda frame: frame.get("id") == call_id and frame["event"] in {"ok", "error"},
            f"the answer to {event}",
            timeout,
        )

    def authenticate(self, data):
        __tracebackhide__ = True
        self.send("auth", data)
        self.connected = self.expect("connected")["data"]
        return self.connected

    def expect(self, event, /, timeout=TIMEOUT, **fields):
        """The first queued frame of this event with these fields, at its top level or in its data."""
        __tracebackhide__ = True
        return self._consume(
            lambda frame: frame["event"] == event and matches(frame, fields), f"{event} {fields}", timeout
        )

    def next(self, timeout=TIMEOUT):
        __tracebackhide__ = True
        return self._consume(self._is_news, "a frame", timeout)

    def take(self, count, event=None, timeout=TIMEOUT):
        """The next `count` frames, or the next `count` of one event. The timeout is for each."""
        __tracebackhide__ = True
        return [self.expect(event, timeout) if event else self.next(timeout) for _ in range(count)]

    def drain(self):
        """Wait for the answers to all commands sent so far, then return all that is queued.

        Events may still be on their way. To show that none came, use `before_marker`.
        """
        __tracebackhide__ = True
        with self._changed:
            earlier = {id(frame) for frame in self._queue}
        self.send("ping")
        self._consume(lambda frame: frame["event"] == "pong" and id(frame) not in earlier, "pong", TIMEOUT)
        with self._changed:
            frames, self._queue = self._queue, []
        return [frame for frame in frames if self._is_news(frame)]

    def expect_close(self, timeout=TIMEOUT):
        """Wait for the connection to end and return the server's close code, or 1006 if it sent none."""
        __tracebackhide__ = True
        self._reader.join(timeout)
        self.check()
        if self.close_code is None:
            raise AssertionError(f"Still open after {timeout} s. {self._describe()}")
        return self.close_code

    def close(self):
        __tracebackhide__ = True
        self._stack.close()
        self._reader.join(TIMEOUT)
        self.check()

    def abort(self):
        """Drop the connection without a closing handshake, as a crashed client does."""
        with suppress(OSError):
            self.connection.socket.shutdown(socket.SHUT_RDWR)
        self._stack.close()

    def check(self):
        """Fail if the server has broken the protocol since the last check."""
        __tracebackhide__ = True
        with self._changed:
            self._ordering.check()

    def _is_news(self, frame):
        return frame["event"] != "presence" and not (self.pong and frame["event"] == "ping")

    def _consume(self, wanted, description, timeout):
        __tracebackhide__ = True

        def position():
            return next((index for index, frame in enumerate(self._queue) if wanted(frame)), None)

        with self._changed:
            self._changed.wait_for(lambda: position() is not None or self.close_code is not None, timeout)
            self.check()
            if (index := position()) is not None:
                return self._queue.pop(index)
            ending = f"closed with {self.close_code}" if self.close_code else f"{timeout} s passed"
            raise AssertionError(f"Expected {description}, but {ending}. {self._describe()}")

    def _describe(self):
        latest = "".join(f"\n  {str(frame)[:400]}" for frame in self._queue[-15:])
        return f"{len(self._queue)} frames are queued.{latest}"

    def _read(self):
        try:
            while True:
                self._receive(self.connection.recv())
        except ConnectionClosed as closed:
            with self._changed:
                self.close_code = closed.rcvd.code if closed.rcvd else ABNORMAL_CLOSURE
                self._changed.notify_all()

    def _receive(self, text):
        with self._changed:
            try:
                frame = json.loads(text)
                event = frame["event"]
                self._ordering.received(frame)
            except (ValueError, KeyError, TypeError) as error:
                self._ordering.faults.append(f"Malformed frame ({error!r}): {text[:400]!r}")
                return
            self.frames.append(frame)
            self._queue.append(frame)
            self._changed.notify_all()
        if event == "ping" and self.pong:
            with suppress(ConnectionClosed):
                self.send("pong")


def before_marker(site, socket, room=None):
    """Publish a marker in a room that the socket follows, wait for it, and return the other queued frames.

    The room is the user's own unless one is given. The marker is a stored event, so it takes a seq.
    """
    __tracebackhide__ = True
    room = room or f"user:{socket.connected['user_id']}"
    published = site.api.post(f"/rooms/{room}/events", json={"event": "marker"}).raise_for_status()
    socket.expect("marker", room=room, seq=published.json()["seq"])
    # A server writes the ephemeral events of a batch after its stored ones, so the round trip is needed too.
    return socket.drain()


class StalledSocket:
    """Authenticates, then reads nothing until `resume()`. Its receive buffer is as small as can be."""

    def __init__(self, url, auth):
        uri = parse_uri(url)
        self.frames = []
        self._ordering = Ordering()
        self._fragments = b""
        self._protocol = ClientProtocol(uri, max_size=None)
        self.socket = socket.socket()
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)  # Before the window is agreed.
        self.socket.settimeout(TIMEOUT)
        self.socket.connect((uri.host, uri.port))

        self._protocol.send_request(self._protocol.connect())
        self._flush()
        while self._protocol.state.name == "CONNECTING" and self._read():
            if self._protocol.handshake_exc:
                raise self._protocol.handshake_exc
        self.send("auth", auth)
        while not self.frames and self._read():
            pass
        if not self.frames or self.frames[0]["event"] != "connected":
            raise AssertionError(f"Expected connected, got {self.frames}")
        self.connected = self.frames[0]["data"]

    def send(self, event, data=None):
        self._ordering.sent(event, data)
        self._protocol.send_text(json.dumps({"event": event, "data": data or {}}).encode())
        self._flush()

    def resume(self):
        """Read into `frames` until the server ends the connection. Return its close code, or 1006."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        while not self._protocol.close_rcvd and self._read():
            pass
        self.close()
        return self._protocol.close_rcvd.code if self._protocol.close_rcvd else ABNORMAL_CLOSURE

    def abort(self):
        self.socket.close()

    def close(self):
        self.abort()
        self.check()

    def check(self):
        self._ordering.check()

    def _flush(self):
        self.socket.sendall(b"".join(self._protocol.data_to_send()))

    def _read(self):
        try:
            data = self.socket.recv(65536)
        except ConnectionResetError:
            return False
        self._protocol.receive_data(data)
        for part in self._protocol.events_received():
            if isinstance(part, Frame) and part.opcode in {Opcode.TEXT, Opcode.CONT}:
                self._fragments += part.data
                if part.fin:
                    self.frames.append(json.loads(self._fragments))
                    self._ordering.received(self.frames[-1])
                    self._fragments = b""
        return bool(data)
