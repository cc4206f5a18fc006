"""A type's own email, from the call to the mailbox. The guide's calls are made as they are written."""

import json
import re
from pathlib import Path
from unittest.mock import Mock

import pytest

from accounts.services import upsert_user
from notifications import email_templates, services
from notifications.models import NotificationType, Send
from notifications.tasks import drain
from scripts.environment import ROOT
from tests.harness.fixtures.cast import make_user
from tests.operations.admin_pages import opened
from tests.transports.records import send

API = "/api/v1"
SHOP = "https://shop.example.com"
FROM_MJML = (Path(__file__).parent / "mjml/shipped.html").read_text()
ORDER = {
    "due": "2027-03-10T02:00:00Z",
    "path": "/orders/7",
    "lines": [{"name": "Bell & rope", "price": 19.9}],
}


@pytest.fixture
def ada(owner, mail, clock, settings):
    settings.BELFRY_LINK_BASE_URL = SHOP
    user = make_user("ada")
    upsert_user(user_id="ada", fields={"timezone": "America/Los_Angeles"})
    return user


def calls_in(heading):
    sections = re.split("^#+ ", (ROOT / "docs/guides/templates.md").read_text(), flags=re.M)
    [section] = [section for section in sections if section.startswith(heading)]
    calls = re.findall(r"```http\n\w+ (\S+)\n(.*?)```", section, re.S)
    return [(API + path, json.loads(body)) for path, body in calls]


def define(html, **fields):
    services.define_type(
        key="order", email={"subject": "Order", "html": html}, **{"template": "Paid"} | fields
    )


def test_the_guides_first_email(ada, key_client, mail, deliver):
    define_it, send_it = calls_in("Email templates")
    assert key_client.put(*define_it).status_code == 201
    assert key_client.post(*send_it).status_code == 202
    drain()
    deliver(after=121)

    assert mail.received[0].text.splitlines()[:3] == [
        "Dear Ada, it arrives on 9 March at 18:00.",
        "",
        f"Pay €19.90 ({SHOP}/orders/7)",
    ]


@pytest.mark.parametrize("orders", [1, 3, 102])
def test_the_guides_batch_lists_its_items(ada, key_client, mail, deliver, orders):
    define_it, (_, order) = calls_in("A batch that lists")
    assert key_client.put(*define_it).status_code == 201
    services.notify_many([order | {"data": order["data"] | {"id": number}} for number in range(orders)])
    drain()
    deliver(after=721)

    [email] = mail.received
    assert email["Subject"] == f"New orders: {orders}"
    assert re.findall(r"<li>Order (\d+): €19.90</li>", email.html) == [*map(str, range(min(orders, 100)))]
    assert ("And 2 more." in email.html) == (orders == 102)


def test_each_item_has_its_own_actor_words_link_and_time(ada, outsider, mail, deliver):
    define(
        "{% for item in items %}<p>{{ item.actor.id }}|{{ item.message }}|{{ item.url }}|{{ item.entity.id }}"
        "|{{ item.created_at | date: '%s' }}</p>{% endfor %}",
        template="{actor} paid",
        batch_window=600,
    )
    for actor in ("owner", "outsider"):
        send(ada, type="order", actor=actor)
        deliver(after=60)
    deliver(after=721)

    first, second = (int(row.created_at.timestamp()) for row in ada.notifications.order_by("created_at"))
    assert re.findall("<p>(.*?)</p>", mail.received[0].html) == [
        f"owner|Owner paid|{SHOP}/posts/1/|1|{first}",
        f"outsider|Outsider paid|{SHOP}/posts/1/|1|{second}",
    ]


@pytest.mark.parametrize("required", [False, True])
def test_a_document_from_mjml_is_sent_as_that_document(ada, mail, deliver, required):
    define(FROM_MJML, required=required)
    send(ada, type="order", data=ORDER)
    deliver(after=121)

    [email] = mail.received
    html = email.html.replace("\r\n", "\n")
    assert html.startswith(FROM_MJML.partition("<body")[0])
    assert (html.count("<html"), html.count("</body>"), f'href="{SHOP}/orders/7"' in html) == (1, 1, True)
    assert html.partition("</body>")[0].count("/unsubscribe/") == (not required)
    assert email.text.splitlines()[:7:2] == [
        "Dear Ada,",
        "Your order arrives on 9 March, 18:00.",
        "Bell & rope €19.90",
        f"Track it ({SHOP}/orders/7)",
    ]


def test_a_document_may_place_its_unsubscribe_link_and_still_gets_its_buttons(ada, key_client, mail, deliver):
    define('<!-- Hello -->\n<HTML><body><a href="{{ unsubscribe_url }}">Stop</a></BODY></HTML>')
    send(ada, type="order", actions=[{"id": "yes", "label": "Approve"}])
    deliver(after=121)

    [email] = mail.received
    link = str(email["List-Unsubscribe"]).strip("<>")
    assert (email.html.count(link), f'<a href="{link}">Stop</a>' in email.html) == (1, True)
    assert re.search(r"(?s)/choose/.*Approve.*</BODY></HTML>\s*$", email.html)
    assert f"Stop ({link})" in email.text
    preview = key_client.post(f"{API}/types/order/preview", {"recipients": ["ada"]}).json()
    assert '<a href="#">Stop</a>' in preview["email"]["html"]


