"""Each server, started with one process for its sockets, and the way to talk to it."""

import functools
import json
import os
import socket
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import psycopg

from benchmarks.generator import Json, payload
from benchmarks.needs import NCHAN_MODULE, node
from benchmarks.sizes import Size
from scripts.environment import ROOT
from tests.harness import Postgres, Redis, Site, eventually, free_port, releases, require_program
from tests.harness.machine import scratch_folder
from tests.harness.process import Process

ROOM = "post:1"
BASELINE = releases.RELEASES["0.2.0"]  # "the release", against which targets are set
PROBES = Path(__file__).with_name("probes")

_PEERS = Path(__file__).with_name("peers")
_NCHAN = """
load_module {module};
daemon off; worker_processes 1; pid {folder}/nginx.pid; error_log stderr crit; worker_rlimit_nofile 16000;
events {{ worker_connections 15000; }}
http {{
    access_log off; {temporary}
    server {{
        listen 127.0.0.1:{port} backlog=4096;
        nchan_channel_id room;
        location /publish {{ nchan_publisher; nchan_message_buffer_length 0; }}
        location /ws {{ nchan_subscriber websocket; nchan_subscriber_first_message newest; }}
    }}
}}
"""
_NATS = """
listen: "127.0.0.1:{port}"
ping_interval: "1h"
jetstream {{ store_dir: "{folder}" }}
websocket {{ listen: "127.0.0.1:{sockets_port}", no_tls: true }}
"""
_MAKE_PEOPLE = """
from accounts.models import User
from accounts.services import upsert_users
from {tokens} import issue_tokens
upsert_users(users={{f"u{{n}}": {{}} for n in range({count})}})
users = User.objects.in_bulk()
print(*(issue_tokens(users[f"u{{n}}"])["access"] for n in range({count})))
"""


def cpu_seconds(process: Process) -> float:
    """With its children's. By the scheduler's own count, which is exact where clock ticks are not."""
    total, parent = 0, psutil.Process(process.pid)
    for each in (parent, *parent.children(recursive=True)):
        for thread in Path(f"/proc/{each.pid}/task").glob("*/schedstat"):
            with suppress(OSError):
                total += int(thread.read_text().split()[0])
    return total / 1e9


class Contender(ABC):
    name: str
    port: int
    processes: Sequence[Process]  # all that work for it, its stores included

    @abstractmethod
    def socket(self, number: int) -> Json: ...

    def room_event(self, sockets: int) -> Json:
        return self._publish([ROOM], sockets)

    def personal_messages(self, sockets: int) -> Json:
        return self._publish([f"user:{number}" for number in range(sockets)], sockets)

    def cpu_seconds(self) -> float:
        return sum(map(cpu_seconds, self.processes))

    def _publish(self, rooms: list[str], sockets: int) -> Json:
        mark, text = payload()
        body = json.dumps({"rooms": rooms, "data": {"text": text}})
        return {"mark": mark, "from": 0, "to": sockets, "port": self.port, "path": "/publish", "body": body}


def _stores(stack: ExitStack) -> Json:
    return {"postgres": stack.enter_context(Postgres(durable=True)), "redis": stack.enter_context(Redis())}


@functools.cache
def _shared_stores() -> Json:
    """For a tiny run, which would otherwise spend most of its time migrating. They end with this process."""
    return _stores(ExitStack())


class Belfry(Contender):
    def __init__(
        self,
        stack: ExitStack,
        size: Size,
        *,
        people: int,
        server: str = "uvicorn",
        embedded: bool = False,
        released: bool = False,
        release: str = BASELINE,
        web: int = 1,
        env: Json | None = None,
    ) -> None:
        self.name = ("The release" if released else "Belfry") + (
            ", embedded" if embedded else ", Daphne" if server == "daphne" else ""
        )
        stores = {} if embedded else _shared_stores() if size.is_tiny else _stores(stack)
        source = releases.unpack(release) if released else ROOT
        self.site = Site(server=server, web=web, env=env, source=source, **stores)
        stack.callback(self.site.stop)
        for process in self.site.processes:
            process.start(wait=False)
        making = _MAKE_PEOPLE.format(
            count=people, tokens="accounts.tokens" if released else "accounts.auth.tokens"
        )
        self.tokens = self.site.manage("shell", "-v0", "-c", making, timeout=600).stdout.split()
        self.site.start()
        if not embedded:
            self.database = stack.enter_context(psycopg.connect(self.site.database_url, autocommit=True))
        self.port, self.processes = self.site.webs[0].port, [*self.site.processes, *stores.values()]
        self.site.api.put(f"/rooms/{ROOM}", json={"visibility": "public"}).raise_for_status()

    def add_people(self, count: int) -> list[str]:
        """Users without tokens."""
        people = [f"r{number}" for number in range(count)]
        for start in range(0, count, 1000):
            users = [{"id": person} for person in people[start : start + 1000]]
            self.site.api.post("/users/bulk", json={"users": users}).raise_for_status()
        self.database.execute("VACUUM ANALYZE")
        return people

    def wait_until_sent(self) -> None:
        def any_is(status: str) -> bool:
            return bool(self.site.api.get("/sends", params={"status": status, "limit": 1}).json()["results"])

        eventually(lambda: not any_is("queued") and not any_is("running"), 60)
        assert not any_is("failed"), "A send has failed."

    def announce(self, message: str, people: list[str], **more: object) -> str:
        """Returns the send's id."""
        body = {"type": "system", "message": message, "recipients": people, **more}
        return self.site.api.post("/notifications", json=body).raise_for_status().json()["id"]

    def is_done(self, send_id: str) -> bool:
        send = self.site.api.get(f"/sends/{send_id}").raise_for_status().json()
        if send["status"] == "failed":
            raise RuntimeError(f"A send has failed: {send}")
        return send["status"] == "done"

    def wait_for(self, send_id: str, *, created: int) -> None:
        eventually(lambda: self.is_done(send_id), 300)
        send = self.site.api.get(f"/sends/{send_id}").json()
        assert send["created"] == created, send

    def socket(self, number: int, web: int = 0, cursors: Json | None = None) -> Json:
        auth = {"token": self.tokens[number], "cursors": cursors or {ROOM: None}}
        hello = json.dumps({"event": "auth", "data": auth})
        return {
            "port": self.site.webs[web].port,
            "path": "/ws",
            "hello": hello,
            "ready": '{"event":"connected"',
        }

    def room_event(self, sockets: int) -> Json:
        mark, text = payload()
        return self._call(
            f"/rooms/{ROOM}/events", {"event": "happened", "data": {"text": text}}, mark, range(sockets)
        )

    def personal_messages(self, sockets: int) -> Json:
        return self.notification(range(sockets))

    def notification(self, people: range, **send: object) -> Json:
        mark, text = payload()
        body = {"type": "system", "data": {"text": text}, "message": f"Number {mark}", **send}
        return self._call(
            "/notifications", body | {"recipients": [f"u{person}" for person in people]}, mark, people
        )

    def _call(self, path: str, body: Json, mark: int, sockets: range) -> Json:
        return {
            "mark": mark,
            "from": sockets.start,
            "to": sockets.stop,
            "port": self.port,
            "path": f"/api/v1{path}",
            "headers": {"Authorization": f"Bearer {self.site.key}"},
            "body": json.dumps(body),
        }


