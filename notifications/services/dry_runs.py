"""What a send would do."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.services import upsert_users
from core.http import thread_pools
from core.text.jsontext import Json
from notifications import catalog, channels, dead_links
from notifications.describing import describe
from notifications.engine import audience, planning
from notifications.engine.accept import resolve_references
from notifications.engine.drafts import Draft, parse_send
from notifications.engine.planning import Part, Plan
from notifications.models import Channel, DeliveryState, Notification
from notifications.services.sending import submission
from notifications.transports import suppressions
from notifications.transports.inbox import missing
from realtime.services import presence


def dry_run(**fields: Any) -> Json:
    """Takes the fields of `notify`, and stores nothing. The rules are applied as at `send_at`, or now."""
    draft = parse_send(fields)
    resolve_references(draft)
    send = audience.unsaved_send(draft)
    submission({"": draft}, "")
    notification_type = catalog.types_for([draft.type])[draft.type]
    now = max(timezone.now(), draft.send_at or timezone.now())
    counts: Counter[str] = Counter()
    results: list[Json] = []
    for number, user_ids in enumerate(audience.preview(send)):
        if number:
            thread_pools.move_to(thread_pools.BULK)
        online = presence.connected_among(user_ids)
        with _as_if_stored(draft, user_ids):
            plans = planning.plan([Part(send, user_ids)], online=online, now=now).plans
        plan_of = {user_id: plan for plan in plans for user_id in plan.user_ids}
        counts.update(plan.outcome for plan in plan_of.values())
        shown_ids = user_ids[: settings.BELFRY_DRY_RUN_RESULTS - len(results)]
        results += [_describe(user_id, plan_of[user_id]) for user_id in shown_ids]
    _leave_out_suppressed(results, draft, required=notification_type.required)
    alerted = [result["user"] for result in results if set(result["channels"]) - {Channel.IN_APP}]
    with _as_if_stored(draft, draft.users):
        lacking = missing.in_draft(draft, send.content, [result["user"] for result in results])
        warnings = dead_links.warnings_for(send.content, alerted)
    for result in results:
        if result["user"] in draft.addresses:
            result["address"] = draft.addresses[result.pop("user")]["address"]
            if result["channels"]:
                result.update(state=DeliveryState.STORED.value, reason=None)
    shown = describe(Notification(content=send.content), locale=settings.LANGUAGE_CODE)
    return {
        "dry_run": True,
        "category": shown["category"],
        "title": shown["title"],
        "message": shown["message"],
        "total": counts.total(),
        "created": counts["online"] + counts["offline"],
        **{name: counts[name] for name in ("deduplicated", "skipped", "held", "online", "offline")},
        "delays": {} if notification_type.required else dict(notification_type.delays),
        "not_configured": channels.unconfigured(notification_type.channels),
        "warnings": warnings,
        "missing": lacking,
        "results": results,
        "truncated": len(results) < counts.total(),
    }


def _leave_out_suppressed(results: list[Json], draft: Draft, *, required: bool) -> None:
    emailed = {result["user"]: result for result in results if Channel.EMAIL in result["channels"]}
    addresses = dict(User.objects.filter(id__in=emailed).values_list("id", "email"))
    addresses |= {key: given["address"] for key, given in draft.addresses.items() if key in emailed}
    listed = suppressions.among_addresses(addresses.values())
    for key, address in addresses.items():
        if address in listed and listed[address].stops(required=required):
            result = emailed[key]
            result["channels"] = [name for name in result["channels"] if name != Channel.EMAIL]
            if not result["channels"]:
                result.update(state=DeliveryState.SKIPPED.value, reason=suppressions.SUPPRESSED)


@contextmanager
def _as_if_stored(draft: Draft, user_ids: Iterable[str]) -> Iterator[None]:
    """Lets the block see these users as the send would leave them. It holds locks, so keep it short."""
    if not (users := {user_id: draft.users[user_id] for user_id in user_ids if user_id in draft.users}):
        yield
        return
    with transaction.atomic():
        upsert_users(users=users)
        yield
        transaction.set_rollback(True)


def _describe(user_id: str, plan: Plan) -> Json:
    allowed = () if plan.is_duplicate else plan.decision.channels
    return {
        "user": user_id,
        "state": plan.delivery_state,
        "reason": plan.reason or None,
        "until": plan.decision.hold.until if allowed else None,
        "channels": channels.in_order(allowed),
    }
