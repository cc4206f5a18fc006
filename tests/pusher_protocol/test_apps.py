"""Apps by REST, command and admin, and what they leave behind."""

import io
import json
from datetime import timedelta

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from core.admin import PRIVATE_READ
from core.background import bulk
from notifications.transports.models import WebhookCall
from operations.backup import revocations
from operations.models import Revocation
from pusher_protocol.models import App, CachedEvent, Occupant
from pusher_protocol.services import apps, retention, triggers, webhooks
from realtime.models import Event, Room
from realtime.services import rooms
from tests.operations.admin_pages import act, save, url
from tests.operations.conftest import staff  # noqa: F401

pytestmark = pytest.mark.django_db

APPS = "/api/v1/pusher-apps"


def publish(app, channel):
    triggers.publish_lists(
        [[triggers.read(app, {"channel": channel, "name": "said", "data": "private words"})]]
    )


def test_an_app_is_made_with_safe_defaults_and_shows_its_secret_once(key_client):
    made = key_client.post(APPS, {"name": "Shop"}).json()

    assert made["id"].isdigit()
    assert len(made.pop("secret")) >= 32
    defaults = {
        "client_events": False,
        "history": 600,
        "origins": [],
        "webhook_url": None,
        "max_event_bytes": 10240,
    }
    assert made.items() >= defaults.items()
    assert key_client.get(APPS).json()["results"] == [key_client.get(f"{APPS}/{made['id']}").json()] == [made]
    assert key_client.patch(f"{APPS}/{made['id']}", {"history": 0}).json() == made | {"history": 0}
    assert key_client.patch(f"{APPS}/{made['id']}", {"id": "1"}).status_code == 400


def test_an_existing_app_keeps_its_id_key_and_secret_and_no_other_can_take_them(key_client):
    kept = {"id": "123", "key": "app-key", "secret": "app-secret"}

    assert key_client.post(APPS, {"name": "Shop", **kept}).json().items() >= kept.items()
    for taken in ({"id": "123"}, {"key": "app-key"}):
        assert key_client.post(APPS, {"name": "Other", **taken}).status_code == 409
    assert (App.objects.get().secret, Room.objects.count()) == ("app-secret", 1)


@pytest.mark.parametrize(
    "bad",
    [
        {"id": "app-id"},
        {"key": "a/b"},
        {"secret": ""},
        {"history": 10**9},
        {"max_event_bytes": 102_401},
        {"origins": ["example.com"]},
        {"webhook_url": "http://127.0.0.1/hook"},
    ],
)
def test_a_bad_value_is_refused_by_name(key_client, bad):
    refusal = key_client.post(APPS, {"name": "Shop", **bad})

    assert (refusal.status_code, list(refusal.json()["error"]["fields"])) == (400, list(bad))


