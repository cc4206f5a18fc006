import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.services import upsert_user
from notifications import services
from notifications.models import Delivery, Notification, RecipientPage, Send
from notifications.tasks import drain
from realtime.models import Event, Room
from realtime.services import rooms
from tests.notifications.acting import POST, heard_by_transports, make_users

pytestmark = pytest.mark.usefixtures("owner", "member")


def test_a_send_is_stored_before_any_worker_runs_and_then_fills_the_inbox(backend, reader):
    entity = {**POST, "url": "/posts/42"}
    send_id = backend.accept(entity=entity, data={"n": 1})
    assert backend.status(send_id)["status"] == "queued"
    assert reader.items() == []

    drain()

    page = reader.page()
    [item] = page["results"]
    assert (page["unread_count"], page["seq"], page["next"]) == (1, 1, None)
    assert item["actor"] == {
        "id": "member",
        "username": "member",
        "display_name": "Member",
        "avatar_url": None,
    }
    assert (item["message"], item["entity"], item["url"]) == ("Member liked your post", entity, "/posts/42")
    assert (item["data"], item["read"], item["read_at"]) == ({"n": 1}, False, None)
    assert item["created_at"].endswith("Z")
    assert reader.frames() == [
        {"event": "notification", "room": "user:owner", "seq": 1, "data": {**item, "unread_count": 1}}
    ]


def test_totals_add_up_and_each_recipient_has_a_reason(backend, outsider):
    upsert_user(user_id="7", fields={})
    upsert_user(user_id="outsider", fields={"is_active": False})

    send = backend.send(recipients=["owner", "owner", 7, "7", "member", "nobody", "outsider"])

    assert (send["status"], send["total"], send["created"], send["offline"], send["skipped"]) == (
        "done",
        5,
        2,
        2,
        3,
    )
    assert backend.outcomes(send) == {
        "owner": ("stored", None),
        "7": ("stored", None),
        "member": ("skipped", "self"),
        "nobody": ("skipped", "unknown_user"),
        "outsider": ("skipped", "inactive"),
    }
    assert not Room.objects.filter(key="user:nobody").exists()


def test_an_empty_list_is_a_send_to_nobody(backend):
    send = backend.send(recipients=[])
    assert (send["status"], send["total"]) == ("done", 0)


@pytest.mark.parametrize("audience", ["recipients", "room", "everyone"])
def test_each_audience_is_reached_once_across_chunks(backend, settings, audience):
    settings.BELFRY_CHUNK_SIZE = 4
    ids = [*make_users(10), "owner", "member"]
    rooms.define_room(room="group:1", visibility="members")
    rooms.define_room(room="post:42", parent="group:1", audience="parent")
    rooms.change_members(room="group:1", add=ids)

    send = backend.announce(**{audience: {"recipients": ids, "room": "post:42", "everyone": True}[audience]})

    assert (send["status"], send["total"], send["created"]) == ("done", 12, 12)
    assert sorted(Notification.objects.values_list("user", flat=True)) == sorted(ids)
    assert not RecipientPage.objects.exists()


def test_a_room_deleted_before_its_turn_has_no_audience(backend):
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=["owner"])
    send_id = backend.accept(room="group:1")
    rooms.delete_room(room="group:1")
    drain()
    assert (backend.status(send_id)["status"], backend.status(send_id)["total"]) == ("done", 0)


def test_sending_to_2_people_and_to_200_takes_the_same_queries(backend):
    def queries(ids):
        for each in ids[::2]:
            user, _ = upsert_user(user_id=each, fields={})
            services.update_preferences(user=user, changes={"sound": True})
            services.mute(user=user, room="group:9")
        with CaptureQueriesContext(connection) as captured:
            services.notify(type="mention", actor="member", entity=POST | {"id": ids[0]}, recipients=ids)
            drain()
        return len(captured)

    assert queries(make_users(2, "few")) == queries(make_users(200, "many"))
    assert Notification.objects.count() == 202


def test_a_batch_keeps_its_order(backend, reader):
    sends = [{"type": "system", "message": f"{n}", "recipients": ["owner"]} for n in range(30)]
    ids = backend.call("post", "/notifications/batch", {"sends": sends}, 202)["ids"]
    drain()
    assert [Send.objects.get(id=each).content.message for each in ids] == [f"{n}" for n in range(30)]
    assert reader.messages(limit=7) == [f"{n}" for n in reversed(range(30))]
    assert [(f["data"]["message"], f["data"]["unread_count"]) for f in reader.frames()] == [
        (f"{n}", n + 1) for n in range(30)
    ]


def test_a_batch_is_all_or_nothing(backend, settings):
    good = {"type": "system", "message": "Hello", "recipients": ["owner"]}
    for bad, field in (
        ({"type": "nope"}, "type"),
        ({"entity": {"type": "post"}}, "entity.id"),
        ({"dry_run": True}, "dry_run"),
    ):
        refusal = backend.call("post", "/notifications/batch", {"sends": [good, good | bad]}, 400)
        assert list(refusal["error"]["fields"]) == [f"sends.1.{field}"]
    settings.BELFRY_MAX_BATCH_SENDS = 2
    for sends in ([good] * 3, good, None, [7]):
        assert (
            "sends" in backend.call("post", "/notifications/batch", {"sends": sends}, 400)["error"]["message"]
        )
    assert not Send.objects.exists()


def test_an_idempotency_key_gives_the_first_answer_again(backend):
    send = {"type": "system", "message": "Hello", "recipients": ["owner"]}
    key = {"headers": {"Idempotency-Key": "k"}}
    backend.call("post", "/notifications", send | {"dry_run": True}, 200, **key)
    first = backend.call("post", "/notifications", send, 202, **key)
    assert backend.call("post", "/notifications", send, 202, **key) == first
    backend.call("post", "/notifications", send | {"message": "Other"}, 409, **key)
    assert Send.objects.count() == 1


def test_a_send_rolls_back_with_the_callers_transaction():
    with transaction.atomic():
        services.notify(type="system", message="Hello", recipients=["owner"])
        transaction.set_rollback(True)
    assert not Send.objects.exists()


def test_a_dry_run_foretells_the_send_and_stores_nothing(backend, reader, outsider, settings):
    reader.prefer(paused_until="2999-01-01T00:00:00Z")
    send = {"type": "mention", "actor": "member", "recipients": ["owner", "member", "outsider", "nobody"]}

    forecast = backend.call("post", "/notifications", send | {"dry_run": True})

    assert not any(model.objects.exists() for model in (Send, Notification, Delivery, Event))
    settings.BELFRY_DRY_RUN_RESULTS = 1
    cut = backend.call("post", "/notifications", {"type": "like", "everyone": True, "dry_run": True})
    assert (len(cut["results"]), cut["total"], cut["truncated"]) == (1, 3, True)
    real = backend.send(**send, entity=None)
    assert {
        each["user"]: (each["state"], each["reason"]) for each in forecast["results"]
    } == backend.outcomes(real)
    assert [forecast[name] for name in ("total", "created", "held", "skipped")] == [4, 1, 1, 2]


def test_transports_hear_of_each_alert_once_with_its_channels(backend, reader, outsider, monkeypatch):
    heard = heard_by_transports(monkeypatch)
    reader.prefer(in_app_enabled=False)
    for _ in range(2):
        backend.send(type="mention", recipients=["owner", "outsider", "member"])
    assert {(each.user_id, each.channels, each.seq) for each in heard} == {
        ("owner", frozenset({"push", "email"}), 0),
        ("outsider", frozenset({"in_app", "push", "email"}), 1),
    }
    assert len(heard) == 2
