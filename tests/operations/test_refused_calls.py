import pytest
from django.utils import timezone

from operations import refused_calls
from operations.models import RefusedCall
from tests.harness import eventually
from tests.operations.admin_pages import url

SECRET = "the spare key"


@pytest.fixture(autouse=True)
def nothing_waiting(monkeypatch):
    monkeypatch.setattr(refused_calls, "_waiting", {})


def test_a_refusal_is_listed_without_anything_that_was_sent(staff, key_client, client_for, owner):
    for _ in range(2):
        answer = key_client.post("/api/v1/notifications", {"type": "system", "message": SECRET, SECRET: 1})
    key_client.post("/api/v1/notifications", {"type": "follow", "room": "spare:key"})
    client_for(owner).get("/api/v1/chats/spare-key")
    key_client.get("/api/v1/types")
    staff().get("/spare-page/")

    refused_calls.store()

    rows = list(RefusedCall.objects.order_by("last_at").values())
    assert [(row["status"], row["field_names"], row["count"]) for row in rows] == [
        (400, "*", 2),
        (404, "room", 1),
        (404, "", 1),
    ]
    assert (rows[0]["route"], rows[0]["request_id"]) == ("/api/v1/notifications", answer["X-Request-ID"])
    assert "spare" not in str(rows)
    assert "owner" not in str(rows)
    assert "the key tests" in staff().get(url(RefusedCall)).text
    assert staff().get(url(RefusedCall, "change", rows[0]["digest"])).status_code == 200


def test_no_call_makes_a_query_for_the_log(db, client, django_assert_num_queries):
    with django_assert_num_queries(0):
        refused_calls.store()
        assert client.get("/api/v1/me").status_code == 401
    assert len(refused_calls._waiting) == 1


def test_the_log_is_bounded_in_memory_and_in_the_database(db, monkeypatch):
    monkeypatch.setattr(refused_calls, "KEPT", 60)
    for batch in "ab":
        started = timezone.now()
        for number in range(200):
            refused_calls.note("GET", f"/{batch}{number}", 404, None, "")
        refused_calls.store()

    assert RefusedCall.objects.count() == 60
    assert RefusedCall.objects.filter(last_at__gte=started).count() == refused_calls.MAX_WAITING


def test_a_server_stores_refusals_from_its_batches_from_django_and_from_before_routing(site):
    calls = {
        "batched": lambda **more: site.api.post(
            "/rooms/nowhere:1/events", json={"event": "a", "data": {}}, **more
        ),
        "ordinary": lambda **more: site.api.get("/webhooks?unknown=1", **more),
    }
    statuses = {name: call(headers={"X-Request-ID": name}).status_code for name, call in calls.items()}
    too_large = site.new_user("ada").api.patch("/preferences", json={"a": " " * 20_000_000}).status_code

    def stored():
        with site.orm():
            found = dict(RefusedCall.objects.filter(request_id__in=calls).values_list("request_id", "status"))
            return found == statuses and RefusedCall.objects.filter(status=too_large).exists()

    assert (statuses, too_large) == ({"batched": 404, "ordinary": 400}, 413)
    eventually(stored)
