"""A channel that an adopter declares once shows up everywhere, with no change to Belfry."""

import json

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.services import upsert_user
from notifications import catalog
from notifications.admin.type_forms import TypeForm
from notifications.models import Acknowledgement, Notification
from notifications.services import define_type, mark_read
from notifications.transports.channels.registry import check_channels
from notifications.transports.models import Device
from operations.timeline import present
from tests.transports import standins
from tests.transports.records import deliveries, prefer, send

API = "/api/v1"
OUTAGE = {"template": "{entity_id} is down", "channels": ["pager", "in_app"]}


class PagingService(standins.HttpStandIn):
    def read(self, path, headers, body):
        return json.loads(body)


@pytest.fixture(autouse=True)
def service(running, settings, key_client, owner, member):
    service = running(PagingService())
    settings.PAGER_URL = service.url
    settings.BELFRY_TRANSPORTS = ["tests.transports.adopter.Beeper"]
    assert key_client.put(f"{API}/types/outage", OUTAGE).json()["channels"] == ["in_app", "pager"]
    device = {"transport": "beeper", "token": "555"}
    assert key_client.post(f"{API}/users/member/devices", device).status_code == 201
    return service


@pytest.fixture
def browser(member):
    client = Client()
    client.force_login(member)
    return client


def listed(key_client, send_id):
    rows = key_client.get(f"{API}/deliveries?send={send_id}").json()["results"]
    return {(row["user"], row["channel"]): row for row in rows}


def test_send_goes_after_the_channels_delay(member, outsider, service, key_client, deliver):
    send_id = send(member, outsider, type="outage", entity="db")

    deliver()
    assert service.received == []
    deliver(after=31)

    assert service.received == [{"to": "555", "text": "db is down"}]
    rows = listed(key_client, send_id)
    assert (rows["member", "pager"]["state"], rows["member", "pager"]["detail"]) == ("sent", "beeper")
    off = {"push": "channel_disabled", "email": "channel_disabled"}
    assert rows["member", "in_app"]["not_sent"] == off
    assert rows["outsider", "in_app"]["not_sent"] == off | {"pager": "no_device"}


def test_a_channel_that_cannot_note_its_calls_sends_nothing_twice(member, service, deliver, monkeypatch):
    def record(self, calls):
        Device.objects.update(token=None)

    monkeypatch.setattr("tests.transports.adopter.PagerChannel.record", record)
    send(member, type="outage", entity="db")

    deliver(after=31)
    deliver(after=3600)

    assert (len(service.received), deliveries("pager")) == (1, [("sent", "", 1)])


def test_reading_stops_it_and_an_acknowledgement_does_not(member, deliver):
    send(member, type="outage", entity="web")
    mark_read(user=member, ids=[Notification.objects.get().id])
    send(member, type="outage", entity="db")
    Acknowledgement.objects.update_or_create(user=member, defaults={"seq": 100})

    deliver(after=31)

    assert deliveries("pager") == [("skipped", "read", 0), ("sent", "", 1)]


def test_it_is_retried_and_a_lost_device_is_dropped(member, service, deliver):
    service.answer(503)
    service.answer(410)
    send(member, type="outage")

    deliver(after=31)
    assert deliveries("pager") == [("stored", "http_503", 1)]
    deliver(after=60)

    assert deliveries("pager") == [("failed", "unregistered", 2)]
    assert not Device.objects.exists()


def test_flood_goes_as_one_summary(member, service, deliver):
    for number in range(12):
        send(member, type="outage", entity=number)

    deliver(after=31)

    assert [each["text"] for each in service.received] == ["12 new notifications"]


def test_type_that_does_not_name_it_is_as_before(member, service, key_client, client_for, deliver):
    client = client_for(member)

    refused = client.patch(f"{API}/preferences", {"channels": {"mention": {"pager": True}}})
    send_id = send(member)
    deliver(after=31)

    assert refused.status_code == 400
    assert "channels.mention.pager" in refused.json()["error"]["fields"]
    assert list(client.get(f"{API}/preferences").json()["channels"]["mention"]) == ["in_app", "push", "email"]
    assert listed(key_client, send_id)["member", "in_app"]["not_sent"] == {"push": "no_device"}
    assert service.received == []


def test_choice_lapses_when_its_type_gives_the_channel_up(member):
    prefer(member, channels={"outage": {"pager": True}})
    define_type(key="outage", template="Down")

    send(member, type="outage")

    assert deliveries("pager") == []


