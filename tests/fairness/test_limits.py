"""What is refused, quickly and clearly, before it can cost others anything."""

import inspect
import json
import socket
import sys
import time
from contextlib import ExitStack, suppress
from datetime import timedelta

import psycopg
import pytest
import time_machine
from django.utils import timezone
from rest_framework import serializers
from websockets.exceptions import ConnectionClosed

from accounts.auth.tokens import issue_tokens
from chat.api.inputs import MemberIds
from chat.services import chats
from core.api.fields import Shape
from realtime.models import Room
from tests.harness import Site, before_marker, eventually
from tests.harness.fixtures.cast import client_with
from tests.realtime.stage import new_room

KB = 1024


@pytest.fixture(scope="module", params=["uvicorn", "daphne"])
def strict(request):
    env = {
        "BELFRY_REQUEST_TIMEOUT": 3,
        "BELFRY_MAX_BODY_BYTES": 200 * KB,
        "BELFRY_MAX_UPLOAD_BYTES": 200 * KB,
        "BELFRY_MAX_PENDING_BYTES": 800 * KB,
        "BELFRY_MAX_UNAUTHENTICATED": 3,
        "BELFRY_AUTH_TIMEOUT": 60,
        "BELFRY_FRAME_BYTES_BURST": 1024 * KB,
        "BELFRY_FRAME_BYTES_RATE": 1,
        "BELFRY_DATABASE_TIMEOUT": 2,
    }
    with Site(server=request.param, workers=0, env=env) as site:
        yield site


def begin_post(site, *, length, sent):
    link = socket.create_connection(("127.0.0.1", site.webs[0].port), timeout=30)
    head = f"POST /api/v1/sync HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
    link.sendall(head.encode() + b" " * sent)
    return link


def status_of(link):
    return int(link.recv(4096).split()[1])


def test_bodies_that_never_finish_are_capped_and_timed_out(strict):
    with ExitStack() as stack:
        links = [stack.enter_context(begin_post(strict, length=190 * KB, sent=180 * KB)) for _ in range(4)]
        assert strict.new_user().api.get("/me").is_success

        statuses = [status_of(each) for each in links]

    assert set(statuses) == {408, 503}
    assert statuses.count(408) <= 2
    assert strict.api.put("/users/after", json={"display_name": "x" * 150 * KB}).status_code == 400


def test_a_trickle_is_too_slow_but_a_slow_phone_is_not(strict):
    ada = strict.new_user()
    chat = ada.api.post("/chats", json={"members": [], "title": "Notes"}).json()

    with begin_post(strict, length=1000, sent=0) as trickle:

        def photo():
            yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
            for _ in range(10):
                time.sleep(0.5)
                with suppress(OSError):
                    trickle.sendall(b" ")
                yield b"x" * 2 * KB
            yield b"\r\n--b--\r\n"

        headers = {"Content-Type": "multipart/form-data; boundary=b"}
        upload = ada.api.post(f"/chats/{chat['id']}/attachments", content=photo(), headers=headers)

        assert (upload.json()["size"], status_of(trickle)) == (20 * KB, 408)


@pytest.mark.parametrize("strict", ["uvicorn"], indirect=True)
def test_headers_have_a_size_and_a_time(strict):
    address = "127.0.0.1", strict.webs[0].port
    with socket.create_connection(address, timeout=30) as slow, socket.create_connection(address) as endless:
        slow.sendall(b"GET /api/v1/me HTTP/1.1\r\n")
        endless.sendall(b"GET /api/v1/me HTTP/1.1\r\nCookie: ")
        with pytest.raises(ConnectionError):
            any(endless.sendall(b"x" * 64 * KB) for _ in range(1000))

        assert slow.recv(1) == b""
    whole = strict.api.get("/me", headers={"X-Padding": "x" * 65 * KB})
    assert whole.status_code == 431


def test_sockets_that_have_not_logged_in_are_few_and_say_little(strict):
    ada = strict.new_user()
    members = [strict.connect(ada) for _ in range(4)]
    strangers = [strict.socket() for _ in range(3)]
    assert strict.socket().expect_close() == 4004

    with suppress(ConnectionClosed):
        for _ in range(10):
            strangers[0].send("pong", {"padding": "x" * 60 * KB})

    assert strangers[0].expect_close() == 4503
    assert before_marker(strict, strict.connect(ada)) == []
    assert members[0].next()["event"] == "marker"


def test_a_socket_may_send_only_so_many_bytes(strict):
    noisy = strict.connect(strict.new_user())
    answers = [noisy.call("pong", {"padding": [[]] * 21_000})["event"] for _ in range(16)]

    noisy.send("pong", {"padding": [[]] * 21_000})

    assert (answers, noisy.expect_close()) == (["ok"] * 16, 4503)


