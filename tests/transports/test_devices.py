import sys

import pytest

from accounts.auth.revocation import revoke_all
from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from notifications.transports import retention, status
from notifications.transports.base import Retry, Transport
from notifications.transports.models import Device, LastOutcome
from notifications.transports.providers.webpush import vapid
from tests.harness.exports import export_of
from tests.transports.records import deliveries, prefer

DEVICES = "/api/v1/devices"


class Pager(Transport):
    name = "pager"
    pages = []

    def send(self, to, notice):
        if notice.title == "Busy":
            raise Retry("busy")
        if notice.title == "Private words":
            raise RuntimeError(notice.title)
        self.pages.append((to.token, notice.title))


@pytest.fixture
def pager(settings, monkeypatch, member, key_client):
    module = type(pytest)("adopter")
    module.Pager = Pager
    monkeypatch.setitem(sys.modules, "adopter", module)
    monkeypatch.setattr(Pager, "pages", [])
    settings.BELFRY_TRANSPORTS = ["adopter.Pager"]
    key_client.post("/api/v1/users/member/devices", {"transport": "pager", "token": "555"})


def listed(client, path=DEVICES):
    return [each["token"] for each in client.get(path).json()["results"]]


def test_register_repeat_list_and_remove(member, outsider, push, client_for, key_client):
    client, subscription = client_for(member), push.subscribe("")

    first, again = (
        client.post(DEVICES, {**subscription, "name": "Laptop"}),
        client.post(DEVICES, subscription),
    )

    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert listed(client) == listed(key_client, "/api/v1/users/member/devices") == [subscription["endpoint"]]
    assert listed(client_for(outsider)) == []
    assert client_for(outsider).delete(f"{DEVICES}/{first.json()['id']}").status_code == 404
    assert client.delete(f"{DEVICES}/{first.json()['id']}").status_code == 204
    assert listed(client) == []


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"keys": {}}, "keys"),
        ({"keys": {"p256dh": "B" + "A" * 86, "auth": "A" * 22}}, "keys"),  # not on the curve
        ({"keys": {"p256dh": "é", "auth": "é"}}, "keys"),
        ({"endpoint": "nonsense"}, "endpoint"),
        ({"token": "both"}, "token"),
        ({"transport": "fcm"}, "transport"),
        ({"transport": "email"}, "transport"),
    ],
)
def test_bad_device_is_refused_by_field(member, push, client_for, change, field):
    response = client_for(member).post(DEVICES, push.subscribe("") | change)

    assert (response.status_code, list(response.json()["error"]["fields"])) == (400, [field])


@pytest.mark.parametrize("setting", ["BELFRY_WEB_PUSH_HOSTS", "BELFRY_WEB_PUSH_PRIVATE_NETWORKS"])
def test_unknown_or_private_push_service_is_refused(member, push, client_for, settings, setting):
    setattr(settings, setting, [])

    response = client_for(member).post(DEVICES, push.subscribe(""))

    assert response.json()["error"]["code"] == "endpoint_refused"


def test_device_beyond_the_limit_replaces_the_oldest(member, subscribe, client_for, settings):
    settings.BELFRY_MAX_PUSH_DEVICES = 2

    endpoints = [subscribe(member)["endpoint"] for _ in range(3)]

    assert set(listed(client_for(member))) == set(endpoints[1:])


def test_registering_again_keeps_a_device_from_being_replaced(member, subscribe, client_for, settings):
    settings.BELFRY_MAX_PUSH_DEVICES = 2
    first, _ = subscribe(member), subscribe(member)
    client_for(member).post(DEVICES, first)

    third = subscribe(member)

    assert set(listed(client_for(member))) == {first["endpoint"], third["endpoint"]}


