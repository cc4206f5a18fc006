from concurrent.futures import ThreadPoolExecutor

import pytest

from realtime.models import Event, Room
from realtime.services import access, rooms
from tests.realtime.stage import new_room, publish


@pytest.fixture
def define(key_client):
    return lambda room, **body: key_client.put(f"/api/v1/rooms/{room}", body)


def test_room_follows_its_parent_also_after_a_move(define, key_client, member, outsider):
    assert define("group:1", visibility="members").status_code == 201
    key_client.post("/api/v1/rooms/group:1/members", {"add": [member.id]})
    define("post:1", visibility="public")
    define("thread:a:b", parent="post:1", audience="parent")
    people = [member.id, outsider.id]
    assert access.who_may_see("thread:a:b", people) == set(people)

    assert define("post:1", parent="group:1", audience="parent").status_code == 200

    assert access.who_may_see("thread:a:b", people) == {member.id}
    assert list(access.audience_of("thread:a:b").values_list("user", flat=True)) == [member.id]


def test_parent_cycles_and_endless_chains_are_refused(define, settings):
    settings.BELFRY_MAX_ROOM_DEPTH = 2
    define("a:1", visibility="public")
    define("b:1", parent="a:1")
    define("c:1", parent="b:1")

    assert define("a:1", parent="c:1").json()["error"]["code"] == "parent_cycle"
    assert define("e:1", parent="e:1").json()["error"]["code"] == "parent_cycle"
    assert "parent" in define("d:1", parent="c:1").json()["error"]["fields"]
    assert define("d:1", parent="x:1").status_code == 404
    assert Room.objects.count() == 3


def test_two_calls_at_once_cannot_close_a_cycle(site):
    for _ in range(5):
        one, other = new_room(site), new_room(site)
        with ThreadPoolExecutor(2) as pool:
            moves = [
                pool.submit(site.api.put, f"/rooms/{a}", json={"parent": b})
                for a, b in ((one, other), (other, one))
            ]
        assert sorted(move.result().status_code for move in moves) == [200, 400]


def test_concurrent_events_get_each_number_once(site):
    room = new_room(site)

    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(lambda _: publish(site, room), range(40)))

    assert sorted(numbers) == list(range(1, 41))


@pytest.mark.parametrize(
    "room", ["user:7", "chat:1", "admin:ops", "Post:1", "post", "post:", "1a:b", f"a:{'x' * 129}"]
)
def test_reserved_and_malformed_names_are_refused(define, key_client, room):
    define("post:1", visibility="public")

    assert define(room, visibility="public").status_code == 400
    assert define("post:1", parent=room).status_code == 400
    assert key_client.post(f"/api/v1/rooms/{room}/members", {"add": []}).status_code == 400


@pytest.mark.parametrize("body", [{}, {"visibility": "secret"}, {"visibility": "public", "parent": "post:1"}])
def test_room_needs_a_visibility_or_a_parent(define, body):
    assert "visibility" in define("post:2", **body).json()["error"]["fields"]


def test_member_changes_say_what_they_did(define, key_client, owner, member):
    define("group:1", visibility="members")
    rooms.change_members(room="group:1", add=[owner.id])

    answer = key_client.post(
        "/api/v1/rooms/group:1/members", {"add": [member.id, member.id, 404], "remove": [owner.id]}
    )

    assert answer.json() == {"added": [member.id], "removed": [owner.id], "unknown": ["404"]}
    assert key_client.get("/api/v1/rooms/group:1").json()["member_count"] == 1
    assert [each["id"] for each in key_client.get("/api/v1/rooms/group:1/members").json()["results"]] == [
        member.id
    ]


@pytest.mark.parametrize(
    "event", ["ok", "noop", "connected", "notification", "message:edited", "room:reset", "typing"]
)
def test_protocols_own_event_names_are_refused(define, key_client, event):
    define("post:1", visibility="public")

    assert (
        key_client.post("/api/v1/rooms/post:1/events", {"event": event}).json()["error"]["code"]
        == "reserved_event"
    )
    assert not Event.objects.exists()


@pytest.mark.parametrize("room", ["post:404", "user:nobody", "nonsense"])
def test_undefined_room_takes_no_events(key_client, room):
    assert key_client.post(f"/api/v1/rooms/{room}/events", {"event": "changed"}).status_code == 404
