import pytest

from notifications.engine import queue, release, retract
from notifications.models import Acknowledgement, Notification, Retraction
from notifications.tasks import drain
from tests.notifications.acting import POST, make_users

pytestmark = pytest.mark.usefixtures("owner", "member")


def test_it_removes_the_notification_from_the_list_the_count_and_the_replay(backend, reader):
    backend.send()
    ids = reader.ids()
    backend.retract()
    drain()
    assert (reader.items(), reader.count, reader.events()) == ([], 0, ["noop", "notifications:removed"])
    assert (
        reader.frames()[1]["data"].items() >= {"ids": ids, "unread_count": 0, "reason": "retracted"}.items()
    )
    assert not Retraction.objects.exists()


def test_it_is_on_record_for_those_who_never_had_it(backend, owner, outsider):
    send = backend.send(recipients=["owner", "outsider"])
    Acknowledgement.objects.create(user=outsider, seq=1)
    backend.retract()
    drain()
    Acknowledgement.objects.create(user=owner, seq=2)  # of the noop, and the removal
    assert backend.outcomes(send) == {"owner": ("skipped", "retracted"), "outsider": ("acknowledged", None)}


def test_type_and_actor_narrow_it(backend, reader, outsider):
    for fields in ({}, {"actor": "outsider"}, {"type": "comment"}, {"entity": {"type": "photo", "id": "42"}}):
        backend.send(**fields)
    backend.retract(type="like", actor="member")
    drain()
    assert reader.count == 3
    backend.retract()
    drain()
    assert reader.messages() == ["Member liked your photo"]


@pytest.mark.parametrize(
    ("name", "value"),
    [(name, value) for name in ("type", "actor", "recipients") for value in (None, "", [])]
    + [("type", "lik")],
)
def test_what_cannot_narrow_it_is_refused(backend, reader, name, value):
    backend.send()
    refusal = backend.call("post", "/notifications/retract", {"entity": POST, name: value}, 400)
    drain()
    assert (list(refusal["error"]["fields"]), reader.count) == ([name], 1)


def test_a_deleted_type_still_narrows_it(backend, reader):
    backend.call("put", "/types/poke", {"template": "Poke"}, 201)
    backend.send(type="poke")
    backend.send()
    backend.call("delete", "/types/poke", None, 204)
    backend.retract(type="poke")
    drain()
    assert reader.messages() == ["Member liked your post"]


@pytest.mark.parametrize("send_at", [None, "2031-06-17T00:00:00Z"])
def test_it_wins_over_a_send_that_is_still_waiting(backend, reader, clock, send_at):
    send_id = backend.accept(send_at=send_at)
    backend.retract()
    clock.shift(86400)
    drain()
    send = backend.status(send_id)
    assert (send["status"], send["reason"], reader.frames()) == ("cancelled", "retracted", [])
    assert backend.outcomes(send) == {"owner": ("skipped", "retracted")}


@pytest.mark.parametrize("first_processed", [False, True])
@pytest.mark.parametrize(
    "steps", [(queue.step, retract.retractions.take), (retract.retractions.take, queue.step)]
)
def test_like_unlike_like_ends_with_one_in_any_order(backend, reader, clock, first_processed, steps):
    backend.accept()
    if first_processed:
        drain()
    backend.retract(type="like", actor="member")
    backend.accept()
    for step in steps:
        step()
    assert (len(reader.items()), reader.count) == (1, 1)


def test_it_stops_a_fan_out_midway_and_clears_what_was_made(backend, settings):
    settings.BELFRY_CHUNK_SIZE = 3
    send_id = backend.accept(recipients=make_users(12))
    queue.step()
    queue.step()
    backend.retract()
    drain()
    assert (backend.status(send_id)["status"], Notification.objects.count()) == ("cancelled", 0)


def test_what_is_held_is_not_released_even_if_that_comes_first(backend, reader, clock):
    reader.prefer(paused_until="2031-06-16T13:00:00Z")
    send = backend.send()
    backend.retract(entity=POST | {"title": "As it was sent"})
    clock.shift(3600)
    release.releases.take()
    assert (reader.frames(), backend.outcomes(send)) == ([], {"owner": ("skipped", "retracted")})
