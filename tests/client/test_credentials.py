"""Tokens that end, logins that are revoked, and a sixth device."""

import pytest

from tests.harness import eventually

from .rooms import new_room, publish

pytestmark = pytest.mark.node


def test_short_tokens_are_renewed_without_a_break_and_a_fixed_one_ends(start_site, device):
    site = start_site(workers=0, env={"BELFRY_ACCESS_TOKEN_LIFETIME": "6"})
    room = new_room(site)
    live = device(site, site.new_user(), cursors={room: 0})
    polling = device(site, site.new_user(), cursors={room: 0}, blocked=True, wait_for="polling")
    person = site.new_user()
    fixed = device(site, person, token=person.token)

    # This token was issued last, so by now the others have outlived their first.
    [error] = eventually(lambda: fixed.heard("auth:required"))
    last = publish(site, room)

    assert error["closeCode"] == 4001
    for each in (live, polling):
        each.expect_seqs(room, 1, last)
        assert len(each.heard("token")) > 1
    assert live.heard("state") == ["connecting", "connected"]
    assert polling.heard("state")[-1] == "polling"


@pytest.mark.parametrize("blocked", [False, True])
def test_a_bad_token_stops_the_client(site, device, blocked):
    ada = device(site, site.new_user(), token="not-a-token", blocked=blocked, wait_for="unauthorized")

    [error] = eventually(lambda: ada.heard("auth:required"))
    assert (error["status"], error.get("closeCode")) == (401, None if blocked else 4500)


def test_a_deactivated_user_is_stopped(any_site, device):
    person = any_site.new_user()
    live, polling = device(any_site, person), device(any_site, person, blocked=True, wait_for="polling")

    any_site.api.put(f"/users/{person.id}", json={"is_active": False}).raise_for_status()

    [error] = eventually(lambda: live.heard("auth:required"))
    assert error["closeCode"] == 4502
    polling.expect_state("unauthorized")


def test_a_replaced_device_polls_and_resumes_with_nothing_missed(any_site, device):
    person, room = any_site.new_user(), new_room(any_site)
    oldest = device(any_site, person, cursors={room: 0})
    for _ in range(5):
        any_site.connect(person)
    oldest.expect_state("polling")
    last = publish(any_site, room, 3)
    oldest.expect_seqs(room, 1, last)

    oldest.call("resume")

    oldest.expect_state("connected")
    oldest.expect_seqs(room, 1, publish(any_site, room))
    assert oldest.heard("state") == ["connecting", "connected", "polling", "connected"]
