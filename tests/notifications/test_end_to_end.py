"""Real servers, workers and sockets."""

import psutil
import pytest

from notifications import services
from notifications.models import Notification
from tests.harness import Redis, eventually, send_held_at

SMALL_CHUNKS = {"BELFRY_CHUNK_SIZE": 20}


def announce(site, message, **audience):
    response = site.api.post("/notifications", json={"type": "system", "message": message, **audience})
    assert response.status_code == 202
    return response.json()["id"]


def status(site, send_id):
    return site.api.get(f"/sends/{send_id}").json()


def add_users(site, count):
    users = [{"id": f"u{number}"} for number in range(count)]
    site.api.post("/users/bulk", json={"users": users}).raise_for_status()


def assert_each_has_one(site, send_id, count):
    eventually(lambda: status(site, send_id)["status"] == "done", 90)
    assert status(site, send_id)["created"] == count
    with site.orm():
        assert Notification.objects.count() == Notification.objects.values("user").distinct().count() == count
        assert services.miscounted() == {}


def test_every_tab_hears_reads_and_retractions(site):
    ada, bob, away = site.new_user("ada", locale="de"), site.new_user("bob"), site.new_user("away")
    tabs = [site.connect(ada, web=web) for web in (0, 1)]
    entity = {"type": "post", "id": ada.id}
    like = {"type": "like", "actor": bob.id, "entity": entity, "recipients": [ada.id, away.id]}

    send_id = site.api.post("/notifications", json=like).json()["id"]

    frames = [tab.expect("notification") for tab in tabs]
    [item] = ada.api.get("/notifications").json()["results"]
    assert item["message"] == "Bob mag deinen Beitrag"
    assert [frame["data"] for frame in frames] == [{**item, "unread_count": 1}] * 2
    assert [status(site, send_id)[name] for name in ("online", "offline")] == [1, 1]
    assert len(site.connect(away).expect("notifications:pending")["data"]["notifications"]) == 1

    tabs[0].call("ack", {"room": ada.room, "seq": frames[0]["seq"]})
    query = {"user": ada.id, "send": send_id, "state": "acknowledged"}
    eventually(lambda: site.api.get("/deliveries", params=query).json()["results"])
    ada.api.post("/notifications/read", json={"all": True})
    site.api.post("/notifications/retract", json={"entity": entity})
    for tab in tabs:
        assert tab.expect("notifications:read")["data"]["unread_count"] == 0
        assert tab.expect("notifications:removed")["data"]["ids"] == [item["id"]]


def test_the_broker_and_not_the_sweeper_carries_a_send(start_site):
    site = start_site(env={"BELFRY_SEND_SWEEP_INTERVAL": 3600})
    ada = site.new_user("ada")
    socket = site.connect(ada)
    for message in "abc":
        announce(site, message, recipients=[ada.id])
        assert socket.expect("notification")["data"]["message"] == message
    assert [worker.terminate() for worker in site.workers] == [0] * len(site.workers)


def test_a_kill_in_mid_fan_out_leaves_each_recipient_exactly_one(start_site):
    site = start_site(env=SMALL_CHUNKS)
    add_users(site, 100)
    victim = site.processes[-1]

    with send_held_at(site, "u75") as wait_until_held:
        send_id = announce(site, "Hello", everyone=True)
        wait_until_held()
        victim.kill()
    with site.orm():
        assert 0 < Notification.objects.count() < 100
    victim.start()

    assert_each_has_one(site, send_id, 100)


@pytest.mark.production
def test_a_frozen_worker_loses_its_claim(start_site):
    site = start_site(env={**SMALL_CHUNKS, "BELFRY_CHUNK_TIMEOUT": 2}, workers=2)
    site.workers[1].kill()
    add_users(site, 100)

    with send_held_at(site, "u75") as wait_until_held:
        send_id = announce(site, "Hello", everyone=True)
        wait_until_held()
        site.workers[0].freeze()
    assert 0 < status(site, send_id)["created"] < 100
    site.workers[1].start()

    assert_each_has_one(site, send_id, 100)


@pytest.mark.production
def test_delivery_goes_on_without_redis(start_site):
    with Redis() as redis:
        site = start_site(redis=redis)
        ada = site.new_user("ada")
        socket = site.connect(ada)
        redis.kill()
        announce(site, "Hello", recipients=[ada.id])
        assert socket.expect("notification")["data"]["message"] == "Hello"


@pytest.mark.production
def test_the_pool_grows_with_the_backlog_shrinks_after_it_and_replaces_the_dead(start_site):
    site = start_site(
        env={"BELFRY_OVERLOAD_WARN": 50, "BELFRY_CLAIM_SIZE": 1, "BELFRY_OVERLOAD_CLAIM_SIZE": 1}
    )
    [worker], ada = site.workers, site.new_user("ada")
    worker.kill()
    sends = [{"type": "system", "message": f"{number}", "recipients": [ada.id]} for number in range(300)]
    site.api.post("/notifications/batch", json={"sends": sends}).raise_for_status()
    worker.start()

    def children():
        return psutil.Process(worker.pid).children()

    eventually(lambda: "Growing to 4" in worker.log() and "sends are waiting" in worker.log())
    eventually(lambda: ada.api.get("/notifications/unread_count").json()["unread_count"] == 300, 90)
    eventually(lambda: len(children()) == 4)  # two for the inbox, one outbound, and the schedule
    (victim := children()[0]).kill()
    eventually(lambda: victim not in children() and len(children()) == 4)
