"""No alert has a link that fails for its reader, and the operator is told what to set."""

import re

import pytest

from accounts.services import upsert_user
from chat.alerts import jobs
from notifications import destinations, services, tasks
from operations.doctor import links
from tests.transports.records import send

pytestmark = pytest.mark.usefixtures("owner")

OWN, SHOP, OTHER = "http://127.0.0.1:8000", "https://shop.example", "https://other.example"
POST = {"type": "post", "id": "42", "url": "/posts/42"}
UUID = "0199c8a0-5e1f-7c42-9d10-3f6b2a8e4c71"


@pytest.fixture(autouse=True)
def no_link_base(fresh_transports, settings):
    settings.BELFRY_LINK_BASE_URL = ""


@pytest.fixture
def alerted(member, subscribe, push, mail, deliver):
    """Lets the workers run. Returns the push's link, and the email's but for the one that unsubscribes."""
    subscribe(member)

    def run():
        while jobs.chat_alerts.take():
            pass
        tasks.drain()
        deliver()
        deliver(after=121)
        [pushed], [email] = push.received, mail.received
        in_html = [url for url in re.findall(r'href="(.*?)"', email.html) if "/unsubscribe/" not in url]
        assert in_html == [url for url in re.findall(r"http\S+", email.text) if "/unsubscribe/" not in url]
        return pushed["url"], in_html

    return run


def advice():
    return " ".join(finding.fix for finding in links.in_alerts())


@pytest.mark.parametrize(
    ("origins", "link"),
    [([], ""), ([SHOP], f"{SHOP}/posts/42"), ([SHOP, OTHER], ""), (["capacitor://localhost"], "")],
)
def test_a_relative_link_leads_to_the_only_origin_or_is_left_out(member, alerted, settings, origins, link):
    settings.BELFRY_CORS_ORIGINS = origins
    dry_run = services.dry_run(type="mention", actor="owner", entity=POST, recipients=[member.id])
    send(member, entity=POST)

    assert alerted() == (link, [link] if link else [])
    assert ("Set BELFRY_LINK_BASE_URL" in "".join(dry_run["warnings"])) == (not link)
    assert ("Set BELFRY_LINK_BASE_URL" in advice()) == (not link)


@pytest.mark.parametrize(
    ("changes", "link"),
    [
        ({}, ""),
        ({"BELFRY_CORS_ORIGINS": [SHOP]}, f"{SHOP}/"),
        ({"BELFRY_INBOX_URL": f"{SHOP}/bell"}, f"{SHOP}/bell"),
    ],
)
def test_a_chat_alert_asks_for_no_login_without_a_password(
    member, owner, client_for, alerted, settings, changes, link
):
    for name, value in changes.items():
        setattr(settings, name, value)
    chat = client_for(owner).post("/api/v1/chats", {"members": [member.id]}).json()
    client_for(owner).post(f"/api/v1/chats/{chat['id']}/messages", {"content": "Lunch?"})

    assert alerted() == (link, [link] if link else [])
    assert ("Set BELFRY_CHAT_LINK" in advice()) == (not link)


def test_the_dry_run_says_when_an_alert_would_open_nothing(member):
    def warnings():
        return services.dry_run(type="system", message="Hello", recipients=[member.id])["warnings"]

    assert "Set BELFRY_INBOX_URL" in warnings()[0]
    upsert_user(user_id=member.id, fields={"password": "tolling at nine"})
    assert warnings() == []


@pytest.mark.parametrize(
    ("url", "base", "link"),
    [
        (f"/chat/{UUID}/?message=1", SHOP, f"{OWN}/chat/{UUID}/?message=1"),
        (f"/posts/{UUID}/", SHOP, f"{OWN}/posts/{UUID}/"),
        ("/settings/", SHOP, f"{SHOP}/settings/"),
        ("/settings/", "", f"{OWN}/settings/"),
        ("/posts/42", "", ""),
        (f"{OTHER}/7", "", f"{OTHER}/7"),
    ],
)
def test_belfrys_own_pages_stay_on_its_host(member, settings, url, base, link):
    settings.BELFRY_LINK_BASE_URL = base
    member, _ = upsert_user(user_id=member.id, fields={"password": "tolling at nine"})

    assert destinations.for_alert(url, member) == link


@pytest.mark.parametrize(("origins", "target"), [([], "/inbox/"), ([SHOP], f"{SHOP}/posts/42")])
def test_belfrys_own_inbox_opens_no_dead_link(member, client, settings, origins, target):
    settings.BELFRY_CORS_ORIGINS = origins
    send(member, entity=POST, actions=[{"id": "see", "label": "See", "url": "/posts/42"}])
    client.force_login(member)
    page = client.get("/inbox/").text

    assert re.findall(r'data-then="(.*?)"', page) == ([target] if origins else [])
    assert client.get(re.search(r'class="inbox-link[^>]*href="(.*?)"', page)[1]).url == target


def test_email_whose_links_lead_to_this_machine_is_pointed_out(mail, settings):
    assert "Set BELFRY_PUBLIC_URL" in advice()
    settings.BELFRY_PUBLIC_URL = "https://belfry.example.com"
    assert advice() == ""
