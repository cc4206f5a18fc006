"""Pusher's webhooks, on Belfry's queue of webhook calls.

What the webhook has been told of a channel is stored, and compared with who is there. So a change is
told once, whichever servers notice it, and even if the server that held the socket has died.
"""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone
from orjson import Fragment

from core.backends.redis import RedisDownError
from core.db.batches import batched
from core.db.sql import among
from core.db.transactions import atomic
from core.ids import rising_ids
from core.text.jsontext import Json, dumps
from notifications.transports.dispatch import waking
from notifications.transports.models import Webhook, WebhookCall
from notifications.transports.webhooks.sending import Signer
from pusher_protocol import signatures
from pusher_protocol.models import App, Occupant
from pusher_protocol.services import occupancy

PROTOCOL = "pusher"
HOLD = 3  # A client that returns within this many seconds has never left.
ANYONE = ""

_CHANNELS_AT_ONCE = 200


def signer_for(webhook: Webhook) -> Signer | None:
    if (app := App.objects.filter(webhook=webhook).first()) is None:
        return None

    def sign(call: WebhookCall, own_body: bytes) -> tuple[bytes, dict[str, str]]:
        # Each attempt has its own time, since a receiver refuses one that is five minutes old.
        body = dumps({"time_ms": time.time_ns() // 1_000_000, "events": [Fragment(call.ref["event"])]})
        return body, {"X-Pusher-Key": app.key, "X-Pusher-Signature": signatures.sign(app, body)}

    return sign


def emit(app: App, events: Sequence[Json]) -> None:
    """Queues a call for each event, in the caller's transaction."""
    if app.webhook_id and events:
        now = timezone.now()
        WebhookCall.objects.bulk_create(
            WebhookCall(
                id=call_id,
                webhook_id=app.webhook_id,
                event=f"pusher.{event['name']}",
                ref={"event": dumps(event).decode()},
                due_at=now,
            )
            for call_id, event in zip(rising_ids(), events, strict=False)
        )
        waking.wake()


def reconcile(app_id: str, came: Mapping[str, Collection[str]]) -> set[str]:
    """Tells what has changed in some channels, each given with the members who came since the last time.

    It returns the channels that someone has left, which must be looked at again after the hold.
    """
    held: set[str] = set()
    for channels in batched(came, _CHANNELS_AT_ONCE):
        held |= _reconcile(app_id, {channel: came[channel] for channel in channels})
    return held


def announced_channels() -> list[tuple[str, str]]:
    return list(Occupant.objects.filter(member=ANYONE).values_list("app", "channel"))


def reconcile_all() -> None:
    """Finds those who left with a server, when no other server was there to notice."""
    by_app: dict[str, dict[str, Collection[str]]] = {}
    for app_id, channel in announced_channels():
        by_app.setdefault(app_id, {})[channel] = ()
    with suppress(RedisDownError):
        for app_id, channels in by_app.items():
            reconcile(app_id, channels)


@atomic
def _reconcile(app_id: str, came: Mapping[str, Collection[str]]) -> set[str]:
    # The lock makes servers take turns, so that none acts on an older view than the one before it.
    app = App.objects.select_for_update().filter(id=app_id, webhook__isnull=False).first()
    if app is None:
        return set()
    now = timezone.now()
    shares = occupancy.of_channels(app, came)
    present = {
        (channel, member)
        for channel, share in shares.items()
        if share.sockets
        for member in (ANYONE, *share.members)
    }
    seen = present | {(channel, member) for channel, members in came.items() for member in members}
    told = {(row.channel, row.member): row for row in app.occupants.filter(channel__in=among(came))}
    added = sorted(seen - told.keys())
    Occupant.objects.bulk_create(
        Occupant(app=app, channel=pair[0], member=pair[1], missing_since=None if pair in present else now)
        for pair in added
    )
    back, missing, gone = [], [], []
    for pair, row in told.items():
        if pair in present:
            back += [row] if row.missing_since else []
        elif pair in seen or row.missing_since is None:
            missing.append(row)
        elif row.missing_since <= now - timedelta(seconds=HOLD):
            gone.append(row)
    for rows, since in ((back, None), (missing, now)):
        Occupant.objects.filter(id__in=[row.id for row in rows]).update(missing_since=since)
    Occupant.objects.filter(id__in=[row.id for row in gone]).delete()
    removed = sorted(((row.channel, row.member) for row in gone), reverse=True)
    emit(
        app,
        [_event("channel_occupied", "member_added", *pair) for pair in added]
        + [_event("channel_vacated", "member_removed", *pair) for pair in removed],
    )
    return {channel for channel, _ in (seen | told.keys()) - present - set(removed)}


def _event(of_channel: str, of_member: str, channel: str, member: str) -> Json:
    if member == ANYONE:
        return {"name": of_channel, "channel": channel}
    return {"name": of_member, "channel": channel, "user_id": member}
