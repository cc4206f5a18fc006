"""What an email's unsubscribe link stops."""

import pytest
from django.core import signing
from django.utils.crypto import salted_hmac

from notifications import selectors, services
from tests.transports.records import prefer, send
from tests.transports.test_email import unsubscribe_path

ONE_CLICK = {"List-Unsubscribe": "One-Click"}
EMAIL = {"subject": "Hello", "html": "<p>Hello</p>"}


@pytest.fixture(autouse=True)
def types(db):
    for key, category in (("invoice", "billing"), ("refund", "billing"), ("summary", None)):
        services.define_type(key=key, template=key, email=EMAIL, category=category)
    services.define_category(key="billing", label="Money <b>", translations={"de": "Geld"})


@pytest.fixture
def link_in(member, owner, mail, deliver):
    def link_in(*keys):
        for key in keys:
            send(member, type=key)
        deliver(after=121)
        return unsubscribe_path(mail.received[-1])

    return link_in


def not_emailed(user, tenant=None):
    matrix = selectors.describe_preferences(user, tenant=tenant)["channels"]
    return [key for key in ("invoice", "refund", "summary", "mention", "reply") if not matrix[key]["email"]]


@pytest.mark.parametrize(
    ("sent", "stopped"),
    [(["summary"], ["summary"]), (["invoice"], ["invoice", "refund"]), (["mention", "reply"],) * 2],
)
def test_one_click_stops_the_category_or_else_the_type(member, link_in, client, mail, deliver, sent, stopped):
    assert client.post(link_in(*sent), ONE_CLICK).context["stopped"]
    assert not_emailed(member) == stopped

    send(member, type=stopped[-1], entity=2)
    send(member, type="group_invite")
    deliver(after=121)
    assert [message["Subject"] for message in mail.received[1:]] == ["Owner invited you to join a group"]


def test_it_beats_narrower_choices_and_undoing_brings_them_back(member, link_in, client):
    prefer(member, channels={"invoice": {"email": True, "push": True}, "refund": {"email": False}})
    on = {"categories": {"billing": {"email": True}}, "channels": {"refund": {"email": True}}}
    services.update_tenant_preferences(user=member, tenant="acme", changes=on)
    before = [selectors.describe_preferences(member, tenant=tenant) for tenant in (None, "acme")]
    path = link_in("invoice")

    page = client.post(path)
    assert "Money &lt;b&gt;" in page.text
    assert not_emailed(member) == not_emailed(member, "acme") == ["invoice", "refund"]
    assert client.post(path, {"resume": page.context["resume"] + "x"}).status_code == 404

    assert not client.post(path, {"resume": page.context["resume"]}).context["stopped"]
    assert [selectors.describe_preferences(member, tenant=tenant) for tenant in (None, "acme")] == before


@pytest.mark.parametrize("key", ["invoice", "like"])
def test_the_page_starts_them_again_after_a_click_in_the_mailbox(member, link_in, client, key):
    prefer(member, channels={"like": {"email": True}})
    client.post(path := link_in(key), ONE_CLICK)

    client.post(path, {"resume": client.get(path).context["resume"]})

    assert selectors.describe_preferences(member)["channels"][key]["email"]


def test_a_link_outlives_its_type_and_cannot_be_widened(member, link_in, client):
    path = link_in("summary")
    services.delete_type(key="summary")
    start = path.rpartition(".")[0]

    for altered in (start, f"{start}.{signing.b64_encode(b'channels:mention').decode()}", f"{start}.é"):
        assert client.post(altered).status_code == 404
    assert client.post(path).status_code == 200
    assert selectors.preference_of(member).channels == {"summary": {"email": False}}


def test_a_link_that_a_release_sent_stops_all_email(member, client):
    signature = salted_hmac("transports.unsubscribe", f"member/{member.email}", algorithm="sha256")
    assert client.post(f"/unsubscribe/bWVtYmVy.{signature.hexdigest()[:32]}", ONE_CLICK).status_code == 200
    assert selectors.preference_of(member).email_frequency == "never"


def test_a_link_for_more_types_than_a_header_holds_stops_all_email(member, link_in, client):
    keys = [f"{'t' * 60}{number}" for number in range(12)]
    for key in keys:
        services.define_type(key=key, template="x", channels=["email"])
    client.post(link_in(*keys), ONE_CLICK)
    assert selectors.preference_of(member).email_frequency == "never"
