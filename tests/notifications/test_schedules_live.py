"""Schedules on real workers, and the clients."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.db import connection

from belfry_client import Belfry, BelfryError
from belfry_client.testing import FakeBelfry
from notifications.models import Notification, Send
from notifications.schedules import services, work
from notifications.tasks import drain
from tests.harness.machine import unique
from tests.notifications.acting import make_users


def test_a_running_site_sends_it_to_the_socket_of_those_whose_time_has_come(site):
    ada, bob = site.new_user("ada", timezone="Asia/Tokyo"), site.new_user("bob", timezone="UTC")
    sockets, key = [site.connect(person) for person in (ada, bob)], unique("soon")
    start = (datetime.now(ZoneInfo("Asia/Tokyo")) + timedelta(seconds=2)).replace(tzinfo=None)
    send = {"type": "system", "message": "It is time", "recipients": [ada.id, bob.id]}
    body = {"send": send, "start": start.isoformat(), "timezone": "recipient"}
    site.api.put(f"/schedules/{key}", json=body).raise_for_status()

    assert sockets[0].expect("notification")["data"]["message"] == "It is time"
    site.api.put(f"/users/{bob.id}", json={"timezone": "Australia/Sydney"}).raise_for_status()
    assert sockets[1].expect("notification")["data"]["message"] == "It is time"
    assert [send["total"] for send in site.api.get("/sends", params={"schedule": key}).json()["results"]] == [
        1,
        1,
    ]
    assert site.api.get(f"/schedules/{key}").json()["next"] == []


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
def test_several_workers_and_a_crash_send_each_occurrence_once(settings, monkeypatch):
    settings.BELFRY_CHUNK_SIZE = 2
    users, start = make_users(50), datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    for zone in ("UTC", "recipient"):
        send = {"type": "system", "message": zone, "recipients": users}
        services.define_schedule(zone, {"send": send, "start": start.isoformat()[:19], "timezone": zone})

    def crash(*arguments, send=work._send):
        send(*arguments)
        raise SystemExit

    def worker(number):
        try:
            return work.schedules.sweep()
        finally:
            connection.close()

    with time_machine.travel(start):
        with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
            patch.setattr(work, "_send", crash)
            work.schedules.sweep()
        assert not Send.objects.exists()
        with ThreadPoolExecutor(4) as pool:
            assert any(list(pool.map(worker, range(4))))
        drain()

    got = Notification.objects.values_list("content__message", "user_id")
    assert sorted(got) == [(zone, user_id) for zone in ("UTC", "recipient") for user_id in users]


@pytest.mark.once
@pytest.mark.parametrize("is_real", [True, False])
def test_the_client_and_its_fake_agree(request, is_real):
    site = request.getfixturevalue("site") if is_real else None
    with Belfry(site.url, site.key) if site else FakeBelfry() as belfry:
        key, send = unique("news"), {"type": "system", "message": "Hi", "everyone": True, "except_": ["7"]}
        fields = {"send": send, "start": "2099-01-05T09:00", "timezone": "UTC", "rule": "FREQ=WEEKLY"}

        stored = belfry.schedules.put(key, **fields)
        assert (stored.next[0], stored.send["except"]) == ("2099-01-05T09:00:00", ["7"])
        assert key in [schedule.key for schedule in belfry.schedules.list()]
        wrong = {"start": "2099-01-05T09:00Z", "timezone": "Mars", "rule": "FREQ=MINUTELY"}
        for name, value in [*wrong.items(), ("send", send | {"type": "unknown"})]:
            with pytest.raises(BelfryError) as raised:
                belfry.schedules.put(key, **fields | {name: value})
            assert [field.partition(".")[0] for field in raised.value.fields] == [name]
        belfry.schedules.delete(key)
        with pytest.raises(BelfryError, match="unknown_schedule"):
            belfry.schedules.get(key)

        with pytest.raises(BelfryError, match="types/z/template"):
            belfry.definitions.update(types={key: {"template": "Hi"}, "z": {}})
        assert belfry.definitions.update(types={key: {"template": "Hi"}}, dry_run=True).changes[0].key == key
        assert key not in belfry.definitions.get().types
        belfry.definitions.update(types={key: {"template": "Hi"}})
        assert belfry.definitions.get().types[key] == {"template": "Hi"}
        assert belfry.definitions.update(types={key: None}).changes[0].after is None
