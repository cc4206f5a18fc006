import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from realtime.services import kinds, rooms
from tests.harness import before_marker, eventually
from tests.realtime.stage import new_room, publish, seqs, store, unannounced


def poll(**body):
    return Client().post("/api/v1/sync", {"guest": True, **body}, "application/json")


def refusal(site, **auth):
    socket = site.socket()
    socket.send("auth", auth)
    error = socket.expect("error")["data"]
    return error["code"], socket.expect_close()


def test_guest_follows_an_open_room_and_resumes_by_cursor(any_site):
    site = any_site
    match = new_room(site, visibility="open")
    half = new_room(site, parent=match)
    guest = site.connect_guest({match: None}, web=len(site.webs) - 1)
    assert (guest.connected["user_id"], guest.connected["expires_in"]) == (None, None)
    assert guest.connected["rooms"] == {match: 0}

    assert guest.call("subscribe:room", {"room": half})["event"] == "ok"
    publish(site, match, "goal", score="1:0")
    publish(site, half, "tick", ephemeral=True)
    assert guest.expect("goal")["data"] == {"score": "1:0"}
    guest.expect("tick")
    assert guest.call("ack", {"room": match, "seq": 1})["event"] == "ok"
    guest.abort()

    store(site, match, 3)
    assert seqs(site.connect_guest({match: 1}).take(3)) == [2, 3, 4]
    polled = site.client().post("/sync", json={"guest": True, "cursors": {match: 2}}).json()
    assert (polled["user_id"], seqs(polled["events"])) == (None, [3, 4])
    assert site.connect_guest({match: 1}, epoch="earlier").next()["event"] == "room:reset"


def test_closing_a_room_ends_a_guests_access_even_if_the_news_is_lost(site):
    told, untold, kept = (new_room(site, visibility="open") for _ in range(3))
    guest = site.connect_guest({told: 0, untold: 0, kept: 0}, web=1)
    user = site.connect(site.new_user(), {untold: 0}, web=1)

    site.api.put(f"/rooms/{told}", json={"visibility": "public"}).raise_for_status()
    guest.expect("room:unsubscribed", room=told, reason="access_lost")
    with unannounced(site):
        rooms.define_room(room=untold, visibility="public")
    publish(site, untold, "secret")

    user.expect("secret")
    guest.expect("room:unsubscribed", room=untold, reason="access_lost")
    assert before_marker(site, guest, kept) == []


def test_an_ipv6_network_has_the_places_and_polls_of_one_address(start_site):
    limits = {"BELFRY_MAX_GUESTS_PER_ADDRESS": 1, "BELFRY_GUEST_BURST": 4, "BELFRY_GUEST_RATE": 0.01}
    site = start_site(workers=0, env=limits)
    room = new_room(site, visibility="open")

    def code_at(address):
        socket = site.socket(headers={"X-Forwarded-For": address})
        socket.send("auth", {"guest": True})
        return socket.next()["data"].get("code")

    def poll_at(address):
        body, headers = {"guest": True, "cursors": {room: None}}, {"X-Forwarded-For": address}
        return site.client().post("/sync", json=body, headers=headers).status_code

    addresses = ["2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:2::1"]
    assert [*map(code_at, addresses)] == [None, "rate_limited", None]
    assert [poll_at(f"2001:db8:0:3::{host}") for host in range(1, 6)] == [200] * 4 + [429]
    assert poll_at("2001:db8:0:4::1") == 200


def test_guests_have_places_of_their_own(start_site):
    site = start_site(
        workers=0,
        env={
            "BELFRY_MAX_CONNECTIONS": 1,
            "BELFRY_MAX_GUESTS": 3,
            "BELFRY_MAX_GUESTS_PER_ADDRESS": 2,
            "BELFRY_TRUSTED_PROXIES": "127.0.0.1",
            "BELFRY_GUEST_BURST": 4,
            "BELFRY_GUEST_RATE": 0.01,
        },
    )
    assert refusal(site, guest=True) == ("guests_off", 4500)
    room = new_room(site, visibility="open")

    def guest_at(address):
        socket = site.socket(headers={"X-Forwarded-For": address})
        socket.send("auth", {"guest": True})
        return socket, socket.next()["data"].get("code")

    first, second = site.connect_guest(), site.connect_guest()
    assert refusal(site, guest=True) == ("rate_limited", 4004)
    user = site.connect(site.new_user())  # takes the last of the users' places
    elsewhere, code = guest_at("192.0.2.1")
    assert (code, guest_at("192.0.2.2")[1]) == (None, "too_many_guests")
    counts = site.api.get("/connections").json()
    assert (counts["total_connections"], counts["guests"], counts["active_users"]) == (1, 3, 1)

    answers = [
        each.call("subscribe:room", {"room": room}) for each in (first, second, first, elsewhere, user)
    ]
    assert [each["data"].get("status") for each in answers] == [None, None, 429, None, None]
    assert (
        site.api.get(f"/rooms/{room}/presence").json()["results"][0]["user_id"] == user.connected["user_id"]
    )
    first.close()
    eventually(lambda: guest_at("192.0.2.2")[1] is None)


@pytest.mark.django_db
def test_guests_are_off_until_something_is_open(settings):
    rooms.define_room(room="post:1", visibility="public")
    assert (poll().status_code, poll().json()["error"]["code"]) == (401, "guests_off")

    kinds.define_kind(kind="match", visibility="open")
    assert poll(cursors={"post:1": 0, "match:1": 0}).json()["refused"] == ["post:1"]

    settings.BELFRY_MAX_GUESTS = 0
    assert poll(cursors={"match:1": 0}).status_code == 401


def test_a_guests_poll_writes_nothing_and_ignores_a_cookie(owner, settings):
    kinds.define_kind(kind="match", visibility="open", viewers=True)
    browser = Client(enforce_csrf_checks=True, REMOTE_ADDR="192.0.2.7")
    browser.force_login(owner, backend="accounts.logins.NameOrEmailBackend")
    body = {"guest": True, "cursors": {"match:1": 0, "user:owner": 0}, "acks": {"match:1": 1}}
    settings.BELFRY_GUEST_BURST, settings.BELFRY_GUEST_RATE = 1, 0.01

    with CaptureQueriesContext(connection) as queries:
        answer = browser.post("/api/v1/sync", body, "application/json").json()

    assert (answer["user_id"], answer["rooms"]) == (None, {"match:1": 0})
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert browser.post("/api/v1/sync", body, "application/json").status_code == 429
