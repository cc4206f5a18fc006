from notifications.models import Delivery, Preference


def deliveries(channel, user=None):
    """State, reason and attempts, oldest first."""
    rows = Delivery.objects.filter(channel=channel, **({"user": user} if user else {}))
    return list(rows.order_by("id").values_list("state", "reason", "attempts"))


def prefer(user, **fields):
    Preference.objects.update_or_create(user=user, defaults=fields)
