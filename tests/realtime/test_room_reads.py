from datetime import timedelta

from django.utils import timezone

from realtime.models import Event
from realtime.services import access, rooms


def test_events_are_paged_oldest_first_and_say_how_many_have_expired(key_client, owner, client_for):
    rooms.define_room(room="post:1", visibility="public")
    for number in range(1, 8):
        rooms.publish_event(room="post:1", event="said", data={"n": number})
    Event.objects.filter(seq__lte=3).update(created_at=timezone.now() - timedelta(days=8))

    first = key_client.get("/api/v1/rooms/post:1/events?after=1&limit=3").json()
    second = client_for(owner).get(first["next"]).json()

    assert ([each["data"]["n"] for each in first["results"]], first["missed"]) == ([4, 5, 6], 2)
    assert second["results"][0].items() >= {"event": "said", "room": "post:1", "seq": 7}.items()
    assert (second["next"], second["seq"], second["missed"]) == (None, 7, 0)
    beyond = key_client.get("/api/v1/rooms/post:1/events?after=99").json()
    assert beyond == {"results": [], "next": None, "seq": 7, "missed": 0}
    Event.objects.all().delete()
    assert key_client.get("/api/v1/rooms/post:1/events").json() == beyond | {"missed": 7}
    assert key_client.get("/api/v1/rooms/post:1/events?after=-1").status_code == 400


def test_a_key_reads_no_private_room_but_its_user_does(key_client, owner, client_for):
    chat = key_client.post("/api/v1/chats", {"members": [owner.id], "title": "T"}).json()["room"]
    rooms.publish_event(room="admin:ops", event="alarm", data={})

    for room in (f"user:{owner.id}", chat):
        assert key_client.get(f"/api/v1/rooms/{room}/events").status_code == 403
    own = client_for(owner).get(f"/api/v1/rooms/user:{owner.id}/events").json()
    assert [each["event"] for each in own["results"]] == ["chat:added"]
    assert key_client.get("/api/v1/rooms/admin:ops/events").json()["results"][0]["event"] == "alarm"


def test_a_users_memberships_are_listed_by_name(key_client, owner):
    for room in ("team:2", "team:1", "team:3"):
        rooms.define_room(room=room, visibility="members")
        rooms.change_members(room=room, add=[owner.id])
    rooms.delete_room(room="team:3")

    first = key_client.get(f"/api/v1/users/{owner.id}/rooms?limit=1").json()
    second = key_client.get(first["next"]).json()

    assert [each["name"] for each in first["results"] + second["results"]] == ["team:1", "team:2"]
    assert (second["next"], key_client.get("/api/v1/users/nobody/rooms").status_code) == (None, 404)


def test_only_a_room_that_asks_for_it_falls_back_to_its_parent(key_client, owner):
    rooms.define_room(room="project:1", visibility="members")
    rooms.change_members(room="project:1", add=[owner.id])
    rooms.define_room(room="task:1", parent="project:1")
    rooms.define_room(room="note:1", parent="task:1", audience="parent")
    assert access.audience_of("task:1").count() == access.audience_of("note:1").count() == 0
    answer = key_client.put("/api/v1/rooms/task:1", {"parent": "project:1", "audience": "parent"})
    assert answer.json()["audience"] == "parent"
    assert access.audience_of("note:1").count() == 1

    answer = key_client.put("/api/v1/rooms/task:1", {"parent": "project:1", "audience": "own"})

    assert answer.json()["audience"] == "own"
    assert access.audience_of("task:1").count() == access.audience_of("note:1").count() == 0
    rooms.change_members(room="task:1", add=[owner.id])
    assert access.audience_of("task:1").count() == 1
