"""Many sockets logging in at the same moment."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.auth import outside_tokens, tokens
from accounts.auth.credentials import BadToken
from accounts.models import User
from realtime import registry
from realtime.services import rooms
from realtime.services.joining import Asking, join_all
from tests.realtime.in_process import Client, new_person, run, until

ORIGIN = "https://shop.example.com"

pytestmark = pytest.mark.django_db(transaction=True)


def answers_to(logins):
    """Each client's first frame, after all have sent `auth` before the server has read any."""
    clients = []

    async def scenario(gateway):
        clients.extend(Client(*each) for each in logins)
        await until(lambda: all(client.frames for client in clients))
        for client in clients:
            await client.leave()

    run(scenario)
    return [client.frames[0]["data"] for client in clients]


def test_each_in_a_crowd_gets_its_own_answer(monkeypatch):
    (ada, token), (_, outsiders), (gone, revoked), (cursed, unlucky) = (new_person() for _ in range(4))
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=[ada])
    User.objects.filter(id=gone).update(is_active=False)
    greet = registry.arrived
    monkeypatch.setattr(
        registry,
        "arrived",
        lambda crowd: 1 / 0 if any(each.user.id == cursed for each in crowd) else greet(crowd),
    )
    wanted = {"group:1": None}

    member, other_tab, outsider, *refused = answers_to(
        [(token, wanted), (token,), (outsiders, wanted), (revoked,), ("nonsense",), (unlucky,)]
    )

    assert set(member["rooms"]) == {f"user:{ada}", "group:1"}
    assert set(other_tab["rooms"]) == {f"user:{ada}"}
    assert outsider["refused"] == ["group:1"]
    assert [each["close_code"] for each in refused] == [4502, 4500, 4005]


def test_two_tabs_in_one_batch_join_only_their_own_rooms():
    credential = tokens.credential_in(new_person()[1])
    rooms.define_room(room="post:1", visibility="public")

    reading, idle = join_all([Asking(credential, {"post:1": 0}, None), Asking(credential, {}, None)])

    assert set(reading.heads) - set(idle.heads) == {"post:1"}


def test_those_beyond_the_line_are_told_when_to_come_back(settings):
    settings.BELFRY_MAX_WAITING_LOGINS = 3

    answers = answers_to([(new_person()[1],) for _ in range(5)])

    assert [each.get("close_code") for each in answers] == [None, None, None, 4004, 4004]
    assert all(each["retry_after"] >= 1 for each in answers[3:])


def test_twenty_logins_take_as_many_queries_as_one():
    def queries_for(count):
        askings = [Asking(tokens.credential_in(new_person()[1]), {}, None) for _ in range(count)]
        with CaptureQueriesContext(connection) as queries:
            assert all(join_all(askings))
        return len(queries)

    assert queries_for(1) == queries_for(20)


@pytest.mark.embedded
def test_server_that_is_behind_turns_away_sockets_and_polls_and_then_recovers(start_site, eventually):
    site = start_site(
        env={"BELFRY_MAX_WAITING_LOGINS": 1, "BELFRY_MAX_WAITING_POLLS": 1, "BELFRY_CORS_ORIGINS": ORIGIN}
    )
    ada, first = site.new_user(), site.socket()

    with (
        ThreadPoolExecutor() as threads,
        closing(sqlite3.connect(site.data_dir / "belfry.sqlite3")) as holder,
    ):
        holder.execute("BEGIN IMMEDIATE")  # a first login, like a change, has to write
        first.send("auth", {"token": ada.token})
        waiting = threads.submit(ada.api.patch, "/me", json={"display_name": "Late"})
        eventually(lambda: ada.api.post("/sync", json={"cursors": 7}).status_code == 503)
        poll = ada.api.post("/sync", json={"cursors": {}}, headers={"Origin": ORIGIN})
        second = site.socket()

        assert (poll.status_code, poll.headers["Access-Control-Allow-Origin"]) == (503, ORIGIN)
        assert second.expect("error", code="crowded")["data"]["retry_after"] >= 1
        assert second.expect_close() == 4004

    assert first.expect("connected")
    assert waiting.result().status_code == 200
    assert ada.api.post("/sync", json={"cursors": {}}).status_code == 200
    assert site.connect(ada).connected


def test_waiting_for_an_adopters_keys_holds_up_no_other_login(monkeypatch):
    keys_arrive = threading.Event()

    def slow(token):
        keys_arrive.wait(60)
        raise BadToken

    monkeypatch.setattr(outside_tokens, "is_outside", lambda token: token == "theirs")
    monkeypatch.setattr(outside_tokens, "authenticate", slow)
    _, token = new_person()

    async def scenario(gateway):
        clients = [Client("theirs") for _ in range(5)] + [Client(token)]
        try:
            await until(lambda: "connected" in clients[-1].events())
        finally:
            keys_arrive.set()
        await until(lambda: all(client.frames for client in clients))
        assert clients[0].frames[0]["data"]["close_code"] == 4500
        await clients[-1].leave()

    run(scenario)
