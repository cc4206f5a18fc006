import json
from datetime import timedelta

import pytest
import standardwebhooks

from accounts.auth.keys import create_key
from accounts.personal_data.privacy import erase_user
from notifications import services as inbox
from notifications.tasks import drain
from notifications.transports import retention
from notifications.transports.models import Webhook, WebhookCall
from realtime.services import presence
from tests.harness.fixtures.cast import client_with
from tests.operations.admin_pages import save
from tests.transports.records import send


@pytest.fixture(autouse=True)
def sender(owner, clock):
    pass


def like(user, entity=1):
    return send(user, type="like", entity=entity)


def log(receiver):
    return list(receiver.webhook.calls.order_by("created_at").values_list("state", "reason", "attempts"))


def test_webhook_made_by_rest_gets_verified_events(member, receiver, key_client, deliver):
    key_client.delete(receiver.path)
    made = key_client.post("/api/v1/webhooks", {"url": receiver.url}).json()
    receiver.secret = made["secret"]
    send_id = like(member)
    deliver()
    inbox.mark_all_read(user=member)
    presence.announce([member.id], online=True)
    presence.announce([member.id], online=False)

    deliver()

    [created], [read] = receiver.events("notification.created"), receiver.events("notification.read")
    assert (created["user_id"], created["send_id"]) == ("member", str(send_id))
    assert (created["message"], created["read"]) == ("Owner liked your post", False)
    assert (read["id"], read["read"]) == (created["id"], True)
    assert receiver.events("user.online") == receiver.events("user.offline") == [{"user_id": "member"}]
    assert made["secret"] not in key_client.get("/api/v1/webhooks").content.decode()


def test_webhook_gets_only_the_events_it_chose(member, new_receiver, deliver):
    chooser, other = new_receiver(events=["notification.read"]), new_receiver()
    like(member)
    inbox.mark_all_read(user=member)

    deliver()

    assert [each["type"] for each in chooser.received] == ["notification.read"]
    assert len(other.received) == 2


def test_delivery_fails_only_when_no_device_has_it(member, outsider, subscribe, push, receiver, deliver):
    for user in (member, member, outsider, outsider):
        subscribe(user)
    push.answer(400)
    send(member)
    deliver()
    push.answer(400, times=2)
    send_id = send(outsider)

    deliver()

    [failure] = receiver.events("delivery.failed")
    assert failure.items() >= {"user_id": "outsider", "channel": "push", "reason": "http_400"}.items()
    assert (failure["send_id"], failure["attempts"]) == (str(send_id), 2)


def test_retries_keep_their_id_and_show_in_the_log(member, receiver, key_client, deliver, settings):
    settings.BELFRY_WEBHOOK_BACKOFF = 100
    receiver.answer(500)
    receiver.answer(302, {"Location": receiver.url})
    like(member)

    for wait in (0, 50, 51, 401):
        deliver(after=wait)

    [call] = key_client.get(f"{receiver.path}/calls?state=sent").json()["results"]
    assert [each["id"] for each in receiver.received] == [call["id"]] * 3
    assert [each["error"] for each in call["history"]] == ["http_500", "http_302", None]
    assert key_client.get(receiver.path).json()["failing_since"] is None
    payload = key_client.get(f"{receiver.path}/calls/{call['id']}").json()["payload"]
    assert payload == json.loads(receiver.received[0]["raw"])


def test_retry_after_pauses_the_whole_webhook(member, receiver, deliver):
    receiver.answer(429, {"Retry-After": "600"})
    like(member, 1)
    deliver()
    like(member, 2)

    deliver(after=500)
    assert len(receiver.received) == 1
    deliver(after=101)

    assert log(receiver) == [("sent", "", 2), ("sent", "", 1)]


def test_a_test_does_not_wait_for_retry_after(member, receiver, key_client, deliver):
    receiver.answer(503, {"Retry-After": "3600"})
    like(member)
    deliver()

    key_client.post(f"{receiver.path}/test")
    deliver()

    assert log(receiver)[-1] == ("sent", "", 1)


def test_failed_calls_can_be_replayed(member, receiver, key_client, deliver, settings):
    settings.BELFRY_WEBHOOK_ATTEMPTS = 2
    receiver.answer(500, times=2)
    like(member)
    deliver()
    deliver(after=6)
    assert log(receiver) == [("failed", "http_500", 2)]

    assert key_client.post(f"{receiver.path}/replay", {"since": "2999-01-01T00:00Z"}).json() == {
        "replayed": 0
    }
    assert key_client.post(f"{receiver.path}/replay").json() == {"replayed": 1}
    deliver()
    key_client.post(f"{receiver.path}/calls/{receiver.received[0]['id']}/replay")
    deliver()

    assert log(receiver) == [("sent", "", 1)]
    assert len(receiver.received) == 4
    assert len({each["raw"] for each in receiver.received}) == 1


def test_both_secrets_sign_during_a_rotation(member, receiver, key_client, deliver, settings):
    settings.BELFRY_WEBHOOK_SECRET_OVERLAP = 100
    old = standardwebhooks.Webhook(receiver.secret)
    receiver.secret = key_client.post(f"{receiver.path}/rotate").json()["secret"]

    like(member, 1)
    deliver()
    like(member, 2)
    deliver(after=101)

    during, after = receiver.received
    old.verify(during["raw"], during["headers"])
    with pytest.raises(standardwebhooks.WebhookVerificationError, match="No matching signature"):
        old.verify(after["raw"], after["headers"])


