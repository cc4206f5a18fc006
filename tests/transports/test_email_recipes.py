"""Makes the calls of docs/guides/email.md as they are written."""

import json
import re
from datetime import UTC, datetime

import pytest

from accounts.models import User
from notifications.models import Content
from notifications.tasks import drain
from scripts.environment import ROOT
from tests.harness.fixtures.cast import make_user

pytestmark = pytest.mark.once


@pytest.fixture
def follow(key_client, mail, clock):
    make_user("ada")
    make_user("bob")

    def follow(heading):
        recipe = (ROOT / "docs/guides/email.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
        for method, path, body in re.findall(r"```http\n(\w+) (\S+)\n(.*?)```", recipe, re.S):
            answer = getattr(key_client, method.lower())(f"/api/v1{path}", json.loads(body))
            assert answer.status_code < 300, answer.json()
            drain()

    return follow


def test_an_invitation(follow, mail, deliver, key_client):
    follow("An invitation")
    deliver()

    [message] = mail.received
    assert (message["Subject"], message["Reply-To"]) == ("Ada invites you to Acme", "Ada <ada@example.com>")
    assert 'href="http://127.0.0.1:8000/invitations/7"' in message.html
    assert "account" not in message.html + message.text
    [send] = key_client.get("/api/v1/sends?cancel_key=invitation-7").json()["results"]
    assert key_client.get(f"/api/v1/sends/{send['id']}").json()["channels"] == {"email": {"sent": 1}}


def test_a_login_code(follow, mail, deliver, clock):
    clock.move_to(datetime(2040, 1, 31, 9, tzinfo=UTC))
    follow("A login code")
    deliver()
    assert [message["Subject"] for message in mail.received] == ["Your code is 481516"]

    deliver(after=600)
    drain()

    assert Content.objects.get().data == {}


def test_an_invoice(follow, mail, deliver):
    follow("An invoice from a workspace's own sender")
    deliver()

    [message] = mail.received
    [pdf] = message.iter_attachments()
    assert (message["From"], message.recipients) == (
        "Acme Billing <billing@acme.example>",
        ["grace@example.org", "archive@acme.example"],
    )
    assert (pdf.get_content_type(), pdf.get_content()) == ("application/pdf", b"%PDF-1.7\n")
    assert "Dear Grace, your invoice for €19.90" in message.text
    assert User.objects.get(id="grace").notifications.count() == 1


def test_a_batch(follow, mail, deliver):
    for _ in range(3):
        follow("A batch that lists its items")
    deliver(after=600)

    [message] = mail.received
    assert message.html.count("<li>Ada: Moved to Done</li>") == 3