def test_the_command_does_what_the_api_does():
    def run(*arguments):
        call_command("pusher_app", *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    made = json.loads(run("create", "Shop", "--id", "7", "--client-events", "--origins", "https://a.example"))
    assert (made["secret"], made["client_events"]) == (App.objects.get(id="7").secret, True)
    changed = json.loads(run("change", "7", "--history", "5", "--origins"))
    assert (changed["history"], changed["origins"], changed["client_events"]) == (5, [], True)
    assert run("list") == f"7\tShop\t{made['key']}\n"
    run("delete", "7")
    with pytest.raises(CommandError, match="no such Pusher app"):
        run("delete", "7")


def test_events_go_after_the_apps_history_and_a_cached_one_after_half_an_hour():
    short, long = apps.create_app(name="Short"), apps.create_app(name="Long", history=3600)
    rooms.define_room(room="post:1", visibility="public")
    publish(short, "cache-a")
    publish(long, "a")
    rooms.publish_event(room="post:1", event="copied_late", data={})
    Event.objects.filter(room="post:1").update(created_at=timezone.now() - timedelta(days=1))

    def left_after(seconds):
        with time_machine.travel(timezone.now() + timedelta(seconds=seconds)):
            retention.prune()
        return Event.objects.count(), CachedEvent.objects.count()

    assert [left_after(seconds) for seconds in (590, 700, 1900, 3700)] == [(3, 1), (2, 1), (2, 0), (1, 0)]


def test_a_deleted_app_leaves_nothing(settings):
    settings.BELFRY_CHUNK_SIZE = 2
    app = apps.create_app(name="Shop")
    for channel in ("a", "a", "a", "b", "cache-c"):
        publish(app, channel)

    apps.delete_app(app_id=app.id)
    bulk.finish(f"~{app.namespace}:")

    assert [model.objects.count() for model in (App, Room, Event, CachedEvent)] == [0, 0, 0, 0]


def test_a_restore_brings_back_neither_a_deleted_app_nor_an_old_secret(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    deleted, rotated = apps.create_app(name="Deleted"), apps.create_app(name="Rotated")
    with transaction.atomic():
        apps.change_app(app_id=deleted.id, fields={"key": "new"})
        apps.delete_app(app_id=deleted.id)
        apps.change_app(app_id=rotated.id, fields={"secret": "new"})
        since_the_backup = list(Revocation.objects.all())
        transaction.set_rollback(True)

    revocations.repeat(since_the_backup)

    assert App.objects.get().secret != rotated.secret


def test_those_who_left_with_the_last_server_are_told_of(settings):
    settings.BELFRY_WEBHOOK_PRIVATE_NETWORKS = ["127.0.0.1"]
    app = apps.create_app(name="Shop", webhook_url="http://127.0.0.1/hook")
    Occupant.objects.bulk_create(
        Occupant(app=app, channel="presence-a", member=member) for member in ("", "ada")
    )

    for seconds in (0, 30, 60):
        with time_machine.travel(timezone.now() + timedelta(seconds=seconds)):
            webhooks.reconcile_all()

    calls = WebhookCall.objects.order_by("id")
    assert [call.event for call in calls] == ["pusher.member_removed", "pusher.channel_vacated"]


def test_the_admin_makes_changes_and_deletes_an_app(staff):  # noqa: F811
    browser, form = staff(), {"name": "Shop", "history": 600, "max_event_bytes": 10240}

    for field, bad in {
        "id": "abc",
        "origin_lines": "example.com",
        "webhook_url": "ftp://a",
        "history": 10**9,
    }.items():
        assert list(browser.post(url(App, "add"), form | {field: bad}).context["adminform"].form.errors) == [
            field
        ]
    page = browser.post(url(App, "add"), form | {"origin_lines": "https://a.example\r\nhttps://b.example"})
    app = App.objects.get()
    assert (app.secret in page.text, len(app.origins)) == (True, 2)
    assert app.secret not in browser.get(url(App, "change", app.id)).text
    assert app.secret not in staff("view_app").get(url(App, "change", app.id)).text

    save(browser, App, app.id, client_events="on", origin_lines="")
    changed = App.objects.get()
    assert (changed.client_events, changed.origins) == (True, [])
    assert (changed.secret, changed.namespace) == (app.secret, app.namespace)
    act(browser, App, "remove", app.id, confirmed="yes")
    assert not App.objects.exists()


def test_the_console_needs_the_right_to_change_and_is_logged_as_a_private_read(staff):  # noqa: F811
    app, browser = apps.create_app(name="Shop"), staff("change_app")
    console = url(App, "console", app.id)
    publish(app, "before")
    assert staff("view_app").get(console).status_code == 403
    assert staff("view_user").get(url(App, "channels", app.id)).status_code == 403

    assert "private words" not in browser.get(console).text
    publish(App.objects.get(), "news")

    assert "private words" in browser.get(console).text
    assert LogEntry.objects.filter(change_message=PRIVATE_READ, user=browser.user).count() == 1
    assert list(
        browser.post(console, {"channel": "a b", "name": "x", "data": "{}"}).context["form"].errors
    ) == ["channel"]
