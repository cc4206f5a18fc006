"""The real libraries, pointed at stand-ins."""

import json
import time

import pytest
from aioapns.connection import APNsProductionClientProtocol
from firebase_admin import messaging

from chat.alerts import jobs
from notifications.transports.models import Device, ProviderPause
from notifications.transports.providers import registry
from tests.transports import standins
from tests.transports.records import deliveries, send

pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning:notifications")

APPLE_TOKEN = "ab" * 32


@pytest.fixture
def firebase(running, settings, tmp_path, monkeypatch, owner, member, client_for):
    server = running(standins.Firebase())
    monkeypatch.setattr(messaging._MessagingService, "FCM_URL", server.url + "/v1/projects/{0}/messages:send")
    settings.BELFRY_FCM_CREDENTIALS_FILE = str(tmp_path / "account.json")
    (tmp_path / "account.json").write_text(json.dumps(server.service_account()))
    assert client_for(member).post("/api/v1/devices", {"transport": "fcm", "token": "a:b"}).status_code == 201
    return server


@pytest.fixture
def apple(running, trusted, settings, tmp_path, monkeypatch, owner, member, key_client):
    server = running(standins.Apple(trusted))
    monkeypatch.setattr(APNsProductionClientProtocol, "APNS_SERVER", standins.HOST)
    monkeypatch.setattr(APNsProductionClientProtocol, "APNS_PORT", server.port)
    (tmp_path / "key.p8").write_text(standins.pem_of(server.key))
    settings.BELFRY_APNS_KEY_FILE = str(tmp_path / "key.p8")
    settings.BELFRY_APNS_KEY_ID, settings.BELFRY_APNS_TEAM_ID, settings.BELFRY_APNS_TOPIC = (
        "KEY",
        "TEAM",
        "app",
    )
    device = {"transport": "apns", "token": APPLE_TOKEN.upper()}
    assert key_client.post("/api/v1/users/member/devices", device).status_code == 201
    return server


def test_fcm_message_has_a_deep_link_and_a_badge(member, firebase, deliver):
    send(member, type="like", entity=2)
    send(member)

    deliver()

    [message] = firebase.received
    assert message["token"] == "a:b"
    assert message["notification"]["title"].startswith("Owner mentioned you")
    assert (message["data"]["entity_id"], message["data"]["url"]) == ("1", "http://127.0.0.1:8000/posts/1/")
    assert message["android"]["notification"]["notification_count"] == 2
    assert message["apns"]["payload"]["aps"]["badge"] == 2
    assert deliveries("push") == [("sent", "", 1)]


def test_fcm_tells_every_platform_how_long_to_keep_it(member, firebase, deliver, settings):
    settings.BELFRY_PUSH_TTL = 600
    send(member)
    before = int(time.time())

    deliver()

    [message] = firebase.received
    assert (message["android"]["ttl"], message["webpush"]["headers"]["TTL"]) == ("600s", "600")
    assert before <= int(message["apns"]["headers"]["apns-expiration"]) - 600 <= time.time()


def test_fcm_installation_id_and_older_token_each_have_their_field(member, firebase, deliver, client_for):
    installation = "cJ4x_9-aQ0y7mVb2LkPz1w"
    client_for(member).post("/api/v1/devices", {"transport": "fcm", "token": installation})
    send(member)

    deliver()

    targets = {(each.get("fid"), each.get("token")) for each in firebase.received}
    assert targets == {(installation, None), (None, "a:b")}


@pytest.mark.parametrize(
    ("refusal", "state", "reason"),
    [
        ((404, "NOT_FOUND", "UNREGISTERED"), "failed", "unregistered"),
        ((404, "NOT_FOUND"), "failed", "http_404"),  # a wrong project, which says nothing of the token
        ((400, "INVALID_ARGUMENT", "INVALID_ARGUMENT"), "failed", "http_400"),
        ((403, "PERMISSION_DENIED", "SENDER_ID_MISMATCH"), "failed", "http_403"),
        ((429, "RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED"), "stored", "http_429"),
        ((500, "INTERNAL", "INTERNAL"), "stored", "http_500"),
    ],
)
def test_fcm_refusals(member, firebase, deliver, refusal, state, reason):
    firebase.refuse(*refusal)
    send(member)

    deliver()

    # A 429 pauses this user for the minute that Google asks, and a pause spends no attempt.
    assert deliveries("push") == [(state, reason, 0 if reason == "http_429" else 1)]
    assert Device.objects.exists() == (reason != "unregistered")
    assert not ProviderPause.objects.exists()