def test_user_turns_it_off_and_the_dry_run_says_so(member, client_for, key_client):
    def would_use():
        body = {"type": "outage", "recipients": ["member"], "dry_run": True}
        return key_client.post(f"{API}/notifications", body).json()["results"][0]["channels"]

    assert would_use() == ["in_app", "pager"]
    answer = client_for(member).patch(f"{API}/preferences", {"channels": {"outage": {"pager": False}}})

    assert answer.json()["channels"]["outage"] == {
        "in_app": True,
        "push": False,
        "email": False,
        "pager": False,
    }
    assert would_use() == ["in_app"]
    not_sent = listed(key_client, send(member, type="outage"))["member", "in_app"]["not_sent"]
    assert not_sent["pager"] == "channel_disabled"


def test_settings_page_has_its_column_and_its_test(member, browser, client_for):
    page = browser.get("/settings/")
    html, form = page.content.decode(), page.context["form"]
    assert '<th scope="col">On-call pager</th>' in html
    assert 'data-channel="pager"' in html
    assert [field.name for field in form if field.name.startswith("pager:")] == ["pager:outage"]
    assert {len(row.boxes) for section in form.sections() for row in section.types} == {5}

    ticked = {field.name: field.value() for field in form if field.value() is not False}
    del ticked["pager:outage"]
    browser.post("/settings/", ticked | {"types": list(catalog.all_types())})

    assert client_for(member).get(f"{API}/preferences").json()["channels"]["outage"]["pager"] is False


def test_channels_lists_it_and_tests_it(member, outsider, service, client_for, deliver):
    assert client_for(member).post(f"{API}/channels/pager/test").status_code == 202
    deliver()

    shown = {each["channel"]: each for each in client_for(member).get(f"{API}/channels").json()["results"]}
    assert list(shown) == ["push", "email", "pager"]
    assert (shown["pager"]["reason"], shown["pager"]["last"]["state"]) == ("", "sent")
    assert shown["push"]["reason"] == "no_device"
    assert service.received == [{"to": "555", "text": "This is a test"}]
    error = client_for(outsider).post(f"{API}/channels/pager/test").json()["error"]
    assert (error["code"], error["message"]) == ("no_device", "You have no pager.")


def test_admin_and_the_page_of_misses_know_it(member, service, browser, deliver):
    service.answer(410)
    send(member, type="outage")
    deliver(after=31)

    [miss] = browser.get("/settings/undelivered/").context["misses"]
    why = present.of_user(member)

    assert (miss["channel"], miss["reason"]) == ("On-call pager", "The device no longer accepts it")
    assert ("pager", "On-call pager") in list(TypeForm.base_fields["channels"].choices)
    assert why["channel_names"][-1] == "On-call pager"
    assert dict(why["matrix"])["outage"] == ["on", "off", "off", "no_device"]


def test_bare_name_is_a_channel_too(member, service, key_client, settings, deliver):
    settings.BELFRY_TRANSPORTS = [*settings.BELFRY_TRANSPORTS, "tests.transports.adopter.Intercom"]
    define_type(key="visitor", template="Someone is here", channels=["desk_phone"])
    key_client.post(f"{API}/users/member/devices", {"transport": "intercom", "token": "12"})

    send(member, type="visitor")
    deliver()

    assert service.received == [{"to": "12", "text": "Someone is here"}]


def test_address_in_the_account_and_a_rule_of_its_own(member, outsider, service, settings, deliver):
    settings.BELFRY_TRANSPORTS = ["tests.transports.adopter.Porter"]
    define_type(key="parcel", template="A parcel", channels=["pigeonhole"])

    send(member, outsider, type="parcel")
    deliver()

    assert service.received == [{"to": member.username, "text": "A parcel"}]
    assert deliveries("pigeonhole", outsider) == [("skipped", "full", 0)]


def test_what_waits_is_on_record_when_the_channel_is_taken_away(
    member, browser, settings, key_client, deliver
):
    send(member, type="outage")
    settings.BELFRY_TRANSPORTS = []

    deliver(after=31)

    assert deliveries("pager") == [("skipped", "not_configured", 0)]
    assert key_client.get(f"{API}/types/outage").json()["channels"] == ["in_app"]
    assert {browser.get(path).status_code for path in ("/settings/", "/settings/undelivered/")} == {200}


def test_unusable_name_is_reported_and_ignored(member, settings, client_for):
    assert check_channels() == []
    settings.BELFRY_TRANSPORTS = ["tests.transports.adopter.Misnamed"]

    assert [each.id for each in check_channels()] == ["transports.W001"]
    assert len(client_for(member).get(f"{API}/channels").json()["results"]) == 2


def test_it_adds_no_query_to_a_send(member):
    crowd = [upsert_user(user_id=f"user-{number}", fields={})[0] for number in range(20)]

    def queries(channels):
        define_type(key="outage", template="Down", channels=channels)
        with CaptureQueriesContext(connection) as captured:
            send(*crowd, type="outage", entity=len(channels))
        return len(captured)

    queries(["in_app"])  # makes their inboxes
    assert queries(["in_app", "push", "email", "pager"]) == queries(["in_app", "push"])