@pytest.mark.parametrize("how", ["logout", "revocation"])
def test_device_goes_with_its_login(member, pager, push, client_for, source, deliver, how):
    client = client_for(member)
    client.post(DEVICES, push.subscribe(""))
    client.post("/api/v1/auth/logout") if how == "logout" else revoke_all(user_ids=[member.id])
    source.alert(member)

    deliver()
    retention.prune()

    assert not push.connections
    assert [device.token for device in Device.objects.all()] == ["555"]  # which a backend registered


def test_old_secret_renews_a_subscription_while_its_login_lasts(
    member, subscribe, push, client, source, deliver
):
    def renew(old, new, **change):
        body = {"old_endpoint": old["endpoint"], "old_auth": old["keys"]["auth"], **change}
        body = {"endpoint": new["endpoint"], "keys": new["keys"]} | body
        return client.post("/api/v1/push/renew", body, content_type="application/json").status_code

    old = subscribe(member)
    new = push.subscribe(vapid.public_key(vapid.private_pem()))
    source.alert(member)

    assert renew(old, new, old_auth="guessed") == 404
    assert renew(old, new, endpoint="nonsense") == 400
    assert [renew(old, new), renew(old, new)] == [204, 404]
    deliver()

    assert [each["endpoint"] for each in push.received] == [new["endpoint"]]
    revoke_all(user_ids=[member.id])
    assert renew(new, old) == 404


def test_adopters_transport_gets_retries_and_records(member, pager, source, deliver, caplog):
    for title in ("Hello", "Busy", "Private words"):
        source.alert(member, title=title)

    deliver()

    assert Pager.pages == [("555", "Hello")]
    assert deliveries("push") == [("sent", "", 1), ("stored", "busy", 1), ("stored", "transport_fault", 1)]
    assert "RuntimeError" in caplog.text
    assert "Private words" not in caplog.text


def test_transport_that_was_taken_away_is_on_record(member, pager, source, deliver, settings):
    source.alert(member)
    settings.BELFRY_TRANSPORTS = []

    deliver()

    assert deliveries("push") == [("skipped", "not_configured", 0)]


def test_each_channel_has_a_test_and_shows_its_outcome(member, subscribe, push, mail, client_for, deliver):
    subscribe(member)
    prefer(member, email_frequency="weekly", push_content=False)
    client = client_for(member)
    push.answer(503)

    assert {client.post(f"/api/v1/channels/{name}/test").status_code for name in ("push", "email")} == {202}
    assert [each.outcome for each in status.status_of(member)] == ["On its way"] * 2
    deliver()

    shown = client.get("/api/v1/channels").json()["results"]
    assert [(each["channel"], each["last"]["state"], each["last"]["reason"]) for each in shown] == [
        ("push", "failed", "http_503"),
        ("email", "sent", ""),
    ]
    assert push.received[0]["title"] == "This is a test"
    assert "This is a test" in mail.received[0].text


def test_test_that_cannot_go_says_why(member, mail, client_for):
    upsert_user(user_id=member.id, fields={"email": ""})
    client = client_for(member)

    answers = [client.post(f"/api/v1/channels/{name}/test").json() for name in ("push", "email", "fax")]

    assert [each["error"]["code"] for each in answers] == ["no_device", "no_address", "not_found"]


def test_tests_are_limited(outsider, mail, client_for, settings):
    settings.BELFRY_TEST_BURST, settings.BELFRY_TEST_INTERVAL = 2, 3600

    statuses = [client_for(outsider).post("/api/v1/channels/email/test").status_code for _ in range(3)]

    assert statuses == [202, 202, 429]


def test_export_and_erasure(member, subscribe, source, deliver):
    subscription = subscribe(member)
    source.alert(member)
    deliver()

    exported = export_of(member)["push_email_and_webhooks"]
    erase_user(user=member)

    assert exported["devices"][0]["token"] == subscription["endpoint"]
    assert exported["last_outcomes"][0]["state"] == "sent"
    assert subscription["keys"]["auth"] not in str(exported)
    assert not Device.objects.exists()
    assert not LastOutcome.objects.exists()
