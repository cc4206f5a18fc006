"""The client against real servers that restart, go silent or cannot be reached by socket."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.harness import eventually

from .rooms import new_room, publish

pytestmark = pytest.mark.node


def test_a_new_client_goes_on_from_saved_cursors(any_site, device):
    ada, room = any_site.new_user(), new_room(any_site)
    first = device(any_site, ada, cursors={room: None})
    first.expect_seqs(room, 1, publish(any_site, room, 2))
    first.call("close")
    last = publish(any_site, room, 3)

    device(any_site, ada, **first.call("position")).expect_seqs(room, 3, last)


def test_a_deploy_a_crash_and_a_silent_server_lose_and_repeat_nothing(start_site, device):
    site = start_site(workers=0, env={"BELFRY_PING_INTERVAL": "1", "BELFRY_PING_TIMEOUT": "2"})
    [web], room = site.webs, new_room(site)
    ada = device(site, site.new_user(), cursors={room: 0})

    for fail, recover in [(web.terminate, web.start), (web.kill, web.start), (web.freeze, web.thaw)]:
        publish(site, room, 3)
        fail()
        ada.expect_state("reconnecting")
        recover()
        ada.expect_seqs(room, 1, publish(site, room, 3))
        ada.expect_state("connected")
    assert ada.events("room:reset") == []


def test_polling_takes_over_and_hands_back_with_no_gap_and_no_repeat(any_site, device):
    room, done = new_room(any_site), Event()
    ada = device(any_site, any_site.new_user(), cursors={room: 0})

    def keep_publishing():
        while not done.wait(0.02):
            publish(any_site, room)

    with ThreadPoolExecutor() as pool:
        publishing = pool.submit(keep_publishing)
        try:
            for blocked, state in [(True, "polling"), (False, "connected")] * 2:
                ada.call("block", blocked)
                ada.expect_state(state)
                before = len(ada.seqs(room))
                eventually(lambda before=before: len(ada.seqs(room)) > before + 3)
        finally:
            done.set()
    publishing.result()
    ada.expect_seqs(room, 1, publish(any_site, room))


def test_without_a_socket_a_request_says_so_and_rest_works(site, device):
    ada = device(site, site.new_user(), blocked=True, wait_for="polling")

    assert ada.attempt("request", "ping")["error"]["code"] == "no_socket"
    assert ada.call("api", "POST", "/sync", {"cursors": {}})["events"] == []
    assert ada.attempt("api", "POST", "/sync", {"cursors": 7})["error"]["status"] == 400


def test_five_busy_devices_never_meet_a_rate_limit(site, device):
    ada = site.new_user()
    rooms = [new_room(site) for _ in range(30)]
    devices = [device(site, ada, timing={}) for _ in range(5)]

    for room in rooms:
        for each in devices:
            each.call("subscribe", room, room, 0)
            each.call("wake")
    for room in rooms:
        publish(site, room)

    for each in devices:
        for room in rooms:
            each.expect_seqs(room, 1, 1, source=room)
        assert each.heard("refusal") == []
        assert each.heard("replaced") == []
