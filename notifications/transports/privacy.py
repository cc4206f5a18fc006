"""Exports and erases what the transports store about a user."""

from accounts.models import User
from core.db.batches import delete_in_batches, one_by_one
from core.text.jsontext import Json
from notifications.models.emails import id_for_address
from notifications.transports import suppressions
from notifications.transports.models import Alert, LastOutcome, Receipt, RecentSms, WebhookCall
from notifications.transports.providers import mail_folder


def export(user: User) -> Json:
    """Leaves out the devices' keys, with which a reader of the file could write to them."""
    waiting = Alert.objects.filter(user_id=user.id, due_at__isnull=False)
    return {
        "devices": list(user.push_devices.values("id", "transport", "token", "name", "created_at")),
        "last_outcomes": list(
            LastOutcome.objects.filter(user_id=user.id).values("channel", "state", "reason", "at")
        ),
        "recent_sms": list(RecentSms.objects.filter(user_id=user.id).values("at")),
        "suppressions": suppressions.export(user),
        "waiting": one_by_one(waiting.values("channel", "type", "source", "ref", "due_at")),
        "webhook_calls": one_by_one(
            WebhookCall.objects.filter(user_id=user.id).values("event", "state", "created_at")
        ),
    }


def erase(user: User) -> None:
    user.push_devices.all().delete()
    for model in (Alert, LastOutcome, Receipt, RecentSms, WebhookCall):
        delete_in_batches(model.objects.filter(user_id__in=[user.id, id_for_address(user.email)]))
    suppressions.erase(user)
    if user.email:
        mail_folder.erase_mail_to(user.email)