class _Listening(Process):
    def __init__(self, port: int, command: Sequence[object], **options: object) -> None:
        self.port = port
        super().__init__("peer", command, scratch_folder("peer") / "log", **options)

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class SocketIo(Contender):
    name = "Socket.IO"

    def __init__(self, stack: ExitStack) -> None:
        redis, self.port = stack.enter_context(Redis()), free_port()
        command = [node(), _PEERS / "socketio.js", self.port, redis.url]
        self.processes = [stack.enter_context(_Listening(self.port, command)), redis]

    def socket(self, number: int) -> Json:
        joining = "40" + json.dumps({"rooms": [ROOM, f"user:{number}"]})
        return {
            "port": self.port,
            "path": "/socket.io/?EIO=4&transport=websocket",
            "after_open": joining,
            "ready": "40",
        }


class Nchan(Contender):
    name = "Nchan"

    def __init__(self, stack: ExitStack) -> None:
        if not NCHAN_MODULE.exists():
            raise RuntimeError("Nchan is missing. Run `apt install libnginx-mod-nchan`, or add --install.")
        folder, self.port = scratch_folder("nchan"), free_port()
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        file = folder / "nginx.conf"
        file.write_text(
            _NCHAN.format(module=NCHAN_MODULE, folder=folder, port=self.port, temporary=temporary)
        )
        self.processes = [stack.enter_context(_Listening(self.port, [require_program("nginx"), "-c", file]))]

    def socket(self, number: int) -> Json:
        return {"port": self.port, "path": "/ws"}


class JetStream(Contender):
    """One stream in files, which passes each message on to its subscriber after writing it."""

    name = "NATS JetStream"

    def __init__(self, stack: ExitStack) -> None:
        folder, self.port, self._sockets_port = scratch_folder("nats"), free_port(), free_port()
        file = folder / "nats.conf"
        file.write_text(_NATS.format(folder=folder, port=self.port, sockets_port=self._sockets_port))
        command = [require_program("nats-server"), "-c", file]
        self.processes = [stack.enter_context(_Listening(self.port, command))]
        passing_on = {"src": "in.>", "dest": "out.>"}
        stream = json.dumps(
            {"name": "rooms", "subjects": ["in.>"], "storage": "file", "republish": passing_on}
        )
        with socket.create_connection(("127.0.0.1", self.port), timeout=10) as link:
            link.sendall(
                b'CONNECT {"verbose":false}\r\nSUB made 1\r\n'
                b"PUB $JS.API.STREAM.CREATE.rooms made %d\r\n%b\r\n" % (len(stream), stream.encode())
            )
            with link.makefile() as lines:
                answer = json.loads(next(line for line in lines if line.startswith("{")))
        assert "error" not in answer, answer

    def socket(self, number: int) -> Json:
        hello = f'CONNECT {{"verbose":false}}\r\nSUB out.{number} 1\r\nPING\r\n'
        return {"port": self._sockets_port, "path": "/", "hello": hello, "ready": "PONG"}


class Textbook(Contender):
    name = "Textbook Channels"

    def __init__(self, stack: ExitStack) -> None:
        redis, self.port = stack.enter_context(Redis()), free_port()
        command = [
            sys.executable,
            "-m",
            "daphne",
            "-v0",
            "-b",
            "127.0.0.1",
            "-p",
            self.port,
            "textbook:application",
        ]
        server = _Listening(self.port, command, cwd=_PEERS, env=os.environ | {"PEER_REDIS_URL": redis.url})
        self.processes = [stack.enter_context(server), redis]

    def socket(self, number: int) -> Json:
        return {"port": self.port, "path": "/"}
