"""A message's `data` and `actions`."""
# ruff: noqa: F401, F811 (fixtures are imported, then named as arguments)

import pytest

from accounts.personal_data.privacy import erase_user
from chat.models import Choice, Message
from tests.chat.test_alerts import pushed
from tests.harness.exports import export_of
from tests.transports.conftest import (
    certificate,
    clock,
    deliver,
    fresh_transports,
    loopback_only,
    new_push_service,
    new_receiver,
    push,
    running,
    subscribe,
    trusted,
)

ACTIONS = [{"id": "yes", "label": "Accept"}, {"id": "no", "label": "Decline", "url": "/offers/7"}]


@pytest.fixture
def card(as_backend, group):
    return as_backend.say(group, "", sender="owner", data={"offer": "walrus"}, actions=ACTIONS)


def test_data_is_for_the_page_and_in_no_alert_or_search(pushed, card, group, as_member):
    assert (card["data"], card["actions"], card["stream"]) == ({"offer": "walrus"}, ACTIONS, None)
    assert as_member.history(group) == [card]
    assert as_member("get", "/messages/search?q=walrus")["results"] == []
    assert pushed() == [("Owner in Bell ringers", "Sent a message")]


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"text": "x" * 4090}},
        {"data": []},
        {"actions": ACTIONS * 2},
        {"actions": [{"id": "a", "label": "A", "url": "javascript:alert(1)"}]},
    ],
)
def test_what_does_not_fit_is_refused(fields, as_backend, group):
    body = {"content": "Hi", "sender": "owner", **fields}
    assert as_backend.refusal("post", f"/chats/{group['id']}/messages", body) == (400, "invalid")


def test_a_user_gives_data_but_no_actions(as_member, group):
    assert as_member.say(group, data={"at": [1, 2]})["data"] == {"at": [1, 2]}
    assert as_member.refusal("post", f"/chats/{group['id']}/messages", {"actions": ACTIONS}) == (
        403,
        "key_required",
    )


def test_each_member_chooses_once_and_sees_only_their_own_choice(
    card, group, as_owner, as_member, as_outsider, new_receiver, deliver, replayed
):
    receiver, path = new_receiver(events=["message.action"]), f"/messages/{card['id']}/actions"

    chosen = as_member("post", f"{path}/yes")

    assert (chosen["action_taken"]["id"], as_member("post", f"{path}/yes")) == ("yes", chosen)
    assert as_member.refusal("post", f"{path}/no") == (409, "action_taken")
    assert as_owner.refusal("post", f"{path}/maybe") == (404, "unknown_action")
    assert as_outsider.refusal("post", f"{path}/yes") == (404, "message_not_found")
    assert (as_owner.history(group), as_member.history(group)) == ([card], [chosen])
    assert replayed(group["room"], reader="member")[0]["data"] == chosen
    assert replayed(group["room"], reader="owner")[0]["data"] == card
    assert replayed("user:member")[-1]["data"]["action_taken"] == chosen["action_taken"]
    as_owner("post", f"{path}/no")
    marker = as_owner("delete", f"/messages/{card['id']}")
    deliver()
    assert sorted(
        (call["user_id"], call["action"], call["id"]) for call in receiver.events("message.action")
    ) == [
        ("member", "yes", card["id"]),
        ("owner", "no", card["id"]),
    ]
    assert (marker["data"], marker["actions"]) == (None, [])
    assert as_member.refusal("post", f"{path}/yes") == (409, "message_deleted")


def test_cards_and_choices_are_exported_and_erased(card, as_owner, owner):
    as_owner("post", f"/messages/{card['id']}/actions/yes")
    exported = export_of(owner)["chat"]
    assert (exported["messages"][0]["data"], exported["choices"][0]["action"]) == (card["data"], "yes")

    erase_user(user=owner)

    assert (list(Message.objects.values_list("data", "actions")), Choice.objects.count()) == (
        [(None, None)],
        0,
    )


def test_only_a_keys_message_has_headings_and_tables(pushed, as_backend, as_owner, group):
    text = "# Bells\n\n| Name | Kg |\n|---|--:|\n| Tom | 900 |"

    html = as_backend.say(group, text, sender="owner")["html"]

    assert ("<h1>Bells</h1>" in html, '<td align="right">900</td>' in html) == (True, True)
    assert pushed() == [("Owner in Bell ringers", "Bells Name Kg Tom 900")]
    assert as_owner.say(group, text)["html"].startswith("<p># Bells</p>\n<p>| Name")


def test_a_chats_alerts_and_mentions_are_its_tenants(pushed, push, as_backend, as_owner, as_member):
    as_backend(
        "put", "/tenants/acme", {"name": "Acme", "logo_url": "https://example.com/acme.png"}, status=201
    )
    chat = as_backend("post", "/chats", {"members": ["owner", "member"], "tenant": "acme"})
    as_owner.say(chat)
    as_owner.say(chat, "@member")

    assert len(pushed()) == 2
    assert [received["icon"] for received in push.received] == ["https://example.com/acme.png"] * 2
    assert [mention["tenant"] for mention in as_member("get", "/notifications")["results"]] == ["acme"]
