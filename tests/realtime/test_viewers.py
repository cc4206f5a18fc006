import time
from itertools import pairwise

import pytest

from accounts.services import upsert_users
from realtime.leases.shares import Share
from realtime.services import viewers
from tests.harness import Redis
from tests.realtime.stage import new_room


def sees(socket, count, *people):
    """Waits until the socket has been told this."""
    while True:
        data = socket.expect("room:viewers")["data"]
        if (data["count"], {each["id"] for each in data["users"]}) == (count, {each.id for each in people}):
            return data


def test_viewers_are_counted_once_across_tabs_and_servers(site):
    room = new_room(site, visibility="open", viewers=True)
    ada, bob, cy = (site.new_user(name) for name in ("ada", "bob", "cy"))
    here = site.connect(ada, {room: None})
    assert sees(here, 1, ada)["users"][0]["display_name"] == "Ada"

    tabs = [site.connect(bob, {room: None}, web=web) for web in (0, 1, 1)]
    guest, there = site.connect_guest({room: None}, web=1), site.connect(cy, web=1)
    there.call("subscribe:room", {"room": room})
    for socket in (here, there, *tabs):
        sees(socket, 4, ada, bob, cy)
    sees(guest, 4)
    polls = (
        ada.api.post("/sync", json={"cursors": {room: 0}}),
        site.client().post("/sync", json={"guest": True, "cursors": {room: 0}}),
    )
    told = [
        frame["data"] for each in polls for frame in each.json()["events"] if frame["event"] == "room:viewers"
    ]
    assert [(each["count"], len(each["users"])) for each in told] == [(4, 3), (4, 0)]

    tabs[0].close()
    tabs[1].abort()
    cy.api.patch("/preferences", json={"show_presence": False}).raise_for_status()
    sees(here, 4, ada, bob)
    tabs[2].call("unsubscribe:room", {"room": room})
    sees(here, 3, ada)
    assert all(frame["data"].get("users", []) == [] for frame in guest.frames)


def test_turning_viewers_on_tells_those_who_are_there_at_most_once_a_second(site):
    room, ada = new_room(site), site.new_user()
    socket = site.connect(ada, {room: None})
    crowd = [site.connect(site.new_user(), web=1) for _ in range(6)]
    marker = new_room(site, viewers=True)
    socket.call("subscribe:room", {"room": marker})
    assert sees(socket, 1, ada)["room"] == marker
    socket.call("unsubscribe:room", {"room": marker})

    site.api.put(f"/rooms/{room}", json={"visibility": "public", "viewers": True}).raise_for_status()
    started = time.monotonic()
    sees(socket, 1, ada)
    for each in crowd:
        each.call("subscribe:room", {"room": room})
    socket.expect("room:viewers", count=7)

    listings = [frame["data"] for frame in socket.frames if frame["event"] == "room:viewers"]
    frames = [listing["count"] for listing in listings if listing["room"] == room]
    assert len(frames) <= 3 + time.monotonic() - started
    assert all(before < after for before, after in pairwise(frames))


@pytest.mark.production
def test_viewers_are_right_after_redis_loses_its_data_and_after_a_server_is_killed(start_site):
    with Redis() as redis:
        site = start_site(web=2, workers=0, redis=redis, env={"BELFRY_LEASE_TIME": 2})
        room, (ada, bob, cy) = new_room(site, viewers=True), (site.new_user() for _ in range(3))
        here, _ = site.connect(ada, {room: None}), site.connect(bob, {room: None}, web=1)
        sees(here, 2, ada, bob)

        redis.kill()
        sees(here, 1, ada)
        redis.start()
        site.connect(cy, {room: None})
        sees(here, 3, ada, bob, cy)

        site.webs[1].kill()
        sees(here, 2, ada, cy)


@pytest.mark.django_db
def test_a_crowd_is_counted_in_full_and_listed_in_part(django_assert_num_queries):
    user_ids = [f"u{number}" for number in range(250)]
    upsert_users(users={each: {} for each in user_ids})

    with django_assert_num_queries(2):
        shares = [Share(user_ids[:200], 5), Share(user_ids[100:], 1)]
        [listing] = viewers.listings({"post:1": shares}, readers=user_ids)

    assert (listing.count, [each["id"] for each in listing.people]) == (256, user_ids[:100])


def test_a_block_hides_two_viewers_from_each_other_at_once(site):
    room, people = new_room(site, viewers=True), [site.new_user() for _ in range(3)]
    ada, bob, cy = people
    sockets = [site.connect(each, {room: None}, web=web) for each, web in zip(people, (0, 1, 1), strict=True)]
    for socket in sockets:
        sees(socket, 3, *people)

    ada.api.put(f"/blocks/{bob.id}").raise_for_status()

    sees(sockets[0], 3, ada, cy)
    sees(sockets[1], 3, bob, cy)
    ada.api.delete(f"/blocks/{bob.id}").raise_for_status()
    sees(sockets[1], 3, *people)
    site.connect(site.new_user(), {room: None})
    assert sockets[2].expect("room:viewers")["data"]["count"] == 4  # The block told Cy nothing.
