"""Servers that stop, and stores that go away."""

import os
import signal

import pytest

from tests.harness import Postgres, Redis, eventually
from tests.harness.sentinel import sentinel_cluster
from tests.realtime.stage import connections_of, new_room, publish, seqs


@pytest.mark.parametrize("server", ["uvicorn", "daphne"])
def test_sigterm_fails_readiness_spreads_the_closes_and_exits(start_site, server):
    site = start_site(server=server, workers=0, env={"BELFRY_DRAIN_TIME": 4})
    ada, room = site.new_user(), new_room(site)
    sockets = [site.connect(ada) for _ in range(4)]
    site.connect_stalled(site.new_user(), {room: None})

    os.kill(site.webs[0].pid, signal.SIGTERM)

    eventually(lambda: site.client().get(f"{site.url}/readyz").status_code == 503)
    assert site.socket().expect_close() == 4005
    eventually(lambda: any(socket.close_code for socket in sockets))
    assert not all(socket.close_code for socket in sockets)
    assert [socket.expect_close() for socket in sockets] == [4005] * 4
    assert site.webs[0].wait() == 0


def test_new_epoch_sends_clients_away_to_be_reset(start_site):
    site = start_site(workers=0)
    ada = site.new_user()
    socket = site.connect(ada)

    site.manage("new_epoch")

    assert socket.expect_close() == 4005
    assert site.connect(ada, {ada.room: 0}, epoch=socket.connected["epoch"]).next()["event"] == "room:reset"


def layer_works(site, socket, room):
    """Only the layer carries an ephemeral event."""
    publish(site, room, "probe", ephemeral=True)
    return any(frame["event"] == "probe" for frame in socket.drain())


@pytest.mark.production
@pytest.mark.parametrize(("fault", "cure"), [("kill", "start"), ("freeze", "thaw")])
def test_delivery_limits_and_revocation_go_on_without_redis(start_site, fault, cure):
    with Redis() as redis:
        limits = {"BELFRY_COMMAND_RATE": 2, "BELFRY_SUBSCRIBE_COST": 25}
        site = start_site(web=2, workers=0, redis=redis, env=limits)
        ada, bob, room = site.new_user("ada"), site.new_user("bob"), new_room(site)
        socket = site.connect(ada, {room: None}, web=1)

        getattr(redis, fault)()

        newcomer = site.connect(bob, {room: None}, web=1)
        publish(site, room)
        publish(site, ada.room)
        assert (seqs(socket.take(2)), seqs(newcomer.take(1))) == ([1, 1], [1])
        answers = [newcomer.call("unsubscribe:room", {"room": room})["event"] for _ in range(40)]
        assert (answers[0], "error" in answers) == ("ok", True)
        site.api.delete(f"/users/{bob.id}/tokens")
        assert newcomer.expect_close() == 4502
        assert site.api.get("/connections").json()["complete"] is False

        getattr(redis, cure)()

        eventually(lambda: layer_works(site, socket, room), interval=0.5)
        eventually(lambda: layer_works(site, socket, ada.room), interval=0.5)
        assert len(connections_of(site, ada)) == 1


@pytest.mark.production
@pytest.mark.parametrize(("fault", "cure"), [("stop", "start"), ("freeze", "thaw")])
def test_lost_database_is_503_and_sockets_wait_for_it(start_site, fault, cure):
    with Postgres() as postgres:
        site = start_site(workers=0, postgres=postgres, env={"BELFRY_DATABASE_TIMEOUT": 2})
        ada, room = site.new_user(), new_room(site)
        socket = site.connect(ada, {room: None})

        getattr(postgres, fault)()

        refused = site.api.post(f"/rooms/{room}/events", json={"event": "changed"})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
        assert site.client().get(f"{site.url}/readyz").status_code == 503
        assert site.client().get(f"{site.url}/healthz").status_code == 200
        newcomer = site.socket()
        newcomer.send("auth", {"token": ada.token})
        assert newcomer.expect_close() == 4005

        getattr(postgres, cure)()

        eventually(lambda: site.api.post(f"/rooms/{room}/events", json={"event": "changed"}).is_success)
        assert socket.next()["seq"] == 1
        site.stop()


@pytest.mark.production
def test_layer_leases_and_broker_follow_a_sentinel_failover(start_site):
    with sentinel_cluster() as cluster:
        # With no sweep and no periodic check, only the broker and the layer can bring a notification.
        env = {"REDIS_URL": cluster.url, "BELFRY_CHECK_INTERVAL": 3600, "BELFRY_SEND_SWEEP_INTERVAL": 3600}
        site = start_site(web=2, env=env)
        ada = site.new_user()
        socket = site.connect(ada, web=1)

        def notified(message):
            send = {"type": "system", "message": message, "recipients": [ada.id]}
            site.api.post("/notifications", json=send).raise_for_status()
            return socket.expect("notification", message=message, timeout=2)

        eventually(lambda: notified("before"))

        cluster.fail_over()

        eventually(lambda: layer_works(site, socket, ada.room), timeout=60, interval=0.5)
        eventually(lambda: notified("after"), timeout=60)
        assert len(connections_of(site, ada)) == 1