def test_a_replaced_text_layout_is_plain_text(ada, mail, deliver, settings, tmp_path):
    (tmp_path / "transports").mkdir()
    (tmp_path / "transports/layout.txt").write_text("{{ notice.title }}: {% block content %}{% endblock %}")
    [engine] = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [tmp_path, *engine["DIRS"]]}]
    send(ada, message='"R&D"')
    deliver(after=121)

    assert mail.received[0].text.startswith('"R&D": "R&D"')


def test_the_preview_the_dry_run_and_the_send_name_what_is_missing(ada, key_client):
    html = "{{ data.titel }} {{ user.data.plan }} {{ data.id }}"
    email = {"subject": "{{ actor.display_name }}", "html": html}
    services.define_type(
        key="order",
        template="{actor} commented on {data.issue.name}: {data.id}",
        email=email,
        translations={"de": {"email": email | {"html": "{{ data.nummer }}"}}},
    )
    body = {"type": "order", "data": {"id": 7}, "recipients": ["ada"]}
    german = body | {"recipients": [{"email": "eva@example.com", "locale": "de"}]}

    def missing_in(body):
        send_id = key_client.post(f"{API}/notifications", body).json()["id"]
        queued = key_client.get(f"{API}/sends/{send_id}")
        drain()
        answers = [
            key_client.post(f"{API}/types/order/preview", body),
            key_client.post(f"{API}/notifications", body | {"dry_run": True}),
            queued,
            key_client.get(f"{API}/sends/{send_id}"),
        ]
        [names] = {tuple(answer.json()["missing"]) for answer in answers}
        return names

    assert missing_in(body) == ("actor.display_name", "data.issue.name", "data.titel", "user.data.plan")
    assert missing_in(german) == ("actor.display_name", "data.issue.name", "data.nummer")
    upsert_user(user_id="ada", fields={"data": {"plan": "pro"}})
    assert missing_in(body | {"actor": "owner", "data": {"id": 7, "titel": "", "issue": {"name": "A"}}}) == ()


def test_a_link_that_no_site_is_known_for_is_left_empty_and_the_dry_run_says_so(ada, mail, deliver, settings):
    settings.BELFRY_LINK_BASE_URL = ""
    define('<a href="{{ data.path }}">Order</a>')
    [warning] = services.dry_run(type="order", recipients=["ada"], data=ORDER)["warnings"]
    send(ada, type="order", data=ORDER)
    deliver(after=121)

    assert "/orders/7. Set BELFRY_LINK_BASE_URL" in warning
    assert '<a href="">Order</a>' in mail.received[0].html
    assert mail.received[0].text.splitlines()[0] == "Order"


def test_what_a_send_lacked_is_not_changed_by_editing_its_type(ada, key_client):
    define("{{ data.kode }}")
    send_id = send(ada, type="order", data={"code": 1})
    define("{{ data.code }} {{ data.total }}")

    assert key_client.get(f"{API}/sends/{send_id}").json()["missing"] == ["data.kode"]


def test_missing_tries_one_reader_of_each_kind(ada, key_client, monkeypatch):
    define("{{ user.data.plan }}")
    for number in range(9):
        upsert_user(user_id=f"u{number}", fields={"data": {"plan": number} if number != 4 else {}})
    body = {"type": "order", "recipients": [f"u{number}" for number in range(9)]}
    send_id = key_client.post(f"{API}/notifications", body).json()["id"]
    monkeypatch.setattr(email_templates, "missing", spy := Mock(wraps=email_templates.missing))

    assert key_client.get(f"{API}/sends/{send_id}").json()["missing"] == ["user.data.plan"]
    assert len(spy.call_args.args[0]) == 2


def test_data_that_was_taken_back_is_not_missing(ada, key_client):
    define("{{ data.code }}")
    send_id = send(ada, type="order", data={"code": 1})
    services.retract(entity={"type": "post", "id": "1"})
    drain()

    assert key_client.get(f"{API}/sends/{send_id}").json()["missing"] == []


def test_the_admin_names_what_is_missing(ada, client):
    define("{{ data.kode }}")
    send(ada, type="order", data={"code": 1})
    ada.is_staff = ada.is_superuser = True
    ada.save()
    client.force_login(ada)

    for page in (
        client.get(f"/admin/notifications/send/{Send.objects.get().pk}/change/"),
        client.post(
            "/admin/notifications/notificationtype/-/preview/?key=order",
            opened(client, NotificationType, "order"),
        ),
    ):
        assert "<code>data.kode</code>" in page.text
