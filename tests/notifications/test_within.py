"""A notification with `within` lasts as long as its reader may see that room."""

from datetime import timedelta

import pytest
from django.utils import timezone

from notifications import services
from notifications.engine import release
from notifications.models import AccessLoss, Notification
from notifications.tasks import drain
from realtime.services import rooms
from tests.harness.exports import export_of
from tests.notifications.acting import Reader, make_users

pytestmark = pytest.mark.usefixtures("team")

LOSSES = {
    "removed": lambda: rooms.change_members(room="team:1", remove=["owner"]),
    "room deleted": lambda: rooms.delete_room(room="doc:1"),
    "root deleted": lambda: rooms.delete_room(room="team:1"),
    "moved": lambda: rooms.define_room(room="doc:1", parent="team:2"),
    "made its own root": lambda: rooms.define_room(room="doc:1", visibility="members"),
}


@pytest.fixture
def team(owner, member, outsider):
    for room in ("team:1", "team:2"):
        rooms.define_room(room=room, visibility="members")
    rooms.define_room(room="doc:1", parent="team:1")
    rooms.change_members(room="team:1", add=["owner", "member"])


def test_those_who_cannot_see_the_room_are_skipped(backend, reader):
    fields = {"recipients": ["owner", "outsider"], "within": "doc:1"}
    forecast = services.dry_run(type="like", **fields)["results"]
    assert [each["reason"] for each in forecast] == ["no_access", None]
    send = backend.send(**fields)
    assert backend.outcomes(send) == {"owner": ("stored", None), "outsider": ("skipped", "no_access")}
    assert [each["within"] for each in reader.items()] == ["doc:1"]


@pytest.mark.parametrize("room", ["doc:2", "user:owner"])
def test_the_room_must_be_defined(backend, room):
    refused = backend.call("post", "/notifications", {"type": "like", "everyone": True, "within": room}, 404)
    assert list(refused["error"]["fields"]) == ["within"]


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_losing_access_removes_it_and_tells_the_devices(backend, reader, lose):
    backend.send(within="doc:1")
    [private] = reader.ids()
    backend.send()
    lose()
    drain()
    assert (reader.count, Notification.objects.count()) == (1, 1)
    assert reader.events() == ["noop", "notification", "notifications:removed"]
    told = reader.frames()[-1]["data"]
    assert told.items() >= {"ids": [private], "reason": "no_access", "unread_count": 1}.items()


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_it_is_hidden_before_the_rows_are_gone(backend, reader, owner, settings, lose):
    for number in range(6):
        backend.send(within="doc:1", tenant="acme", dedupe_key=str(number))
    ids = reader.ids()
    settings.BELFRY_CHUNK_SIZE = 1
    lose()
    assert Notification.objects.exists()

    assert (reader.items(), reader.items(grouped=True), reader.count) == ([], [], 0)
    assert reader.page(tenant="acme")["unread_count"] == 0
    assert "notification" not in reader.events()
    assert export_of(owner)["notifications"] == []
    for each in ids:
        reader.call("get", f"/notifications/{each}", status=404)

    drain()
    assert (Notification.objects.count(), reader.count, services.miscounted()) == (0, 0, {})


def test_a_room_that_closes_takes_it_from_strangers_and_leaves_it_to_members(backend, settings, clock):
    rooms.define_room(room="team:1", visibility="public")
    backend.send(recipients=["owner", "outsider", *make_users(7)], within="doc:1")
    settings.BELFRY_CHUNK_SIZE = 2
    rooms.define_room(room="team:1", visibility="members")
    drain()
    assert [each.user_id for each in Notification.objects.all()] == ["owner"]
    assert services.miscounted() == {}


@pytest.mark.embedded
def test_the_record_of_a_loss_goes_when_its_work_is_done(backend, settings):
    for number in range(3):
        backend.send(within="doc:1", dedupe_key=str(number))
    settings.BELFRY_CHUNK_SIZE = 1
    LOSSES["removed"]()
    assert AccessLoss.objects.exists()
    drain()
    assert not AccessLoss.objects.exists()


def test_what_is_held_snoozed_or_scheduled_never_arrives(backend, reader, clock, settings):
    for key in "abc":
        backend.send(within="doc:1", dedupe_key=key)
    reader.do("snooze", ids=reader.ids(), until="2031-06-16T13:00:00Z")
    reader.prefer(paused_until="2031-06-16T13:00:00Z")
    held = backend.send(within="doc:1")
    scheduled = backend.accept(within="doc:1", send_at="2031-06-16T13:00:00Z", dedupe_key="later")
    seen = len(reader.frames())
    settings.BELFRY_CHUNK_SIZE = 1
    LOSSES["removed"]()
    clock.shift(3600)
    release.releases.take(limit=10)
    drain()
    assert set(reader.events(seen)) == {"notifications:removed"}
    assert not Notification.objects.exists()
    for send in (held, backend.status(scheduled)):
        assert backend.outcomes(send) == {"owner": ("skipped", "no_access")}


def test_duplicates_and_groups_do_not_span_rooms_or_tenants(backend, reader):
    for fields in ({}, {"within": "doc:1"}, {"within": "team:1"}, {"tenant": "a"}, {"tenant": "b"}):
        assert [backend.send(**fields)["deduplicated"] for _ in range(2)] == [0, 1]
        assert backend.send(type="comment", dedupe_key="same", **fields)["created"] == 1
    assert len(reader.items(grouped=True, type="like")) == 5


def test_erasing_the_actor_leaves_the_room_in_force(backend, outsider, owner):
    backend.send(within="doc:1", tenant="acme", title="Member's words")
    backend.call("delete", "/users/member", status=204)
    [kept] = Reader(owner).items()
    assert (kept["title"], kept["within"], kept["tenant"]) == (None, "doc:1", "acme")


def test_the_list_of_what_was_not_delivered_forgets_it_too(backend, owner, client, settings):
    services.update_preferences(user=owner, changes={"paused_until": timezone.now() + timedelta(hours=1)})
    for number in range(4):
        backend.announce(f"Quokka {number}", within="doc:1")
    client.force_login(owner)
    assert "Quokka" in client.get("/settings/undelivered/").text

    settings.BELFRY_CHUNK_SIZE = 1
    LOSSES["removed"]()

    assert Notification.objects.exists()
    assert "Quokka" not in client.get("/settings/undelivered/").text
    drain()
    assert "Quokka" not in client.get("/settings/undelivered/").text
