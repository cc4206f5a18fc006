"""Manages webhooks, for the REST API and the admin."""

import base64
import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts import hooks
from core.db.batches import delete_in_batches, in_batches
from core.db.transactions import atomic
from core.errors import Conflict, Invalid, NotFound
from core.http import thread_pools
from notifications.transports.dispatch import waking
from notifications.transports.models import CallState, Webhook, WebhookCall
from notifications.transports.providers.addresses import Guard
from notifications.transports.webhooks.events import TEST_EVENT


def guard() -> Guard:
    return Guard(tuple(settings.BELFRY_WEBHOOK_PRIVATE_NETWORKS))


def own_webhooks() -> QuerySet[Webhook]:
    """Leaves out those that another protocol manages."""
    return Webhook.objects.filter(protocol="")


def webhook_by_id(webhook_id: UUID) -> Webhook:
    webhook = own_webhooks().filter(id=webhook_id).first()
    if webhook is None:
        raise NotFound("There is no such webhook.")
    return webhook


def call_of(webhook: Webhook, call_id: UUID) -> WebhookCall:
    call = webhook.calls.filter(id=call_id).first()
    if call is None:
        raise NotFound("This webhook's log has no such call.")
    return call


def check_url(url: str) -> None:
    try:
        guard().check_url(url)
    except ValueError as error:
        hint = "Private addresses and plain HTTP need BELFRY_WEBHOOK_PRIVATE_NETWORKS."
        raise Invalid.field("url", f"{error} {hint}", code="url_refused") from None


@atomic
def create_webhook(
    *, url: str, events: list[str] | None = None, description: str = "", enabled: bool = True
) -> Webhook:
    check_url(url)
    if own_webhooks().count() >= settings.BELFRY_MAX_WEBHOOKS:
        raise Conflict(
            f"There may be {settings.BELFRY_MAX_WEBHOOKS} webhooks. Delete one first.",
            code="too_many_webhooks",
        )
    return Webhook.objects.create(
        url=url, events=events, description=description, enabled=enabled, secret=_new_secret()
    )


@atomic
def change_webhook(*, webhook: Webhook, fields: Mapping[str, Any]) -> Webhook:
    """A new URL, or turning it on or off, gives it a clean record."""
    changes = {name: value for name, value in fields.items() if getattr(webhook, name) != value}
    if "url" in changes:
        check_url(changes["url"])
    if "enabled" in changes:
        changes["disabled_reason"] = ""
    if "url" in changes or "enabled" in changes:
        changes |= {"failing_since": None, "paused_until": None}
    Webhook.objects.filter(id=webhook.id).update(**changes)
    if "url" in changes or "events" in changes or changes.get("enabled") is False:
        hooks.revoked(hooks.Revoked.WEBHOOK_SETTINGS, [str(webhook.id)], None)
    return webhook_by_id(webhook.id)


def delete_webhook(*, webhook: Webhook) -> None:
    thread_pools.move_to(thread_pools.BULK)
    with transaction.atomic():
        Webhook.objects.filter(id=webhook.id).delete()
        hooks.revoked(hooks.Revoked.WEBHOOK, [str(webhook.id)], None)
    delete_in_batches(WebhookCall.objects.filter(webhook_id=webhook.id))


@atomic
def rotate_secret(*, webhook: Webhook, overlap: float | None = None) -> Webhook:
    """Calls are signed with both secrets for `overlap` seconds, so that the receiver can change over."""
    seconds = settings.BELFRY_WEBHOOK_SECRET_OVERLAP if overlap is None else overlap
    Webhook.objects.filter(id=webhook.id).update(
        old_secret=F("secret"),
        old_secret_until=timezone.now() + timedelta(seconds=seconds),
        secret=_new_secret(),
    )
    hooks.revoked(hooks.Revoked.WEBHOOK_SETTINGS, [str(webhook.id)], None)
    return webhook_by_id(webhook.id)


def send_test(*, webhook: Webhook) -> WebhookCall:
    """Makes one attempt, also to a webhook that is disabled."""
    ref = {"webhook_id": str(webhook.id)}
    call = WebhookCall.objects.create(webhook=webhook, event=TEST_EVENT, ref=ref, due_at=timezone.now())
    _call_now(webhook)
    return call


def replay(*, webhook: Webhook, calls: QuerySet[WebhookCall]) -> int:
    """Sends them again now, under their own ids and with a fresh set of attempts."""
    if not webhook.enabled:
        raise Conflict("This webhook is disabled. Enable it first.", code="webhook_disabled")
    count, again = 0, {"state": CallState.QUEUED, "reason": "", "attempts": 0, "due_at": timezone.now()}
    for number, ids in enumerate(in_batches(calls.filter(webhook=webhook).values_list("id", flat=True))):
        if number:
            thread_pools.move_to(thread_pools.BULK)
        count += WebhookCall.objects.filter(id__in=ids).update(**again)
    _call_now(webhook)
    return count


def replay_failed(*, webhook: Webhook, since: datetime | None = None) -> int:
    failed = WebhookCall.objects.filter(state=CallState.FAILED).exclude(event=TEST_EVENT)
    return replay(webhook=webhook, calls=failed.filter(created_at__gte=since) if since else failed)


def prune_log() -> int:
    """What still waits is kept, unless its webhook is gone."""
    oldest = timezone.now() - timedelta(seconds=settings.BELFRY_WEBHOOK_RETENTION)
    old = WebhookCall.objects.filter(created_at__lt=oldest)
    return delete_in_batches(old.exclude(due_at__isnull=False, webhook__in=Webhook.objects.all()))


def _call_now(webhook: Webhook) -> None:
    """Whoever asks for a test or a replay knows better than the last Retry-After."""
    Webhook.objects.filter(id=webhook.id).update(paused_until=None)
    waking.wake()


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
