"""How anything asks for a push and an email. It says who and about what; the text is asked for when due."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from core.db import sql
from core.db.transactions import atomic
from notifications.engine import rules
from notifications.models import Channel, DeliveryState
from notifications.transports.models import Rank
from notifications.transports.providers import registry
from notifications.transports.queue import waking
from realtime.services import presence

CHANNELS = (Channel.PUSH.value, Channel.EMAIL.value)
INBOX = "notification"  # the source whose refs are notifications
TEST = "test"  # the source that no preference stops

_ROUTES = {
    Channel.PUSH.value: """
        SELECT user_id, 'push', provider, id FROM transports_device WHERE user_id IN (SELECT value FROM asked)
    """,
    Channel.EMAIL.value: """
        SELECT id, 'email', '', NULL FROM accounts_user WHERE email <> '' AND id IN (SELECT value FROM asked)
    """,
}
_BULK_FROM = 100  # deliveries about one thing
_ALERT_COLUMNS: dict[str, sql.Kind] = {
    "delivery_id": "bigint",
    "user_id": "text",
    "channel": "text",
    "provider": "text",
    "device_id": "uuid",
    "source": "text",
    "ref": "text",
    "type": "text",
    "room": "text",
    "seq": "bigint",
    "urgent": "boolean",
    "held": "boolean",
    "rank": "bigint",
    "due_at": "timestamptz",
}


class Waiting(NamedTuple):
    user: User
    ref: str
    room: str
    seq: int


@dataclass(frozen=True)
class Description:
    title: str
    body: str = ""
    url: str = ""  # absolute, or a path of Belfry's
    acknowledged: bool = False  # a device has it, so it needs no push
    data: Mapping[str, str] = field(default_factory=dict)  # ids for an app's deep link
    actor_id: str | None = None  # so that a block stops it
    entity: str = ""  # as type:id, so that a mute stops it
    room: str = ""  # likewise, if it is not the alert's own


# By source. Just before sending it gives each alert's content, or the reason why it is no longer wanted, such
# as "read" or "deleted". The readers' language is active.
sources: dict[str, Callable[[Sequence[Waiting]], Sequence[Description | str]]] = {}


class Request(NamedTuple):
    user_id: str
    source: str
    ref: str
    type: str
    channels: Collection[str]
    online: bool = False
    room: str = ""
    seq: int = 0
    send_id: UUID | None = None
    urgent: bool = False
    held: bool = False  # it has waited for the quiet to end


class _Route(NamedTuple):
    provider: str  # empty when the channel has no transport
    device_id: object = None


Routes = Mapping[tuple[str, str], Sequence[_Route]]  # by user and channel


def raise_alerts(wanted: Sequence[Request]) -> None:
    """Alerts those who turn out to be away. Call it once, in the transaction of what it is about.

    Preferences, mutes and quiet hours apply. Those with no device and no address cost one query in all.
    """
    channels = {channel for each in wanted for channel in each.channels}
    routes = routes_to({each.user_id for each in wanted}, channels)
    reachable = [each for each in wanted if any((each.user_id, way) in routes for way in each.channels)]
    candidates = [rules.Candidate(each.user_id, each.type, room=each.room) for each in reachable]
    pushed = [user_id for user_id, channel in routes if channel == Channel.PUSH]
    online = presence.connected_among(pushed) if pushed else set()
    requests = [
        each._replace(channels=decision.channels & {*each.channels}, online=each.user_id in online)
        for each, decision in zip(reachable, rules.decide(candidates, now=timezone.now()), strict=True)
    ]
    enqueue(requests, routes)


def routes_to(user_ids: Collection[str], channels: Collection[str]) -> Routes:
    """The ways in which these users can be reached, in one query."""
    wanted = [query for channel, query in _ROUTES.items() if channel in channels]
    if not (wanted and user_ids):
        return {}
    source, ids = sql.column(user_ids)
    query = f"WITH asked AS {source} {' UNION ALL '.join(wanted)}"
    mail = registry.mail_transport()
    routes = defaultdict(list)
    for user_id, channel, provider, device_id in sql.fetch(query, [ids]):
        routes[user_id, channel].append(_Route(provider or (mail.name if mail else ""), device_id))
    return routes


def enqueue(requests: Sequence[Request], routes: Routes) -> None:
    """For a caller that has already applied the users' preferences."""
    wanted = {
        (request.user_id, channel, request.ref): request
        for request in requests
        for channel in request.channels
        if (request.user_id, channel) in routes
    }
    if wanted:
        _insert(wanted, routes)


@atomic
def _insert(wanted: Mapping[tuple[str, str, str], Request], routes: Routes) -> None:
    now = timezone.now()
    deliveries = []
    for (user_id, channel, ref), request in wanted.items():
        reason = "" if routes[user_id, channel][0].provider else "not_configured"
        reason = reason if settings.BELFRY_OUTBOUND else "outbound_off"
        state = DeliveryState.SKIPPED.value if reason else DeliveryState.STORED.value
        about = (ref, "") if request.source == INBOX else (None, ref)
        deliveries.append((user_id, channel, request.send_id, *about, request.type, state, reason))
    source, rows = sql.table(
        deliveries,
        user_id="text",
        channel="text",
        send_id="uuid",
        notification_id="uuid",
        reference="text",
        type="text",
        state="text",
        reason="text",
    )
    stored = sql.fetch(
        f"""INSERT INTO notifications_delivery
                (user_id, channel, send_id, notification_id, reference, type, state, reason,
                 created_at, updated_at)
            SELECT new.*, %s, %s FROM {source} AS new
            RETURNING id, user_id, channel, CAST(notification_id AS text), reference, reason""",
        [now, now, rows],
    )
    audiences = Counter(request.send_id or request.ref for request in wanted.values())
    alerts = []
    for delivery_id, user_id, channel, notification_id, reference, reason in stored:
        if reason:
            continue
        request = wanted[user_id, channel, reference or str(UUID(notification_id))]
        due_at = now + timedelta(seconds=_delay(request, channel))
        held = request.held and channel == Channel.PUSH
        rank = Rank.BULK if audiences[request.send_id or request.ref] > _BULK_FROM else Rank.PERSONAL
        subject = (request.source, request.ref, request.type, request.room, request.seq, request.urgent)
        alerts += [
            (delivery_id, user_id, channel, *route, *subject, held, rank.value, due_at)
            for route in routes[user_id, channel]
        ]
    if not alerts:
        return
    source, rows = sql.table(alerts, **_ALERT_COLUMNS)
    sql.execute(
        f"""INSERT INTO transports_alert ({", ".join(_ALERT_COLUMNS)}, created_at)
            SELECT new.*, %s FROM {source} AS new""",
        [now, rows],
    )
    if any(alert[-1] <= now for alert in alerts):
        waking.wake()


def _delay(request: Request, channel: str) -> float:
    if request.source == TEST:
        return 0
    if channel == Channel.EMAIL:
        return settings.BELFRY_EMAIL_DELAY
    return settings.BELFRY_PUSH_DELAY if request.online else 0
