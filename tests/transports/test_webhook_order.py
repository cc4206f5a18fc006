from notifications import services
from notifications.models import Notification
from notifications.transports.webhooks import events
from tests.transports.records import send


def test_an_action_goes_ahead_of_a_backlog_of_other_calls(owner, member, receiver, deliver, settings):
    settings.BELFRY_OUTBOUND_THREADS = 1
    send(member, type="system", message="Approve?", actions=[{"id": "yes", "label": "Yes"}])
    for number in range(150):
        events.on_presence_changed([f"user{number}"], online=True)
    services.take_action(user=member, notification_id=Notification.objects.get().id, action="yes")

    deliver()

    assert [call["type"] for call in receiver.received[:2]] == ["notification.action", "notification.created"]
    assert len(receiver.events("user.online")) == 150
