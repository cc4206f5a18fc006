"""Making, changing and deleting apps, for the REST API, the admin and the command."""

import secrets
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import IntegrityError
from django.db.models import Max

from accounts import hooks
from core.db import sql
from core.db.transactions import after_commit, atomic
from core.errors import Conflict, Invalid, NotFound
from notifications.transports.models import Webhook
from notifications.transports.webhooks import services as webhooks
from pusher_protocol.models import DEFAULT_HISTORY, App, new_namespace
from pusher_protocol.names import root_of
from pusher_protocol.services import retention
from pusher_protocol.services.webhooks import PROTOCOL
from realtime.events import layer
from realtime.models import Event, Room

CHANGED = "pusher:apps"  # This is the type of a message on the channel layer.
MAX_APPS = 1000


def app_by_id(app_id: str, *, locking: bool = False) -> App:
    apps = App.objects.select_for_update() if locking else App.objects
    if (app := apps.filter(id=app_id).first()) is None:
        raise NotFound("There is no such Pusher app.")
    return app


def by_keys(keys: Collection[str]) -> dict[str, App]:
    source, values = sql.column(keys)
    found = sql.instances(
        App, f'SELECT {{columns}} FROM pusher_protocol_app WHERE "key" IN {source}', [values]
    )
    return {app.key: app for app in found}


def new_secret() -> str:
    return secrets.token_hex(20)


@atomic
def create_app(*, webhook_url: str | None = None, **fields: Any) -> App:
    if App.objects.count() >= MAX_APPS:
        raise Conflict(f"There may be {MAX_APPS} Pusher apps. Delete one first.", code="too_many_apps")
    defaults = {
        "id": str(10**9 + secrets.randbelow(10**9)),  # Some libraries keep it in 32 bits.
        "key": secrets.token_hex(10),
        "secret": new_secret(),
        "history": min(DEFAULT_HISTORY, int(settings.BELFRY_EVENT_RETENTION)),
        "pruned_to": Event.objects.aggregate(last=Max("id", default=0))["last"],
    }
    app = App(**defaults | fields)
    _open_namespace(app)
    _set_webhook(app, webhook_url)
    _save(app, force_insert=True)
    return app


@atomic
def change_app(*, app_id: str, fields: Mapping[str, Any]) -> App:
    """A new key or secret closes the app's sockets, and empties its history and its cache channels."""
    app = app_by_id(app_id, locking=True)
    if fields.get("id", app.id) != app.id:
        raise Invalid.field("id", "An app keeps its id. Make another app.")
    if any(fields.get(name, getattr(app, name)) != getattr(app, name) for name in ("key", "secret")):
        _close_namespace(app, deleted=False)
        _open_namespace(app)
    for name, value in fields.items():
        if name != "webhook_url":
            setattr(app, name, value)
    if "webhook_url" in fields:
        _set_webhook(app, fields["webhook_url"])
    _save(app)
    announce_change()
    return app


@atomic
def delete_app(*, app_id: str) -> None:
    app = app_by_id(app_id, locking=True)
    _close_namespace(app, deleted=True)
    _set_webhook(app, None)
    app.delete()
    announce_change()


def revoke_again(app_ids: Collection[str], *, at: datetime, deleted: bool) -> None:
    """Takes back what a restore has brought back: a deleted app, or a secret that had been replaced."""
    for app in App.objects.filter(id__in=app_ids, created_at__lte=at):  # A later app only has the same id.
        if deleted:
            delete_app(app_id=app.id)
        else:
            change_app(app_id=app.id, fields={"secret": new_secret()})


def check_webhook_url(url: str | None) -> None:
    try:
        if url:
            webhooks.check_url(url)
    except Invalid as problem:
        raise Invalid.field("webhook_url", problem.message.removeprefix("url: "), code=problem.code) from None


def announce_change() -> None:
    """Makes the servers read their apps now. If the message is lost, their next regular check does it."""
    after_commit(layer.send, layer.ALL_SERVERS, {"type": CHANGED})


def _save(app: App, **options: Any) -> None:
    try:
        app.save(**options)
    except IntegrityError:
        raise Conflict("Another Pusher app has this id or this key.", code="app_exists") from None


def _open_namespace(app: App) -> None:
    app.namespace = new_namespace()
    Room.objects.create(key=root_of(app.namespace), access_version=0)


def _close_namespace(app: App, *, deleted: bool) -> None:
    hooks.revoked(hooks.Revoked.PUSHER_APP, [app.id], {"deleted": deleted})
    retention.clear.begin(root_of(app.namespace), {"root": root_of(app.namespace)}, wait=0)


def _set_webhook(app: App, url: str | None) -> None:
    """Giving the URL again also enables a webhook that was disabled for failing."""
    check_webhook_url(url)
    if app.webhook and url:
        if url != app.webhook.url:  # A restore must not send the calls to the old address again.
            hooks.revoked(hooks.Revoked.WEBHOOK_SETTINGS, [str(app.webhook.id)], None)
        healthy = {"enabled": True, "disabled_reason": "", "failing_since": None, "paused_until": None}
        Webhook.objects.filter(id=app.webhook.id).update(url=url, **healthy)
        app.webhook.refresh_from_db()
    elif app.webhook:
        hooks.revoked(hooks.Revoked.WEBHOOK, [str(app.webhook.id)], None)
        Webhook.objects.filter(id=app.webhook.id).delete()  # The log's retention removes its calls.
        app.occupants.all().delete()
        app.webhook = None
    elif url:
        description = f"Pusher app {app.id}"
        app.webhook = Webhook.objects.create(url=url, protocol=PROTOCOL, events=[], description=description)
