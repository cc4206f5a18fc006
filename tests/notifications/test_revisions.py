"""A notification keeps the wording that it was sent under."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import upsert_user
from notifications.models import Content, NotificationType, TypeRevision
from notifications.tasks import drain

pytestmark = pytest.mark.usefixtures("owner", "member")


def define(backend, key="task", **fields):
    response = backend.client.put(f"/api/v1/types/{key}", fields)
    assert response.status_code in (200, 201), response.content
    return response.json()["revision"]


def test_an_edit_leaves_earlier_notifications_as_they_were(backend, reader):
    assert define(backend, template="old {data.name}", title="Old", translations={"de": "alt {actor}"}) == 1
    backend.send(type="task", data={"name": "Ship it"})
    assert define(backend, template="new {data.title}!") == 2
    backend.send(type="task", data={"title": "Test it"})

    said = [(None, "new Test it!"), ("Old", "old Ship it")]
    assert [(item["title"], item["message"]) for item in reader.items()] == said
    assert [frame["data"]["message"] for frame in reader.frames()] == ["old Ship it", "new Test it!"]

    upsert_user(user_id="member", fields={"display_name": "Grace"})
    upsert_user(user_id="owner", fields={"locale": "de"})
    assert reader.messages()[1] == "alt Grace"


def test_a_send_that_waits_keeps_the_revision_of_its_call(backend, reader):
    define(backend, template="old")
    backend.accept(type="task")
    define(backend, template="new")
    drain()
    assert reader.messages() == ["old"]


def test_the_revision_rises_only_with_a_change_and_outlives_a_deletion(backend, reader):
    assert [define(backend, template=words) for words in ("one", "one", "two")] == [1, 1, 2]
    assert define(backend, template="two", revision=9, category="work") == 3
    backend.send(type="task")
    backend.call("delete", "/types/task", status=204)
    assert reader.messages() == ["two"]

    assert define(backend, template="again") == 4
    assert reader.messages() == ["two"]


@pytest.mark.parametrize("key", ["comment", "system"])
def test_a_built_in_type_keeps_each_of_its_wordings(backend, reader, key):
    def revision_of_a_send(number):
        backend.send(type=key, message="Hello", dedupe_key=str(number))
        return backend.call("get", f"/types/{key}")["revision"]

    assert revision_of_a_send(1) == 1
    define(backend, key, template="Changed: {message}")
    assert revision_of_a_send(2) == 2
    backend.call("delete", f"/types/{key}", status=204)
    assert revision_of_a_send(3) == 3
    define(backend, key, template="Again: {message}")
    assert revision_of_a_send(4) == 4

    assert reader.messages() == ["Again: Hello", "Hello", "Changed: Hello", "Hello"]


def test_earlier_revisions_cost_a_page_no_query(backend, reader):
    def queries_after_an_edit(number):
        define(backend, template=f"Wording {number}")
        backend.send(type="task", dedupe_key=str(number))
        with CaptureQueriesContext(connection) as made:
            assert len(set(reader.messages())) == number
        return len(made)

    assert len({queries_after_an_edit(number) for number in (1, 2, 3)}) == 1


@pytest.mark.parametrize("by_the_migration", [True, False])
def test_what_a_release_stored_has_revision_one(backend, reader, by_the_migration):
    """During a rolling upgrade, a process of the release can also add a type after the migration."""
    NotificationType.objects.create(key="task", template="old")
    if by_the_migration:
        import_module("notifications.migrations.0015_categories_and_revisions").keep_first_revisions(
            apps, None
        )
        assert TypeRevision.objects.get().definition["template"] == "old"
    backend.send(type="task")
    backend.send(type="comment", message="Hello")
    Content.objects.update(revision=1)

    assert define(backend, template="new") == define(backend, "comment", template="new {message}") == 2
    assert reader.messages() == ["Hello", "old"]
