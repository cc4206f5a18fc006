from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.services import block
from notifications.engine.rules import Candidate, Obstacle, decide
from notifications.models import Notification
from notifications.tasks import drain
from realtime.services import rooms
from tests.notifications.acting import POST

pytestmark = pytest.mark.usefixtures("owner", "member")


def reason(backend, **fields):
    return backend.outcomes(backend.send(**fields))["owner"][1]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"muted_types": ["like"]}, "muted_type"),
        ({"muted_types": ["comment"]}, None),
        ({"in_app_enabled": False}, "in_app_disabled"),
        ({"channels": {"like": {"in_app": False}}}, "channel_disabled"),
        ({"channels": {"like": {"in_app": False, "email": True}}}, "channel_disabled"),
    ],
)
def test_preferences_decide(backend, reader, changes, expected):
    reader.prefer(**changes)
    assert reason(backend) == expected
    assert len(reader.items()) == len(reader.frames()) == reader.count == (expected is None)


def test_a_block_works_one_way(backend, owner, member):
    block(blocker=owner, blocked=member)
    assert reason(backend) == "blocked"
    assert backend.send(actor="owner", recipients=["member"])["created"] == 1


def test_a_muted_entity_is_silent_until_its_time(backend, reader, clock):
    reader.call("post", "/mutes", {"entity": POST, "until": "2031-06-16T13:00:00Z"})
    assert reason(backend) == "muted_entity"
    assert reason(backend, entity={"type": "post", "id": "43"}) is None
    clock.shift(3600)
    assert reason(backend) is None
    assert reader.call("get", "/mutes")["results"] == []


def test_a_muted_room_covers_the_rooms_under_it(backend, reader):
    rooms.define_room(room="group:1", visibility="members")
    rooms.define_room(room="post:42", parent="group:1")
    rooms.change_members(room="group:1", add=["owner"])
    reader.call("post", "/mutes", {"room": "group:1"})
    assert reason(backend, room="group:1", entity=None) == "muted_room"
    assert reason(backend) == "muted_room"
    reader.call("delete", "/mutes/group:1", status=204)
    assert reason(backend) is None


def test_a_mute_keeps_its_entity_as_given(reader):
    entity = {"type": "Blog::Post", "id": "a:1"}
    assert reader.call("post", "/mutes", {"entity": entity})["entity"] == entity


def test_mutes_are_limited(reader, settings):
    settings.BELFRY_MAX_MUTES = 1
    for room, status in (("group:1", 200), ("group:1", 200), ("group:2", 409)):
        reader.call("post", "/mutes", {"room": room}, status)


def test_the_matrix_is_merged_and_null_restores_a_default(reader):
    reader.prefer(channels={"like": {"push": True}, "message": {"email": False}})
    shown = reader.prefer(channels={"like": {"email": True}, "message": {"email": None}}, show_presence=False)
    assert (
        shown["channels"]["like"]
        == shown["channels"]["message"]
        == {"in_app": True, "push": True, "email": True}
    )
    assert shown["show_presence"] is False
    assert reader.prefer(**shown) == shown == reader.call("get", "/preferences")


def test_transports_get_a_verdict_for_each_ask(reader, clock):
    until = timezone.now() + timedelta(hours=1)
    reader.prefer(paused_until=until.isoformat())
    candidates = [
        Candidate("owner", "message"),
        Candidate("owner", "like"),
        Candidate("member", "message"),
        Candidate("nobody", "message"),
    ]
    assert [each.on("push") for each in decide(candidates, now=timezone.now())] == [
        Obstacle("paused", until),
        Obstacle("channel_disabled"),
        Obstacle(),
        Obstacle("unknown_user"),
    ]


def test_a_duplicate_updates_and_alerts_nobody_again(backend, reader):
    backend.send()
    [first] = reader.items()
    reader.do("read", all=True)

    again = backend.send(data={"n": 2})

    assert (again["deduplicated"], again["created"]) == (1, 0)
    assert backend.outcomes(again) == {"owner": ("skipped", "duplicate")}
    [item] = reader.items()
    assert (item["id"], item["created_at"], item["data"]) == (first["id"], first["created_at"], {"n": 2})
    assert reader.events() == ["notification", "notifications:read", "notification:updated"]
    assert reader.count == 0


def test_duplicates_in_one_chunk_leave_the_last(backend, reader):
    for n in range(3):
        backend.accept(data={"n": n})
    drain()
    assert [each["data"] for each in reader.items()] == [{"n": 2}]
    assert reader.count == 1


def test_the_window_runs_from_the_first(backend, clock, settings):
    created = []
    for seconds in (0, 299, 2):
        clock.shift(seconds)
        created.append(backend.send()["created"])
    settings.BELFRY_DEDUPE_WINDOW = 0
    assert [*created, backend.send()["created"]] == [1, 0, 1, 1]


def test_what_differs_is_no_duplicate(backend, outsider):
    for fields in ({}, {"actor": "outsider"}, {"type": "comment"}, {"entity": {"type": "photo", "id": "42"}}):
        assert backend.send(**fields)["created"] == 1
    assert [backend.announce(message)["created"] for message in ("One", "Two", "One")] == [1, 1, 0]


def test_a_dedupe_key_replaces_the_usual_rule(backend, reader):
    backend.announce("Uploading", dedupe_key="upload")
    backend.announce("Uploaded", dedupe_key="upload")
    assert reader.messages() == ["Uploaded"]
    assert [backend.send(dedupe_key=key)["created"] for key in "ab"] == [1, 1]


def test_nothing_is_stored_for_someone_whom_no_channel_reaches(backend, reader):
    reader.prefer(in_app_enabled=False)
    backend.send(type="like")
    backend.send(type="mention")
    assert list(Notification.objects.values_list("type", "state")) == [("mention", "unlisted")]
