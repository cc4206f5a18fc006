from notifications.models import Delivery
from notifications.services import notify, update_preferences
from notifications.tasks import drain


def deliveries(channel, user=None):
    """State, reason and attempts, oldest first."""
    rows = Delivery.objects.filter(channel=channel, **({"user": user} if user else {}))
    return list(rows.order_by("id").values_list("state", "reason", "attempts"))


def prefer(user, **fields):
    update_preferences(user=user, changes=fields)


def send(*users, type="mention", actor="owner", entity="1", **fields):  # noqa: A002
    """Sends about a post, and runs the inbox's queue."""
    about = (
        {"type": "post", "id": str(entity), "url": f"/posts/{entity}/"}
        if not isinstance(entity, dict)
        else entity
    )
    send_id = notify(type=type, actor=actor, entity=about, recipients=[each.id for each in users], **fields)
    drain()
    return send_id
