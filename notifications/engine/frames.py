"""The frames of a chunk's new notifications. Each content is rendered once for each language."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from core.text.jsontext import dumps
from notifications import events
from notifications.describing import Describer
from notifications.engine.planning import Plan
from notifications.models import Notification
from realtime.events import publishing
from realtime.events.frames import Item, stored_frame


def publish(plans: Sequence[Plan], now: datetime) -> None:
    types = {plan.content.type: plan.decision.kind for plan in plans if plan.decision.kind}
    describer = Describer({plan.content.id: plan.content for plan in plans}.values(), types=types)
    rendered: dict[tuple[UUID, str], bytes] = {}

    def shared_part(plan: Plan) -> bytes:
        """All but the id, `seq` and count, without the opening brace."""
        sample = Notification(content=plan.content, group=plan.group, created_at=now, visible_at=now)
        described = describer.one(sample, plan.decision.locale)
        del described["id"], described["seq"]
        return dumps(described)[1:]

    def item(plan: Plan) -> Item:
        position = plan.position
        assert position is not None
        room, seq, count = position.room, position.seq, position.unread_count
        if (key := (plan.content.id, plan.decision.locale)) not in rendered:
            rendered[key] = shared_part(plan)
        own = b'{"id":%b,"seq":%d,"unread_count":%d,' % (dumps(plan.notification_id), seq, count)
        if plan.tenant_count is not None:
            own += b'"tenant_counts":{%b:%d},' % (dumps(plan.content.tenant), plan.tenant_count)
        return Item(room, seq, position.version, stored_frame(events.CREATED, room, seq, own + rendered[key]))

    sends = {plan.send.number: plan.send for plan in plans}
    publishing.publish(
        [(plan.position.room, plan) for plan in plans if plan.position],
        lambda batch: [item(plan) for plan in batch],
        due=min(send.first_due_at for send in sends.values()).timestamp(),
    )