def test_fcm_retry_after_is_waited_in_the_queue(member, firebase, deliver):
    firebase.refuse(503, "UNAVAILABLE", "UNAVAILABLE", {"Retry-After": "100"})
    send(member)

    deliver()
    deliver(after=70)
    assert len(firebase.received) == 1
    deliver(after=31)

    assert deliveries("push") == [("sent", "", 1)]


def test_fcm_login_failure_keeps_the_token(member, firebase, deliver):
    firebase.refuses_login = True
    send(member)

    deliver()

    assert deliveries("push") == [("stored", "provider_login_failed", 0)]
    assert Device.objects.exists()


def test_apns_message_has_a_deep_link_and_a_badge(member, apple, deliver):
    send(member)

    deliver()

    [message] = apple.received
    assert message["aps"]["alert"]["title"].startswith("Owner mentioned you")
    assert (message["aps"]["badge"], message["entity_id"]) == (1, "1")
    assert message["url"] == "http://127.0.0.1:8000/posts/1/"
    headers = [message["headers"][name] for name in (":path", "apns-topic", "apns-push-type")]
    assert headers == [f"/3/device/{APPLE_TOKEN}", "app", "alert"]
    assert deliveries("push") == [("sent", "", 1)]


def test_burst_on_a_new_apns_connection_keeps_to_its_streams(member, apple, deliver, key_client):
    for number in range(11):
        key_client.post("/api/v1/users/member/devices", {"transport": "apns", "token": f"{number:064x}"})
    send(member)

    deliver()

    assert len({each["headers"][":path"] for each in apple.received}) == len(apple.received) == 12
    assert (apple.connections, apple.most_streams) == (1, apple.STREAMS)


@pytest.mark.parametrize(
    ("refusal", "tokens"), [((400, "IdleTimeout"), 1), ((403, "ExpiredProviderToken"), 2)]
)
def test_apns_token_outlasts_a_connection_until_it_expires(member, apple, deliver, refusal, tokens):
    apple.answer(refusal[0], body={"reason": refusal[1]})
    send(member)

    deliver()
    deliver(after=6)

    assert (apple.connections, deliveries("push")) == (2, [("sent", "", 2)])
    assert len({each["headers"]["authorization"] for each in apple.received}) == tokens


@pytest.mark.parametrize(
    ("status", "answer", "state", "reason"),
    [
        (410, "Unregistered", "failed", "unregistered"),
        (400, "BadDeviceToken", "failed", "bad_device_token"),  # also what the wrong environment answers
        (403, "InvalidProviderToken", "stored", "provider_login_failed"),
        (403, "ExpiredProviderToken", "stored", "expired_provider_token"),
        (429, "TooManyRequests", "stored", "too_many_requests"),
        (503, "ServiceUnavailable", "stored", "service_unavailable"),
    ],
)
def test_apns_refusals(member, apple, deliver, status, answer, state, reason):
    apple.answer(status, body={"reason": answer})
    send(member)

    deliver()

    assert deliveries("push") == [(state, reason, int(reason != "provider_login_failed"))]
    assert Device.objects.exists() == (reason != "unregistered")


@pytest.mark.parametrize("provider", ["firebase", "apple"])
def test_long_text_fits(member, source, deliver, request, provider):
    server = request.getfixturevalue(provider)
    source.alert(member, body="😀" * 10_000)

    deliver()

    assert "😀" * 800 in str(server.received)
    assert deliveries("push") == [("sent", "", 1)]


@pytest.mark.parametrize("provider", ["firebase", "apple"])
def test_silent_provider_times_out_and_is_tried_again(member, deliver, settings, request, provider):
    settings.BELFRY_OUTBOUND_TIMEOUT = 1.5
    request.getfixturevalue(provider).hang()
    send(member)

    deliver()
    assert deliveries("push") == [("stored", "timeout", 1)]
    deliver(after=6)

    assert deliveries("push") == [("sent", "", 2)]


