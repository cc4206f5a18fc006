"""Lists that read only their own page, however many other rows there are."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notifications import services
from notifications.models import Content, Delivery, Notification, Send
from notifications.tasks import drain
from tests.harness.plans import fresh_statistics

pytestmark = pytest.mark.usefixtures("owner", "member")


@pytest.fixture
def _history(owner):
    """Hundreds of sends and deliveries went as usual."""
    with fresh_statistics(Content, Send, Notification, Delivery):
        services.notify_many(
            [{"type": "system", "message": f"{n}", "recipients": [owner.id]} for n in range(500)]
        )
        drain()
        Delivery.objects.bulk_create(
            Delivery(user_id="member", type="system", channel="in_app", state="sent") for _ in range(500)
        )


def plan_of(backend, path, **filters):
    with CaptureQueriesContext(connection) as captured:
        backend.call("get", path, filters)
    [query] = [query["sql"] for query in captured if re.search(r"ORDER BY .* DESC", query["sql"])]
    with connection.cursor() as cursor:
        cursor.execute(f"{connection.ops.explain_prefix} {query}")
        return str(cursor.fetchall())


@pytest.mark.usefixtures("_history")
@pytest.mark.parametrize(
    ("filters", "index"),
    [
        ({"state": "failed"}, "delivery_by_state"),
        ({"state": "held"}, "delivery_by_state"),
        ({"reason": "blocked"}, "delivery_by_reason"),
        ({"channel": "sms"}, "delivery_by_channel"),
    ],
)
def test_unusual_deliveries_are_listed_from_an_index_without_reading_notifications(backend, filters, index):
    plan = plan_of(backend, "/deliveries", **filters)

    assert index in plan
    assert "notifications_notification" not in plan


@pytest.mark.usefixtures("_history")
def test_sends_are_listed_by_status_from_an_index(backend):
    assert "send_by_status" in plan_of(backend, "/sends", status="cancelled")


def test_each_filter_of_deliveries_gives_its_part_of_the_whole_list(backend, reader):
    backend.send(type="mention", recipients=["owner", "member", "nobody"])
    reader.prefer(paused_until="2099-01-01T00:00:00Z")
    backend.send()
    everything = backend.call("get", "/deliveries")["results"]
    assert {row["state"] for row in everything} == {"stored", "skipped", "held"}

    for row in everything:
        for names in (["state"], ["channel"], ["reason"], ["state", "channel"], ["user", "state"]):
            filters = {name: row[name] for name in names if row[name]}
            expected = [other for other in everything if filters.items() <= other.items()]
            assert backend.call("get", "/deliveries", filters)["results"] == expected


@pytest.mark.parametrize("filters", [{}, {"grouped": "true"}, {"since": "2000-01-01T00:00:00Z"}])
def test_the_read_and_the_unread_are_one_list_across_its_pages(backend, reader, owner, filters):
    for number in range(7):
        backend.announce(f"{number}")
    services.mark_read(user=owner, ids=reader.ids()[1::3])

    assert [item["message"] for item in reader.items(limit=2, **filters)] == [*"6543210"]