def test_long_failure_disables_it_until_it_is_enabled(member, receiver, key_client, deliver, settings):
    settings.BELFRY_WEBHOOK_DISABLE_AFTER = 1000
    receiver.answer(500, times=3)
    like(member)
    deliver()
    deliver(after=500)
    assert key_client.get(receiver.path).json()["enabled"]
    deliver(after=501)
    deliver(after=500)
    assert key_client.get(receiver.path).json()["disabled_reason"] == "failing"
    assert key_client.post(f"{receiver.path}/replay").status_code == 409
    like(member, 2)

    assert key_client.patch(receiver.path, {"enabled": True}).json()["disabled_reason"] == ""
    key_client.post(f"{receiver.path}/replay")
    deliver()

    assert [state for state, _, _ in log(receiver)] == ["sent", "sent"]


def test_410_disables_it_at_once_and_a_test_still_goes(member, receiver, key_client, deliver):
    receiver.answer(410)
    like(member)
    deliver()
    assert Webhook.objects.get().disabled_reason == "gone"

    assert key_client.post(f"{receiver.path}/test").status_code == 202
    deliver()

    assert receiver.events("webhook.test") == [{"webhook_id": str(receiver.webhook.id)}]


def test_retracted_text_is_neither_sent_nor_kept(member, receiver, key_client, deliver):
    receiver.answer(500, body="Private words")
    send(member, type="like", entity={"type": "post", "id": "1", "title": "Private words"})
    deliver()
    inbox.retract(entity={"type": "post", "id": "1"})
    drain()

    deliver(after=6)

    assert log(receiver) == [("skipped", "removed", 1)]
    assert "Private" not in str(list(WebhookCall.objects.values()))
    assert key_client.get(f"{receiver.path}/calls/{receiver.received[0]['id']}").json()["payload"] is None


def test_erasure_empties_the_log_of_that_user(member, outsider, receiver):
    like(member)
    like(outsider)

    erase_user(user=member)

    assert [call.user_id for call in WebhookCall.objects.all()] == ["outsider"]


def test_log_is_pruned_but_not_what_waits(member, receiver, deliver, clock, settings):
    settings.BELFRY_WEBHOOK_RETENTION = 100
    like(member, 1)
    deliver()
    like(member, 2)
    clock.shift(timedelta(seconds=101))

    retention.prune()

    assert log(receiver) == [("queued", "", 0)]


def test_private_address_needs_the_setting(member, receiver, key_client, deliver, settings):
    settings.BELFRY_WEBHOOK_PRIVATE_NETWORKS = []
    refused = key_client.post("/api/v1/webhooks", {"url": receiver.url})
    assert refused.status_code == 400
    assert "BELFRY_WEBHOOK_PRIVATE_NETWORKS" in refused.json()["error"]["message"]

    # Only when it connects does a name turn out to be private.
    Webhook.objects.update(url=receiver.url.replace("127.0.0.1", "localhost"))
    like(member)
    deliver()

    assert log(receiver) == [("failed", "private_address", 1)]
    assert not receiver.connections


def test_bad_requests(member, receiver, key_client, client_for, settings):
    settings.BELFRY_MAX_WEBHOOKS = 1
    narrow = client_with(create_key(name="narrow", scopes=["users"])[1])

    assert key_client.post("/api/v1/webhooks", {"url": receiver.url}).status_code == 409
    for change in ({"events": ["nope"]}, {"events": []}, {"url": "nonsense"}, {"secrets": "x"}):
        assert key_client.patch(receiver.path, change).status_code == 400
    assert key_client.patch(receiver.path, {}).status_code == 200
    assert key_client.get(f"{receiver.path}/calls/{receiver.webhook.id}").status_code == 404
    assert narrow.get(receiver.path).status_code == client_for(member).get(receiver.path).status_code == 403


def test_admin_adds_rotates_and_deletes(receiver, admin_client, deliver):
    base = "/admin/transports/webhook/"
    Webhook.objects.all().delete()
    assert "full URL" in admin_client.post(f"{base}add/", {"url": "nonsense"}).content.decode()

    page = admin_client.post(f"{base}add/", {"url": receiver.url, "enabled": "on"})
    webhook = Webhook.objects.get()
    assert webhook.secret in page.content.decode()
    assert webhook.secret not in admin_client.get(f"{base}{webhook.id}/change/").content.decode()
    save(admin_client, Webhook, webhook.id, events=["user.online"], enabled=[])
    assert Webhook.objects.values_list("events", "enabled").get() == (["user.online"], False)
    chosen = {"_selected_action": webhook.id, "confirmed": "1"}
    page = admin_client.post(base, {"action": "rotate_secret", **chosen})
    receiver.secret = Webhook.objects.get().secret
    assert receiver.secret != webhook.secret
    assert receiver.secret in page.content.decode()
    admin_client.post(base, {"action": "send_test", **chosen})
    deliver()
    assert len(receiver.received) == 1

    admin_client.post(f"{base}{webhook.id}/delete/", {"post": "yes"})
    assert not WebhookCall.objects.exists()


def test_a_webhook_can_ask_for_reports_and_stores_only_their_ids(
    owner, member, receiver, key_client, client_for, deliver
):
    assert key_client.patch(receiver.path, {"events": ["report.created"]}).status_code == 200
    body = {"entity": {"type": "user", "id": member.id}, "reason": "spam"}
    made = client_for(owner).post("/api/v1/reports", body).json()

    deliver()

    [report] = receiver.events("report.created")
    assert (report["id"], report["content"]) == (made["id"], "Member (@member)")
    assert [each.ref for each in WebhookCall.objects.all()] == [made]