@pytest.mark.production
@pytest.mark.parametrize("strict", ["uvicorn"], indirect=True)
def test_a_query_that_timed_out_is_cancelled_and_fails_no_other_call(strict):
    locked, free = new_room(strict), new_room(strict)
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"

    with psycopg.connect(strict.database_url) as other:
        other.execute("SELECT 1 FROM realtime_room WHERE key = %s FOR UPDATE", [locked])
        assert strict.api.post(f"/rooms/{locked}/events", json={"event": "a"}).status_code == 503

        assert strict.api.post(f"/rooms/{free}/events", json={"event": "a"}).status_code == 200
        eventually(lambda: other.execute(waiting).fetchall() == [(0,)])


@pytest.mark.production
def test_postgresql_takes_back_the_locks_of_a_frozen_server(start_site):
    site = start_site(workers=0, env={"BELFRY_TRANSACTION_IDLE_TIMEOUT": 1, "BELFRY_DATABASE_TIMEOUT": 60})
    room = new_room(site)
    lock = f"SELECT 1 FROM realtime_room WHERE key = '{room}' FOR UPDATE"
    body = json.dumps({"event": "a"})
    with (
        psycopg.connect(site.database_url) as other,
        socket.create_connection(("127.0.0.1", site.webs[0].port)) as link,
    ):
        other.execute(lock)
        link.sendall(
            f"POST /api/v1/rooms/{room}/events HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {site.key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        eventually(lambda: other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall())
        site.webs[0].freeze()
        other.commit()

        eventually(
            lambda: (
                other.execute("SELECT pg_stat_clear_snapshot()")
                and not other.execute(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
                    " AND (backend_xid IS NOT NULL OR wait_event_type = 'Lock')"
                ).fetchall()
            )
        )
        assert other.execute(f"{lock} NOWAIT").fetchall()
        site.webs[0].thaw()
        link.settimeout(30)
        assert link.recv(12) == b"HTTP/1.1 503"


@pytest.mark.parametrize("path", ["/api/v1/auth/token", "/api/v1/auth/refresh", "/login/", "/admin/login/"])
def test_a_stranger_may_not_send_a_large_body(client, db, path):
    answer = client.post(path, json.dumps({"x": [[]] * 30_000}), content_type="application/json")

    assert answer.status_code == 413
    assert b"without a login" in answer.content


def test_a_user_pays_for_the_size_of_a_body(owner, client_for, settings):
    settings.BELFRY_USER_BURST, settings.BELFRY_USER_RATE = 100, 0.001
    client, body = client_for(owner), {"display_name": "x" * 320 * KB}

    assert [client.patch("/api/v1/me", body).status_code for _ in range(3)] == [400, 400, 429]
    assert client.get("/api/v1/me").status_code == 200


def test_removing_from_a_chat_is_bounded_and_makes_no_rooms(owner, member, client_for, settings):
    settings.BELFRY_CHAT_MAX_MEMBERS = 3
    chat, _ = chats.create_chat(creator=owner, member_ids=["member"], title="Ringers")
    before = Room.objects.count()

    def remove(user, ids):
        return client_for(user).post(f"/api/v1/chats/{chat.id}/members", {"remove": ids}).json()

    assert remove(owner, [*"abcd"])["error"]["fields"] == {"remove": ["A group has at most 3 members."]}
    assert remove(member, [*"abc"])["error"]["code"] == "owner_required"
    assert remove(owner, [*"abc"])["removed"] == []
    assert Room.objects.count() == before


@pytest.mark.once
def test_every_list_that_callers_send_has_a_limit(client):
    """Shapes are found by their use in the OpenAPI file, so that a new one cannot be forgotten."""
    schemas = client.get("/api/schema", {"format": "json"}, HTTP_ACCEPT="application/json").json()
    taken = {name.removeprefix("Patched") for name in schemas["components"]["schemas"]}
    shapes = [
        each
        for module in [*sys.modules.values()]
        for each in vars(module).values()
        if inspect.isclass(each) and issubclass(each, Shape)
        if each.__name__.removesuffix("Serializer") + "Request" in taken
    ]

    def is_unlimited(field):
        if field.read_only or not isinstance(field, serializers.ListField | serializers.DictField):
            return False
        limit = getattr(field, "max_length", None) or getattr(field, "limit", None)
        return not (limit or isinstance(field, MemberIds)) or is_unlimited(field.child)

    assert len(set(shapes)) > 20
    assert {
        (each.__name__, name)
        for each in shapes
        for name, field in each().fields.items()
        if is_unlimited(field)
    } == set()


def test_a_poll_names_a_limited_number_of_rooms(owner, client_for, settings):
    settings.BELFRY_MAX_CURSORS = 2

    answer = client_for(owner).post("/api/v1/sync", {"acks": {f"post:{n}": 1 for n in range(3)}})

    assert answer.json()["error"]["fields"] == {"acks": ["At most 2 rooms."]}


@pytest.mark.parametrize(
    ("ahead", "code"), [(1, None), (29, None), (35, "invalid_token"), (-3601, "token_expired")]
)
def test_a_token_may_come_from_a_clock_that_is_ahead_but_ends_on_time(owner, ahead, code):
    with time_machine.travel(timezone.now() + timedelta(seconds=ahead)):
        token = issue_tokens(owner)["access"]

    assert client_with(token).get("/api/v1/me").json().get("error", {}).get("code") == code
