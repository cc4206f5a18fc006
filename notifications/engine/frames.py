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
    types = {each.content.type: each.decision.kind for each in plans if each.decision.kind}
    describer = Describer({each.content.id: each.content for each in plans}.values(), types=types)
    rendered: dict[tuple[UUID, str], bytes] = {}

    def shared_part(each: Plan) -> bytes:
        """All but the id, `seq` and count, without the opening brace."""
        sample = Notification(content=each.content, group=each.group, created_at=now, visible_at=now)
        described = describer.one(sample, each.decision.locale)
        del described["id"], described["seq"]
        return dumps(described)[1:]

    def item(each: Plan) -> Item:
        position = each.position
        assert position is not None
        room, seq, count = position.room, position.seq, position.unread_count
        if (key := (each.content.id, each.decision.locale)) not in rendered:
            rendered[key] = shared_part(each)
        own = b'{"id":%b,"seq":%d,"unread_count":%d,' % (dumps(each.notification_id), seq, count)
        if each.tenant_count is not None:
            own += b'"tenant_counts":{%b:%d},' % (dumps(each.content.tenant), each.tenant_count)
        return Item(room, seq, position.version, stored_frame(events.CREATED, room, seq, own + rendered[key]))

    sends = {each.send.number: each.send for each in plans}
    publishing.publish(
        [(each.position.room, each) for each in plans if each.position],
        lambda batch: [item(each) for each in batch],
        due=min(send.first_due_at for send in sends.values()).timestamp(),
    )
