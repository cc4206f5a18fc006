from realtime import registry
from realtime.events import epoch, log
from realtime.models import Event
from realtime.services import rooms


def sync(client, **body):
    answer = client.post("/api/v1/sync", body)
    assert answer.status_code == 200, answer.content
    return answer.json()


def test_polling_pages_through_many_rooms_with_no_gap_and_no_repeat(client_for, member, settings):
    settings.BELFRY_SYNC_EVENTS = 4
    cursors = {"post:1": 0, "post:2": 0, f"user:{member.id}": 0}
    for room in cursors:
        if room.startswith("post"):
            rooms.define_room(room=room, visibility="public")
        for _ in range(3):
            rooms.publish_event(room=room, event="changed", data={})
    seen, pages = [], []

    while not pages or pages[-1]["has_more"]:
        pages.append(sync(client_for(member), cursors=cursors))
        for frame in pages[-1]["events"]:
            seen.append((frame["room"], frame["seq"]))
            cursors[frame["room"]] = frame["seq"]

    assert seen == [(room, seq) for room in cursors for seq in (1, 2, 3)]
    assert [len(page["events"]) for page in pages] == [4, 4, 1]
    assert pages[-1]["rooms"] == cursors


def test_polling_refuses_and_resets_as_a_socket_does(client_for, member):
    rooms.define_room(room="group:1", visibility="members")
    rooms.define_room(room="post:1", visibility="public")
    before = epoch.current()

    answer = sync(client_for(member), cursors={"group:1": 0, "post:1": 5})

    assert answer["refused"] == ["group:1"]
    assert [(frame["event"], frame["data"]) for frame in answer["events"]] == [
        ("room:reset", {"room": "post:1", "seq": 0})
    ]
    assert sync(client_for(member), cursors={"post:1": 0}, epoch=before)["events"] == []
    epoch.renew()
    assert sync(client_for(member), cursors={"post:1": 0}, epoch=before)["events"][0]["event"] == "room:reset"


def test_removed_content_replays_as_a_noop_with_its_number(client_for, member, monkeypatch):
    texts = {1: "kept"}
    monkeypatch.setitem(
        registry.renderers,
        "test",
        lambda events: [texts.get(each.data["id"]) and {"text": "kept"} for each in events],
    )
    room = f"user:{member.id}"
    log.lock([room])
    log.append([log.NewEvent(room, "said", {"id": number}, source="test") for number in (1, 2)])

    frames = sync(client_for(member), cursors={room: 0})["events"]

    assert [(frame["event"], frame["seq"], frame["data"]) for frame in frames] == [
        ("said", 1, {"text": "kept"}),
        ("noop", 2, {}),
    ]


def test_acks_are_clamped_to_the_head_and_kept_to_own_rooms(client_for, member, outsider, monkeypatch):
    heard = []
    monkeypatch.setattr(registry, "acknowledged", heard.extend)
    for person in (member, outsider):
        rooms.publish_event(room=f"user:{person.id}", event="changed", data={})

    sync(client_for(member), acks={f"user:{member.id}": 99, f"user:{outsider.id}": 1})

    assert heard == [(member.id, f"user:{member.id}", 1)]


def test_acks_from_before_a_restore_are_ignored(client_for, member, monkeypatch):
    heard, room, before = [], f"user:{member.id}", epoch.current()
    monkeypatch.setattr(registry, "acknowledged", heard.extend)
    now = epoch.renew()
    rooms.publish_event(room=room, event="changed", data={})

    sync(client_for(member), acks={room: 1}, epoch=before)
    assert heard == []

    sync(client_for(member), acks={room: 1}, epoch=now)
    assert heard == [(member.id, room, 1)]


def test_events_of_several_rooms_come_oldest_first(client_for, member):
    order = ["post:2", "post:1", "post:2", "post:1"]
    for room in order:
        rooms.define_room(room=room, visibility="public")
        rooms.publish_event(room=room, event="changed", data={})

    frames = sync(client_for(member), cursors={"post:1": 0, "post:2": 0})["events"]

    assert [frame["room"] for frame in frames] == order


def test_expired_room_is_reset_and_the_others_go_on(client_for, member):
    for room in ["post:1", "post:1", "post:2"]:
        rooms.define_room(room=room, visibility="public")
        rooms.publish_event(room=room, event="changed", data={})
    Event.objects.filter(room="post:1", seq=1).delete()

    answer = sync(client_for(member), cursors={"post:1": 0, "post:2": 0})

    assert [(frame["event"], frame["room"]) for frame in answer["events"]] == [
        ("room:reset", "post:1"),
        ("changed", "post:2"),
    ]
    assert answer["has_more"] is False
