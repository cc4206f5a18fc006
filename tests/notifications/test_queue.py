import logging

import pytest
from django.db import OperationalError

from core.http import request_id
from notifications import tasks
from notifications.engine import overload, queue
from notifications.models import Notification, Send
from notifications.tasks import drain
from notifications.transports import follow_ups
from tests.notifications.acting import make_users

pytestmark = pytest.mark.usefixtures("owner", "member")


def post(number):
    return {"type": "post", "id": str(number)}


@pytest.fixture
def faults(monkeypatch):
    """Maps a type to the error with which its chunks fail, after their rows have been written."""
    errors = {}

    def fail(created, online):
        for new in created:
            if new.type.key in errors:
                raise errors[new.type.key]

    monkeypatch.setattr(follow_ups, "on_created", fail)
    return errors


def test_a_backlog_drains_in_priority_order(backend, reader):
    kinds = [
        "like",
        "group_join",
        "group_post",
        "comment",
        "follow",
        "group_invite",
        "mention",
        "reply",
        "system",
    ]
    for kind in kinds:
        backend.accept(type=kind, message=kind)
    drain()
    assert reader.messages()[::-1] == ["system", *kinds[6:8], *kinds[3:6], *kinds[:3]]


def test_a_mention_overtakes_even_a_system_broadcast(backend, settings):
    settings.BELFRY_CHUNK_SIZE = 2
    make_users(10)
    broadcast = backend.accept(type="system", message="Hello", actor=None, everyone=True)
    queue.step()
    mention = backend.accept(type="mention")
    queue.step()
    assert backend.status(mention)["status"] == "done"
    assert [backend.status(broadcast)[name] for name in ("status", "created", "total")] == ["running", 2, 12]


def test_low_priority_is_not_starved(backend, settings):
    settings.BELFRY_CLAIM_SIZE = 1
    like = backend.accept()
    for number in range(20):
        backend.accept(type="mention", entity=post(number))
    tasks.sends.run()
    assert backend.status(like)["status"] == "done"
    assert overload.backlog() > 0


def test_a_scheduled_send_waits_and_is_no_backlog(backend, reader, clock):
    send = backend.send(send_at="2031-06-16T15:00:00+02:00")
    assert (send["status"], overload.backlog()) == ("queued", 0)
    clock.shift(3600)
    drain()
    assert reader.count == 1


def test_a_send_is_cancelled_midway(backend, settings):
    settings.BELFRY_CHUNK_SIZE = 2
    send_id = backend.accept(recipients=make_users(7))
    queue.step()
    for _ in range(2):
        assert backend.call("post", f"/sends/{send_id}/cancel")["status"] == "cancelled"
    drain()
    assert (backend.status(send_id)["created"], Notification.objects.count()) == (2, 2)
    backend.call("post", f"/sends/{backend.announce()['id']}/cancel", status=409)


def test_a_bad_send_backs_off_fails_alone_and_is_replayed(backend, reader, faults, clock):
    faults["follow"] = RuntimeError("private words")
    good = [backend.accept(type="comment", entity=post(number)) for number in range(3)]
    bad = backend.accept(type="follow")
    good.append(backend.accept(type="comment"))

    attempts = []
    for seconds in (0, 0.75, 0.25, 1.75, 0.25, 60):
        clock.shift(seconds)
        drain()
        attempts.append(backend.status(bad)["attempts"])

    assert attempts == [1, 1, 2, 2, 3, 3]
    assert {backend.status(each)["status"] for each in good} == {"done"}
    [failed] = backend.call("get", "/sends", {"status": "failed"})["results"]
    assert (failed["id"], failed["reason"], failed["failed"], failed["total"]) == (bad, "RuntimeError", 1, 1)
    assert (backend.outcomes(failed), reader.count) == ({"owner": ("failed", "error")}, 4)

    faults.clear()
    backend.call("post", f"/sends/{bad}/replay", status=202)
    drain()

    assert [backend.status(bad)[name] for name in ("status", "created", "failed")] == ["done", 1, 0]
    assert (backend.outcomes(failed), reader.count) == ({"owner": ("stored", None)}, 5)
    backend.call("post", f"/sends/{bad}/replay", status=409)


