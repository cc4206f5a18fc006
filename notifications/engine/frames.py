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
    sources = {plan.source.content.id: plan.source for plan in plans}.values()
    types = {source.content.type: source.type for source in sources}
    describer = Describer([source.content for source in sources], types=types)
    rendered: dict[tuple[UUID, str], bytes] = {}

    def shared_part(plan: Plan) -> bytes:
        """Returns all but the id, `seq` and counts, without the opening brace."""
        content, locale = plan.source.content, plan.decision.locale
        if (content.id, locale) not in rendered:
            sample = Notification(content=content, group=plan.source.group, created_at=now, visible_at=now)
            described = describer.one(sample, locale)
            del described["id"], described["seq"]
            rendered[content.id, locale] = dumps(described)[1:]
        return rendered[content.id, locale]

    def items(batch: list[tuple[Plan, int]]) -> list[Item]:
        made, last, shared = [], None, b""
        for plan, index in batch:
            if plan is not last:
                last, shared = plan, shared_part(plan)
            room, seq, version, count = plan.positions[index]
            own = b'{"id":"%b","seq":%d,"unread_count":%d,' % (plan.ids[index].encode(), seq, count)
            if plan.tenant_counts:
                tenant = dumps(plan.source.content.tenant)
                own += b'"tenant_counts":{%b:%d},' % (tenant, plan.tenant_counts[index])
            made.append(Item(room, seq, version, stored_frame(events.CREATED, room, seq, own + shared)))
        return made

    publishing.publish(
        [(position.room, (plan, index)) for plan in plans for index, position in enumerate(plan.positions)],
        items,
        due=min(source.send.first_due_at for source in sources).timestamp(),
    )
