"""What leaves by email, push and webhook when a backend sets no option."""

import re
from urllib.parse import urlsplit

import pytest
from django.db.models import QuerySet
from django.test import Client

from notifications import catalog, services
from notifications.models import Notification
from notifications.retention import expiry
from notifications.tasks import drain
from realtime.services import rooms
from tests.transports.records import deliveries, prefer, send

pytestmark = pytest.mark.usefixtures("owner", "clock")

APPROVE = [{"id": "approve", "label": "Approve"}]
EMAIL = {"subject": "Paid", "html": "Thank you"}


def ask(user, amount, actions=APPROVE):
    return send(
        user, message=f"{amount} euros", data={"amount": amount}, actions=actions, dedupe_key="expense"
    )


def button_in(email):
    return re.search(r'href="http://127.0.0.1:8000(/choose/[^"]+)"', email.html)[1]


def test_the_buttons_of_an_earlier_email_and_push_approve_nothing_else(
    member, mail, push, subscribe, deliver
):
    subscribe(member)
    for amount in (12, 12000):
        ask(member, amount)
        deliver(after=121)
    stale = button_in(mail.received[0]), urlsplit(push.received[0]["actions"][0]["choice_url"]).path

    assert [Client().post(link).status_code for link in stale] == [404, 404]

    assert member.notifications.get().action is None
    assert "12000 euros" in Client().post(button_in(mail.received[1])).text
    assert member.notifications.get().action == "approve"


def test_a_button_still_works_after_the_same_question_again(member, mail, deliver):
    for _ in range(2):
        ask(member, 12)
        deliver(after=121)
    [email] = mail.received
    assert Client().post(button_in(email)).status_code == 200


def test_a_button_does_not_work_on_what_an_earlier_release_rewrote(member, owner, mail, deliver):
    ask(member, 12)
    deliver(after=121)
    QuerySet(Notification).filter(user=member).update(content=ask(owner, 12000))
    assert Client().post(button_in(mail.received[0])).status_code == 404
    assert member.notifications.get().action is None


def test_the_backend_hears_what_was_chosen_on_and_not_a_later_update(member, new_receiver, deliver):
    receiver = new_receiver(events=["notification.action"])
    send_id = ask(member, 12)
    services.take_action(user=member, notification_id=member.notifications.get().id, action="approve")
    ask(member, 12000, actions=None)
    deliver()
    [told] = receiver.events("notification.action")
    assert (told["message"], told["data"], told["send_id"]) == ("12 euros", {"amount": 12}, str(send_id))


def test_no_email_follows_someone_out_of_a_room(member, mail, deliver):
    rooms.define_room(room="team:1", visibility="members")
    rooms.change_members(room="team:1", add=["member"])
    services.notify(type="system", message="Plans", room="team:1")
    drain()
    rooms.change_members(room="team:1", remove=["member"])
    deliver(after=121)
    assert (mail.received, deliveries("email")) == ([], [("skipped", "no_access", 0)])


@pytest.mark.parametrize(
    ("key", "fields", "emails"),
    [
        ("receipt", {"email": EMAIL}, 1),
        ("like", {"email": EMAIL}, 1),
        ("receipt", {"translations": {"en": {"email": EMAIL}}}, 1),
        ("receipt", {"email": EMAIL, "channels": ["in_app"]}, 0),
        ("receipt", {}, 0),
    ],
)
def test_a_type_with_an_email_sends_it_unless_it_lists_channels(
    key_client, member, mail, deliver, key, fields, emails
):
    defined = key_client.put(f"/api/v1/types/{key}", {"template": "Paid", **fields}).json()
    send(member, type=key)
    deliver(after=121)
    assert (len(mail.received), defined["channels"]) == (emails, ["in_app", "email"][: 1 + emails])
    assert "in_app" in catalog.all_types()[key].channels


def test_an_urgent_mention_is_emailed_in_a_pause(member, mail, deliver):
    prefer(member, paused_until=member.created_at.replace(year=2099, day=1), email_frequency="weekly")
    send(member, urgent=True)
    deliver(after=121)
    assert len(mail.received) == 1


def test_an_email_that_waits_31_days_keeps_its_delivery(member, mail, deliver):
    services.define_type(key="nudge", template="Hello", email=EMAIL, delays={"email": 31 * 86400})
    send(member, type="nudge")
    deliver(after=30.5 * 86400)
    expiry.apply()
    deliver(after=86400)
    assert (len(mail.received), deliveries("email")) == (1, [("sent", "", 1)])
    deliver(after=31 * 86400)
    expiry.apply()
    assert deliveries("email") == []


def test_a_block_spares_a_required_notification_that_has_arrived(member, client_for):
    services.define_type(key="invoice", template="Invoice {entity_id}", required=True)
    send(member, type="invoice")
    send(member)
    browser = client_for(member)

    assert browser.put("/api/v1/blocks/owner").status_code < 300
    send(member, type="invoice", entity=2)
    browser.delete("/api/v1/blocks/owner")

    page = browser.get("/api/v1/notifications").json()
    assert ([each["message"] for each in page["results"]], page["unread_count"]) == (["Invoice 1"], 1)