@pytest.mark.parametrize("listed", [True, False])
def test_a_replay_goes_on_where_the_fan_out_failed(backend, faults, settings, listed):
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_SEND_ATTEMPTS = 3, 1
    ids = [*make_users(6), "owner", "member"]
    send_id = backend.accept(actor=None, **({"recipients": ids} if listed else {"everyone": True}))
    queue.step()
    faults["like"] = RuntimeError()
    drain()
    assert [backend.status(send_id)[name] for name in ("created", "failed", "total")] == [3, 5, 8]
    faults.clear()
    backend.call("post", f"/sends/{send_id}/replay", status=202)
    drain()
    assert sorted(Notification.objects.values_list("user", flat=True)) == sorted(ids)


def test_a_failed_send_that_was_retracted_cannot_come_back(backend, faults, settings):
    settings.BELFRY_SEND_ATTEMPTS, faults["like"] = 1, RuntimeError()
    send = backend.send()
    backend.retract()
    backend.call("post", f"/sends/{send['id']}/replay", status=409)


def test_an_outage_costs_no_attempt(backend, faults):
    faults["like"] = OperationalError("the connection is lost")
    send_id = backend.accept()
    with pytest.raises(OperationalError):
        drain()
    assert (backend.status(send_id)["attempts"], Notification.objects.count()) == (0, 0)


def test_the_sweeper_does_overdue_work_itself(backend, reader, clock):
    backend.accept()
    tasks.sends.sweep()
    assert reader.count == 0
    clock.shift(2)
    tasks.sends.sweep()
    assert reader.count == 1


def test_a_send_is_logged_under_its_request(backend, django_capture_on_commit_callbacks, monkeypatch):
    logged = []
    monkeypatch.setattr(queue.logger, "info", lambda *_, extra: logged.append((request_id.current(), extra)))
    send = Send.objects.get(id=backend.accept())
    with django_capture_on_commit_callbacks(execute=True):
        queue.step()
    assert send.request_id
    assert logged == [(send.request_id, {"send_id": str(send.id)})]


def test_overload_counts_only_what_is_as_urgent_drops_nothing_and_clears(backend, reader, settings, caplog):
    settings.BELFRY_OVERLOAD_WARN, settings.BELFRY_OVERLOAD_SHED, settings.BELFRY_OVERLOAD_CRITICAL = 2, 4, 6
    numbers, watch = iter(range(100)), tasks.OverloadWatch()

    def send(kind):
        return {"type": kind, "message": "Hi", "entity": post(next(numbers)), "recipients": ["owner"]}

    def statuses(*kinds):
        return [backend.client.post("/api/v1/notifications", send(kind)).status_code for kind in kinds]

    assert statuses(*["like"] * 5, "comment", "comment") == [202] * 4 + [429] + [202] * 2
    refusal = backend.client.post("/api/v1/notifications/batch", {"sends": [send("system"), send("like")]})
    assert (refusal.json()["error"]["code"], refusal["Retry-After"]) == ("overloaded", "5")
    assert statuses(*["mention", "reply"] * 4, "comment", "system") == [202] * 6 + [429] * 3 + [202]
    with caplog.at_level(logging.WARNING):
        watch()
    assert "13 sends are waiting" in caplog.text
    drain()
    assert (reader.count, statuses("like")) == (13, [202])


def test_workers_take_larger_batches_under_overload(backend, settings):
    settings.BELFRY_CLAIM_SIZE, settings.BELFRY_OVERLOAD_CLAIM_SIZE = 1, 50
    left = []
    for number in range(30):
        backend.accept(entity=post(number))
    for settings.BELFRY_OVERLOAD_WARN in (100, 5):
        tasks.sends.run()
        left.append(overload.backlog())
    assert left == [20, 0]
