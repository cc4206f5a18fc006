"""What needs a site of its own: webhooks, limits, the heartbeat and a restart."""

import json
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.harness import Site, before_marker, eventually
from tests.harness.commands import OPEN_SITE
from tests.harness.pusher_apps import SUCCEEDED, PusherApp
from tests.harness.waiting import TIMEOUT
from tests.transports.standins import HOST, HttpStandIn

SMALL = {
    "BELFRY_WEBHOOK_PRIVATE_NETWORKS": HOST,
    "BELFRY_WEBHOOK_BACKOFF": 0.1,
    "BELFRY_MAX_GUESTS": 4,
    "BELFRY_MAX_CONNECTIONS": 2,
    "BELFRY_OVERFLOW_CONNECTIONS": 1,
    "BELFRY_AUTH_TIMEOUT": 2,
    "BELFRY_PUSHER_MAX_CHANNELS": 3,
    "BELFRY_PUSHER_MAX_MEMBERS": 2,
}


class Receiver(HttpStandIn):
    """It checks each call with Pusher's own library."""

    def read(self, path, headers, body):
        assert headers["Content-Type"] == "application/json"
        call = self.app.backend.validate_webhook(
            headers["X-Pusher-Key"], headers["X-Pusher-Signature"], body.decode()
        )
        assert set(call) == {"time_ms", "events"}
        return call

    def expect(self, *events):
        """Waits for these events, and forgets them. Nothing else may have come."""

        def have_come():
            assert sorted(
                json.dumps(event, sort_keys=True) for call in self.received for event in call["events"]
            ) == sorted(json.dumps(event, sort_keys=True) for event in events)
            return True

        eventually(have_come)
        calls, self.received = self.received, []
        return calls


@pytest.fixture(scope="module")
def small_site():
    with Site(web=2, env=OPEN_SITE | SMALL) as site:
        yield site


@pytest.fixture
def receiver(small_site):
    receiver = Receiver()
    receiver.app = PusherApp(small_site, client_events=True, webhook_url=receiver.url)
    yield receiver
    small_site.api.delete(f"/pusher-apps/{receiver.app.id}")
    receiver.stop()
    assert receiver.faults == []


def test_webhooks_tell_each_change_once_and_pass_over_a_quick_return(receiver):
    app, channel = receiver.app, "presence-cache-a"

    def event(name, **fields):
        return {"name": name, "channel": channel, **fields}

    def join(user_id, web):
        socket = app.connect(web=web)
        socket.subscribe(channel, user_id)
        return socket

    ada, ben = join("ada", 0), join("ben", 1)
    added = [event("member_added", user_id=user_id) for user_id in ("ada", "ben")]
    receiver.expect(event("channel_occupied"), *added, event("cache_miss"), event("cache_miss"))
    app.backend.trigger(channel, "cached", {})
    ada.send("client-said", "Hällo", channel=channel)
    receiver.expect(event("client_event", event="client-said", data="Hällo", socket_id=ada.id, user_id="ada"))

    ada.abort()
    ada = join("ada", 1)
    left_at = time.time()
    ben.abort()
    [call] = receiver.expect(event("member_removed", user_id="ben"))
    assert call["time_ms"] / 1000 >= left_at + 3

    ada.close()
    receiver.expect(event("member_removed", user_id="ada"), event("channel_vacated"))


def test_a_retry_is_stamped_anew_and_the_webhook_is_none_of_belfrys_own(receiver, small_site):
    receiver.answer(500)

    receiver.app.connect().subscribe("news")

    first, second = receiver.expect(*[{"name": "channel_occupied", "channel": "news"}] * 2)
    assert second["time_ms"] > first["time_ms"]
    assert small_site.api.get("/webhooks").json()["results"] == []


def test_pusher_sockets_have_limits_and_leave_the_users_their_places(small_site):
    eventually(lambda: small_site.api.get("/connections").json()["guests"] == 0)
    app = PusherApp(small_site)
    ada, ben, cy, flooder = (app.connect() for _ in range(4))

    assert app.socket().expect_close() == 4100
    for user in (small_site.new_user(), small_site.new_user()):
        assert before_marker(small_site, small_site.connect(user)) == []

    ada.subscribe("presence-a", "ada")
    ben.subscribe("presence-a", "ben")
    cy.ask("presence-a", "cy")
    assert cy.expect_refusal("presence-a")["type"] == "LimitReached"
    cy.ask("presence-a", "ada", padding="x" * 4096)
    assert cy.expect_refusal("presence-a")["status"] == 413
    for channel in ("presence-a", "b", "c"):
        cy.subscribe(channel, "ada")
    cy.ask("d")
    assert cy.expect_refusal("d")["type"] == "LimitReached"

    with suppress(ConnectionClosed):
        for _ in range(1000):
            flooder.connection.send("nonsense")
    assert flooder.expect_close() == 4100


def test_a_signed_socket_takes_the_place_of_an_anonymous_one(small_site):
    eventually(lambda: small_site.api.get("/connections").json()["guests"] == 0)
    app = PusherApp(small_site)
    anonymous = [app.connect() for _ in range(4)]
    overtaken, forger = app.connect(), app.connect()
    assert overtaken.expect_close() == 4100
    forger.send("pusher:subscribe", {"channel": "private-a", "auth": anonymous[0].auth("private-a")})
    forger.expect_refusal("private-a")

    signed = []
    for channel in ("private-a", "presence-b", "private-c", None):
        signed.append(socket := app.connect())
        socket.subscribe(channel, "ada") if channel else socket.sign_in("ada")
        assert anonymous.pop().expect_close() == 4100
        assert not any(other.close_code for other in anonymous)

    assert (forger.expect_close(), app.socket().expect_close()) == (4100, 4100)
    for socket in signed:
        socket.expect_nothing_before_marker()


def test_a_slow_reader_is_told_to_come_back_in_pushers_words(any_site):
    app, data = PusherApp(any_site), "x" * 10_000
    with connect(app.url(), proxy=None, max_queue=1, ping_interval=None) as stalled:
        stalled.send(json.dumps({"event": "pusher:subscribe", "data": {"channel": "news"}}))
        eventually(lambda: app.backend.channel_info("news")["occupied"])
        for _ in range(60):
            app.call("/batch_events", {"batch": [{"channel": "news", "name": "n", "data": data}] * 100})
            if not app.backend.channel_info("news")["occupied"]:
                break
        names = set()
        with suppress(ConnectionClosed):
            while True:
                names.add(json.loads(stalled.recv(TIMEOUT))["event"])

    assert stalled.close_code == 4100
    assert names == {"pusher:connection_established", SUCCEEDED, "n", "pusher:error"}


@pytest.mark.once
@pytest.mark.parametrize("server", ["uvicorn", "daphne"])
def test_a_silent_socket_is_closed_any_frame_counts_as_life_and_a_restart_invites_back(start_site, server):
    site = start_site(server=server, workers=0, env={"BELFRY_PING_INTERVAL": 0.5, "BELFRY_DRAIN_TIME": 0.1})
    app = PusherApp(site)
    pinging, ponging, silent = app.connect(), app.connect(), app.connect()

    def only_the_silent_one_is_gone():
        pinging.connection.ping()
        ponging.connection.pong()
        return silent.close_code

    eventually(only_the_silent_one_is_gone)
    silent.expect("pusher:ping")
    assert silent.expect_close() == 4201

    site.webs[0].terminate()
    assert (pinging.expect_close(), ponging.expect_close()) == (4200, 4200)