def test_token_that_moves_stops_notifying_the_first_account(member, outsider, firebase, client_for, deliver):
    send(member)
    client_for(outsider).post("/api/v1/devices", {"transport": "fcm", "token": "a:b"})
    send(member, outsider, entity=2)

    deliver()

    assert [each["data"]["notification_id"] for each in firebase.received] == [
        str(outsider.notifications.get().id)
    ]
    assert deliveries("push", member) == [("skipped", "no_device", 0)]


@pytest.mark.parametrize("setting", ["BELFRY_FCM_CREDENTIALS_FILE", "BELFRY_APNS_KEY_FILE"])
def test_unreadable_key_stops_start_up(settings, tmp_path, setting):
    assert registry.check_transports() == []
    setattr(settings, setting, str(tmp_path / "missing"))

    [error] = registry.check_transports()

    assert setting in error.msg


def test_reading_elsewhere_lowers_the_badge_of_apps_and_shows_nothing(
    member, apple, firebase, push, subscribe, deliver, client_for
):
    subscribe(member)
    send(member)
    deliver()
    firebase.refuse(503, "UNAVAILABLE")

    client_for(member).post("/api/v1/notifications/read", {"all": True})
    deliver(after=2)
    deliver(after=600)
    deliver(after=600)

    assert [each["aps"] for each in apple.received[1:]] == [{"badge": 0}]
    assert [each["data"]["badge"] for each in firebase.received] == ["1", "0", "0"]
    assert "notification" not in firebase.received[-1]
    assert len(push.received) == 1


def test_a_badge_cannot_pause_its_provider_for_ever(member, firebase, deliver, client_for, settings):
    settings.BELFRY_ALERT_ATTEMPTS = 2
    send(member)
    deliver()
    for _ in range(4):
        firebase.refuse(503, "UNAVAILABLE", "UNAVAILABLE", {"Retry-After": "100"})

    client_for(member).post("/api/v1/notifications/read", {"all": True})
    for _ in range(4):
        deliver(after=600)

    assert [message["data"]["badge"] for message in firebase.received] == ["1", "0", "0"]


def test_an_unread_chat_counts_in_the_badge_until_it_is_read(owner, member, apple, deliver, client_for):
    chat = client_for(owner).post("/api/v1/chats", {"members": [member.id]}).json()["id"]
    message = client_for(owner).post(f"/api/v1/chats/{chat}/messages", {"content": "Hello"}).json()["id"]
    jobs.chat_alerts.take()
    deliver()

    client_for(member).post(f"/api/v1/chats/{chat}/read", {"message_id": message})
    deliver(after=2)

    assert [each["aps"]["badge"] for each in apple.received] == [1, 0]


@pytest.fixture
def data_on_every_transport(firebase, apple, expo, push, subscribe, member, client_for):
    subscribe(member)
    client_for(member).post("/api/v1/devices", {"transport": "expo", "token": "ExponentPushToken[a]"})
    return lambda: [
        push.received[-1]["data"],
        apple.received[-1],
        expo.received[-1]["data"],
        firebase.received[-1]["data"],
    ]


def test_push_data_arrives_whole_however_long_the_text(data_on_every_transport, member, deliver):
    given = {"screen": "order", "order": {"id": 7, "paid": True}, "note": '"' * 470}
    send(member, push_data=given, message="🔔" * 3000)

    deliver()

    *as_given, as_texts = ({name: data[name] for name in given} for data in data_on_every_transport())
    assert as_given == [given] * 3
    assert as_texts == given | {"order": '{"id":7,"paid":true}'}


def test_push_data_is_left_out_with_the_text(data_on_every_transport, member, deliver, settings):
    settings.BELFRY_PUSH_CONTENT = False
    send(member, push_data={"screen": "order"})

    deliver()

    assert ["screen" in data for data in data_on_every_transport()] == [False] * 4


def test_other_push_data_is_no_duplicate(member, firebase):
    for order in (1, 1, 2):
        send(member, push_data={"order": order})

    assert member.notifications.count() == 2
