"""A block covers every way in which one member of a chat reaches another."""

from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client

from chat.models import Chat, Member
from realtime.events import publishing


def page(user, chat):
    browser = Client()
    browser.force_login(user)
    return browser.get(f"/chat/{chat['id']}/").text


@pytest.mark.parametrize("title", ["", "Just us"])
def test_nobody_writes_in_a_chat_of_two_and_each_page_says_what_is_true(
    title, as_owner, as_member, owner, member
):
    chat = as_owner("post", "/chats", {"members": [member.id], "title": title})
    message = as_owner.say(chat)
    as_member("put", "/blocks/owner", status=204)

    for caller in (as_owner, as_member):
        for method, path, body in [
            ("post", f"/chats/{chat['id']}/messages", {"content": "Hi"}),
            ("post", f"/chats/{chat['id']}/typing", {}),
            ("put", f"/messages/{message['id']}/reactions/👍", None),
        ]:
            assert caller.refusal(method, path, body) == (403, "blocked")
    assert as_owner.refusal("patch", f"/messages/{message['id']}", {"content": "Worse"}) == (403, "blocked")
    if title:
        assert as_owner.refusal("patch", f"/chats/{chat['id']}", {"title": "Worse"}) == (403, "blocked")
    assert as_member.view(chat)["unread_count"] == 0
    assert "You have blocked" in page(member, chat)
    assert "whom you block" not in page(owner, chat)


def test_in_a_larger_chat_their_messages_arrive_folded_and_nothing_else_does(
    as_owner, as_member, as_outsider, member, monkeypatch
):
    chat = as_owner("post", "/chats", {"members": ["member", "outsider"], "title": "Three"})
    mine, neutral = as_member.say(chat), as_outsider.say(chat)
    as_member.read(neutral)
    as_member("put", "/blocks/owner", status=204)
    left_out = []
    monkeypatch.setattr(publishing, "to_room", lambda *frame, except_users: left_out.extend(except_users))

    message = as_owner.say(chat, "Still here")
    as_owner("put", f"/messages/{neutral['id']}/reactions/🐍")
    as_owner("post", f"/chats/{chat['id']}/typing", {})

    assert as_owner.refusal("put", f"/messages/{mine['id']}/reactions/🐍") == (403, "blocked")
    assert as_member.history(chat)[0] == message | {
        "blocked": True,
        "sender": message["sender"] | {"blocked": True},
    }
    assert (as_member.view(chat)["unread_count"], as_member("get", "/chats")["unread_chats"]) == (0, 0)
    assert left_out == ["owner", "member"]
    shown = page(member, chat)
    assert "🐍" not in shown
    assert shown.count("Still here") == 1
    assert (
        "Still here"
        in shown.partition("<details><summary>A message from someone you block")[2].partition("</details>")[0]
    )


def test_an_upgrade_takes_away_a_title_that_came_after_the_block(as_owner, as_member, as_outsider):
    chat = as_owner("post", "/chats", {"members": ["member", "outsider"]})
    path = f"/chats/{chat['id']}"
    as_owner("patch", path, {"title": "Ringers"})
    as_member("put", "/blocks/owner", status=204)
    for title in ("Nasty", "Nastier"):
        as_owner("patch", path, {"title": title})
    as_outsider("put", "/blocks/owner", status=204)
    Chat.objects.update(titled_by=None)
    Member.objects.update(kept_title=None)

    import_module("chat.migrations.0012_who_wrote_titles").keep_titles_from_blockers(apps, None)

    assert [caller("get", path)["title"] for caller in (as_member, as_outsider)] == ["Ringers", "Nastier"]
    as_member("delete", "/blocks/owner", status=204)
    assert as_member("get", path)["title"] == "Nastier"
