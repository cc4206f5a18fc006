"""Whom a send to a room or to everyone reaches, and for how long they keep it."""

import pytest
from django.core.management import call_command

from notifications import services
from notifications.models import Send
from notifications.tasks import drain
from realtime.services import kinds, rooms

HELLO = {"type": "system", "message": "Hello"}


@pytest.fixture(autouse=True)
def _places(owner, member):
    kinds.define_kind(kind="post", visibility="public")
    rooms.define_room(room="lobby:1", visibility="open")
    rooms.define_room(room="topic:1", parent="post:1")
    rooms.define_room(room="team:1", visibility="members")
    rooms.define_room(room="task:1", parent="team:1")
    rooms.change_members(room="team:1", add=["owner", "member"])


@pytest.mark.parametrize(
    ("fields", "within"),
    [
        ({"room": "team:1"}, "team:1"),
        ({"room": "task:1"}, "task:1"),
        ({"room": "team:1", "within": "lobby:1"}, "lobby:1"),
        ({"room": "team:1", "outlives_access": True}, None),
        ({"room": "lobby:1"}, None),
        ({"room": "post:2"}, None),
        ({"room": "topic:1"}, None),
    ],
)
def test_a_send_to_a_room_that_is_not_public_is_within_it(backend, fields, within):
    send = HELLO | fields
    backend.call("post", "/notifications", send, 202)
    backend.call("post", "/notifications/batch", {"sends": [send]}, 202)
    services.notify(**send)
    assert [each["within"] for each in backend.call("get", "/sends")["results"]] == [within] * 3


@pytest.mark.parametrize(("options", "within"), [([], "team:1"), (["--outlives-access"], None)])
def test_so_is_the_commands(options, within):
    call_command("send_notification", "--room", "team:1", "--message", "Hello", *options)
    assert Send.objects.get().content.within == within


def test_a_dry_run_finds_the_duplicates_of_such_a_send(backend):
    backend.announce(room="team:1")
    assert services.dry_run(**HELLO, room="team:1")["deduplicated"] == 2


def test_what_was_held_for_a_removed_member_never_arrives(backend, reader, clock):
    reader.prefer(quiet_hours_start="11:00", quiet_hours_end="13:00")
    backend.announce("Plans", room="team:1")
    backend.announce("Farewell", room="team:1", outlives_access=True)
    rooms.change_members(room="team:1", remove=["owner"])
    clock.shift(3600)
    drain()
    assert reader.messages() == ["Farewell"]


@pytest.mark.parametrize(("audience", "total"), [(None, 0), ("own", 0), ("parent", 2)])
def test_a_room_that_its_last_watcher_has_left_reaches_its_parent_only_if_asked(backend, audience, total):
    backend.call("put", "/rooms/task:1", {"parent": "team:1", "audience": audience})
    rooms.change_members(room="task:1", add=["owner"])
    assert backend.announce("First", room="task:1")["total"] == 1
    rooms.change_members(room="task:1", remove=["owner"])
    assert backend.announce("Second", room="task:1")["total"] == total


def test_everyone_cannot_be_narrowed_by_a_tenant(backend):
    send = HELLO | {"everyone": True, "tenant": "acme"}
    for path, body in (
        ("/notifications", send),
        ("/notifications", send | {"dry_run": True}),
        ("/notifications/batch", {"sends": [send]}),
        ("/types/system/preview", send),
    ):
        assert "`room`" in backend.call("post", path, body, 400)["error"]["message"]
    assert not Send.objects.exists()
