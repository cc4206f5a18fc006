from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.personal_data.privacy import erase_user
from chat.models import Message, Revision
from realtime.models import Event
from tests.harness.fixtures.cast import make_user


def test_export_holds_ones_own_share(group, as_owner, as_member, as_backend):
    mine, theirs = as_owner.say(group, "Mine"), as_member.say(group, "Theirs")
    as_owner("patch", f"/messages/{mine['id']}", {"content": "Still mine"})
    as_owner("put", f"/messages/{theirs['id']}/reactions/👍")

    exported = as_backend("get", "/users/owner/export")["chat"]
    assert [each["title"] for each in exported["chats"]] == ["Bell ringers"]
    assert [each["content"] for each in exported["messages"] + exported["revisions"]] == [
        "Still mine",
        "Mine",
    ]
    assert exported["reactions"] == [{"message_id": theirs["id"], "emoji": "👍"}]


def test_erasure_leaves_no_name_and_no_text(as_user, as_member, replayed):
    zebulon = make_user("zebulon")
    caller = as_user(zebulon)
    chats = [caller("post", "/chats", {"members": ["member"], "title": title}) for title in ("", "Group")]
    for chat in chats:
        message = caller.say(chat, "secret", request_id="secret")
        caller("patch", f"/messages/{message['id']}", {"content": "secret too"})
        reply = as_member.say(chat, "Reply", reply_to=message["id"])
        caller("put", f"/messages/{reply['id']}/reactions/👍")
    caller("delete", f"/messages/{reply['id']}")

    erase_user(user=zebulon)

    left = [as_member("get", "/chats"), replayed("user:member"), list(Event.objects.values())]
    left += [(as_member.history(chat), as_member.members(chat), replayed(chat["room"])) for chat in chats]
    assert "secret" not in str(left)
    assert "zebulon" not in str(left).lower()
    assert [each.content for each in Revision.objects.all()] == ["Reply"]
    assert as_member.view(chats[1])["role"] == "owner"
    assert as_member.refusal("post", f"/chats/{chats[0]['id']}/messages", {"content": "Hi"}) == (
        403,
        "chat_closed",
    )
    make_user("zebulon")
    assert as_member("post", "/chats", {"members": ["zebulon"]})["id"] != chats[0]["id"]


def test_erasure_shares_its_queries_between_chats(as_user, as_member, replayed):
    def queries_to_erase(name, chat_count):
        caller = as_user(user := make_user(name))
        chats = [
            as_member("post", "/chats", {"members": [name], "title": "Group"}) for _ in range(chat_count)
        ]
        for chat in chats:
            caller.say(chat, "secret")
        with CaptureQueriesContext(connection) as queries:
            erase_user(user=user)
        count = len(queries)
        for chat in chats:
            left, blanked = replayed(chat["room"])[-2:]
            assert (left["data"]["member_count"], blanked["event"]) == (1, "message:deleted")
        return count

    assert queries_to_erase("busy", 41) - queries_to_erase("quiet", 1) < 40 * 18
    assert set(Message.objects.values_list("sender", "content")) == {(None, "")}
