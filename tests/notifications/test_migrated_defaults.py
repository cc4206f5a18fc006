"""The data migrations that bring what 0.2.0 stored under today's defaults."""

from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from core.db import sql
from notifications import catalog
from notifications.models import Notification, NotificationType
from realtime.models import Room
from realtime.services import kinds, rooms

pytestmark = pytest.mark.usefixtures("owner", "member")

EDITOR = SimpleNamespace(connection=connection)
for_notifications = import_module("notifications.migrations.0010_duplicates_and_channels")
for_rooms = import_module("realtime.migrations.0007_stored_audiences")


def test_child_rooms_that_handed_their_sends_up_go_on_doing_so(backend, monkeypatch):
    monkeypatch.setattr(for_rooms, "_BATCH", 1)
    kinds.define_kind(kind="post", visibility="public")
    rooms.define_room(room="team:1", visibility="members")
    parents = {"task:empty": "team:1", "task:own": "team:1", "task:watched": "team:1", "note:1": "task:empty"}
    for room, parent in (parents | {"note:2": "post:1"}).items():
        rooms.define_room(room=room, parent=parent)
    for room in ("team:1", "task:watched"):
        rooms.change_members(room=room, add=["owner"])
    if connection.vendor == "sqlite":  # A later migration rebuilds the table without the unused column.
        sql.execute("ALTER TABLE realtime_room ADD own_audience bool NOT NULL DEFAULT 0")
    before = MigrationLoader(connection).project_state(("realtime", "0006_audience")).apps
    before.get_model("realtime", "Room").objects.filter(key="task:own").update(own_audience=True)

    for _ in range(2):
        for_rooms.name_audiences(before, EDITOR)

    assert dict(Room.objects.exclude(audience="").values_list("key", "audience")) == {
        "task:own": "own",
        **dict.fromkeys(["task:empty", "note:1", "note:2"], "parent"),
    }
    assert backend.announce(room="note:1")["total"] == 1


@pytest.mark.parametrize(("key", "age"), [("reply", 60), ("system", 60), ("shipped", 7200)])
def test_a_stored_notification_takes_its_duplicates_and_nothing_else(backend, reader, clock, key, age):
    backend.call("put", "/types/shipped", {"template": "Shipped", "dedupe_window": 86400}, 201)
    first = {"type": key, "message": "First", "data": {"id": 1001}, "tenant": "acme", "cancel_key": "a"}
    others = [{"type": "like"}, {"type": "comment", "dedupe_key": "build"}]
    for send in (first, *others):
        backend.send(**send)
    Notification.objects.filter(type=key).update(fingerprint=uuid4())
    clock.shift(age)

    for_notifications.renew_fingerprints(apps, EDITOR)

    assert backend.send(**first)["deduplicated"] == 1
    assert backend.send(**first | {"message": "Second"})["created"] == 1
    assert [backend.send(**send)["deduplicated"] for send in others] == [age < 300] * 2


def test_a_stored_type_gets_its_email_channel_where_that_must_have_been_meant():
    email = {"subject": "Paid", "html": "Thank you"}
    NotificationType.objects.create(key="receipt", email=email, required=True)
    NotificationType.objects.create(key="like", email=email, channels=None)
    NotificationType.objects.create(key="optional", email=email)
    NotificationType.objects.create(key="notice", required=True)

    for_notifications.let_required_emails_go(apps, EDITOR)

    types = catalog.all_types()
    found = ["email" in types[key].channels for key in ("receipt", "like", "optional", "notice")]
    assert found == [True, True, False, False]
