"""The list of addresses that get no email."""

import pytest
from django.core import mail as outbox
from django.urls import reverse
from django.utils import timezone

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from notifications.models.emails import id_for_address
from notifications.tasks import drain
from notifications.transports import suppressions
from notifications.transports.models import Suppression
from tests.harness.exports import export_of
from tests.operations.admin_pages import url
from tests.operations.conftest import staff  # noqa: F401
from tests.transports.records import deliveries, send

API = "/api/v1"
MEMBER = f"{API}/suppressions/member@example.com"


def test_an_address_has_one_spelling(key_client):
    made = key_client.put(f"{API}/suppressions/A/B@Bücher.example", {})
    again = key_client.put(f"{API}/suppressions/a/b@xn--bcher-kva.example", {"reason": "complained"})

    assert (made.status_code, made.json()["reason"], again.status_code) == (201, "manual", 200)
    assert again.json() == made.json() | {"address": "a/b@xn--bcher-kva.example", "reason": "complained"}
    assert key_client.put(MEMBER, {"reason": "whim"}).status_code == 400
    assert key_client.put(f"{API}/suppressions/{'a' * 400}@example.com", {}).status_code == 400
    assert key_client.delete(MEMBER).status_code == 404


def test_a_recipient_has_one_spelling_too():
    assert id_for_address("Ada@Bücher.example") == id_for_address("ada@xn--bcher-kva.example")


def test_the_list_has_pages(key_client):
    for name in "cab":
        key_client.put(f"{API}/suppressions/{name}@example.com", {})

    first = key_client.get(f"{API}/suppressions?limit=2").json()
    second = key_client.get(first["next"]).json()

    assert [row["address"][0] for row in first["results"] + second["results"]] == [*"abc"]


@pytest.mark.parametrize("reason", Suppression.Reason.values)
def test_required_email_passes_only_a_readers_own_wish(reason, key_client, owner, member, mail, deliver):
    kind = {"template": "Code", "required": True, "email": {"subject": "Code", "html": "<p>1</p>"}}
    key_client.put(f"{API}/types/code", kind)
    key_client.put(MEMBER, {"reason": reason})
    passes = reason in {"complained", "unsubscribed"}
    asked = {"type": "code", "recipients": ["member", {"email": "Member@example.com"}], "dry_run": True}
    results = key_client.post(f"{API}/notifications", asked).json()["results"]

    send(member)
    send(member, type="code")
    deliver(after=200)

    assert deliveries("email") == [
        ("skipped", "suppressed", 0),
        ("sent", "", 1) if passes else ("skipped", "suppressed", 0),
    ]
    assert ["email" in result["channels"] for result in results] == [passes] * 2
    assert [result["reason"] for result in results if "address" in result] == [
        None if passes else "suppressed"
    ]
    channels = key_client.get(f"{API}/users/member/channels").json()["results"]
    assert {row["channel"]: row["reason"] for row in channels}["email"] == "suppressed"


def test_a_new_address_gets_email_again(key_client, owner, member, mail, deliver):
    key_client.put(MEMBER, {})
    upsert_user(user_id="member", fields={"email": "new@example.com"})

    send(member)
    deliver(after=200)

    assert mail.received[0].recipients == ["new@example.com"]


@pytest.mark.parametrize(("reason", "count"), [("bounced", 0), ("complained", 1)])
def test_a_password_reset_counts_as_required(key_client, client, member, settings, reason, count):
    settings.BELFRY_EMAIL_CONFIGURED = True
    member.set_password("a long password")
    member.save()
    key_client.put(MEMBER, {"reason": reason})

    answer = client.post(reverse("password-reset"), {"email": "Member@example.com"})

    assert (answer.url, len(outbox.outbox)) == (reverse("password-reset-sent"), count)


def test_it_is_exported_and_outlives_the_last_account_as_a_hash(key_client, member, outsider, mail, deliver):
    key_client.put(MEMBER, {"reason": "complained"})
    twin, _ = upsert_user(user_id="outsider", fields={"email": "MEMBER@example.com"})
    [exported] = export_of(member)["push_email_and_webhooks"]["suppressions"]
    assert exported["address"] == "member@example.com"

    erase_user(user=member)
    assert Suppression.objects.get().address == "member@example.com"
    erase_user(user=twin)
    guest = {"type": "system", "message": "Come back", "recipients": [{"email": "Member@example.com"}]}
    key_client.post(f"{API}/notifications", guest)
    drain()
    deliver(after=200)

    assert (deliveries("email"), mail.received) == ([("skipped", "suppressed", 0)], [])
    assert key_client.get(f"{API}/suppressions").json()["results"] == []
    assert key_client.get(MEMBER).json()["reason"] == "complained"
    suppressions.learn([suppressions.Finding("member@example.com", "bounced", timezone.now())])
    assert key_client.get(MEMBER).json()["reason"] == "bounced"
    assert key_client.put(MEMBER, {}).json()["address"] == "member@example.com"
    assert "member" not in Suppression.objects.get().address
    assert key_client.delete(MEMBER).status_code == 204
    assert not Suppression.objects.exists()


def test_an_admin_finds_and_lifts_that_of_an_erased_user(staff, key_client, member):  # noqa: F811
    key_client.put(MEMBER, {})
    erase_user(user=member)
    browser = staff()

    [found] = browser.get(url(Suppression), {"q": "Member@example.com"}).context["cl"].result_list
    browser.post(url(Suppression, "delete", found.pk), {"post": "yes"})

    assert key_client.get(MEMBER).status_code == 404


def test_an_admin_adds_and_lifts_one(staff, key_client):  # noqa: F811
    browser, form = staff(), {"address": "Member@Example.com", "reason": "manual"}
    assert "Created at" not in browser.get(url(Suppression, "add")).text

    assert browser.post(url(Suppression, "add"), form).status_code == 302
    assert "already exists" in browser.post(url(Suppression, "add"), form).text
    assert "Give an email address" in browser.post(url(Suppression, "add"), form | {"address": "x"}).text
    browser.post(url(Suppression, "change", "member@example.com"), {"reason": "complained"})
    assert key_client.get(MEMBER).json()["reason"] == "complained"
    browser.post(url(Suppression, "delete", "member@example.com"), {"post": "yes"})

    assert key_client.get(MEMBER).status_code == 404
