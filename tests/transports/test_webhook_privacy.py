"""Chat text and reports reach a webhook only by name, and only on the word of someone who may read them."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.db import connection

from accounts.auth.keys import create_key
from core.admin import PRIVATE_READ
from notifications.transports.models import Webhook
from tests.harness.fixtures.cast import client_with
from tests.operations.conftest import staff  # noqa: F401 (a fixture)

PRIVATE = {"message.sent": "chat", "report.created": "reports"}


@pytest.fixture
def happen(owner, member, client_for, deliver):
    def write_and_report():
        client = client_for(owner)
        chat = client.post("/api/v1/chats", {"members": [member.id]}).json()
        client.post(f"/api/v1/chats/{chat['id']}/messages", {"content": "A secret"})
        client.post("/api/v1/reports", {"entity": {"type": "user", "id": member.id}, "reason": "spam"})
        deliver()

    return write_and_report


def key_with(*scopes):
    return client_with(create_key(name=" ".join(["hooks", *scopes]), scopes=["webhooks", *scopes])[1])


def reads():
    return LogEntry.objects.filter(change_message=PRIVATE_READ).count()


def test_a_webhook_without_events_gets_no_private_text(new_receiver, happen):
    plain, asking = new_receiver(), new_receiver(events=[*PRIVATE])

    happen()

    assert {call["type"] for call in asking.received} == {*PRIVATE}
    assert not plain.webhook.calls.filter(event__in=PRIVATE).exists()


def test_a_stored_webhook_keeps_the_events_that_it_got(new_receiver, happen):
    stored, choosy = new_receiver(), new_receiver(events=["user.online"])
    migration = import_module("notifications.transports.migrations.0006_name_private_events")

    migration.name_events(apps, SimpleNamespace(connection=connection))
    happen()

    assert {call["type"] for call in stored.received} >= {*PRIVATE}
    assert Webhook.objects.get(id=choosy.webhook.id).events == ["user.online"]


@pytest.mark.parametrize(("event", "scope"), PRIVATE.items())
def test_each_way_to_private_text_needs_its_scope_and_is_logged(new_receiver, happen, event, scope):
    receiver, plain, paused = (
        new_receiver(events=[event]),
        new_receiver(),
        new_receiver(events=[event], enabled=False),
    )
    happen()
    receiver.webhook.calls.update(state="failed")
    call = f"{receiver.path}/calls/{receiver.webhook.calls.get().id}"
    [other_scope] = set(PRIVATE.values()) - {scope}
    lacking, allowed = key_with(other_scope), key_with(scope)
    assert lacking.patch(receiver.path, {"events": ["user.online"], "description": "Mine"}).status_code == 200

    for method, path, body in [
        ("get", call, None),
        ("post", f"{receiver.path}/replay", None),
        ("post", f"{call}/replay", None),
        ("patch", receiver.path, {"url": plain.url}),
        ("patch", plain.path, {"events": [event]}),
        ("patch", paused.path, {"enabled": True}),
        ("post", "/api/v1/webhooks", {"url": plain.url, "events": [event]}),
    ]:
        before = reads(), list(Webhook.objects.order_by("id").values())
        assert getattr(lacking, method)(path, body).json()["error"]["code"] == "missing_scope", path
        assert (reads(), list(Webhook.objects.order_by("id").values())) == before
        assert getattr(allowed, method)(path, body).status_code < 300
        assert reads() == before[0] + 1, path


def test_other_webhooks_need_no_more_than_their_scope(receiver):
    client = key_with()
    call = client.post(f"{receiver.path}/test").json()

    assert client.get(f"{receiver.path}/calls/{call['id']}").json()["payload"]
    assert client.patch(receiver.path, {"url": f"{receiver.url}/other"}).status_code == 200
    assert reads() == 0


def test_staff_need_the_permission_to_read_what_they_send_out(receiver, staff):  # noqa: F811
    form = {"url": receiver.webhook.url, "events": ["message.sent"], "enabled": "on"}
    pages = ["/admin/transports/webhook/add/", f"/admin/transports/webhook/{receiver.webhook.id}/change/"]

    for more, count in [((), 0), (("view_message",), 2)]:
        browser = staff("add_webhook", "change_webhook", *more)
        for page in pages:
            browser.post(page, form)

        assert Webhook.objects.filter(events__isnull=False).count() == reads() == count
