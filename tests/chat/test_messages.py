from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.services import upsert_users
from chat.models import Message, Revision
from chat.services import policy, retention
from core.models import IdempotencyRecord
from tests.harness.fixtures.cast import make_user
from tests.harness.machine import unique


def no_spam(*, sender, chat, content, editing):
    return f"No spam, {sender.username}." if "spam" in content else None


def test_repeated_request_returns_the_first_message(group, direct, as_owner, as_member):
    first = as_owner.say(group, "One", request_id="r")
    body = {"content": "Two", "request_id": "r"}

    assert as_owner.say(group, "One", request_id="r", status=200) == first
    assert as_member.say(group, **body)["seq"] == 2
    assert as_owner.say(direct, **body)["content"] == "Two"


def test_a_request_id_is_refused_for_another_message_even_after_an_edit(group, as_owner):
    first = as_owner.say(group, "One", request_id="r")
    as_owner("patch", f"/messages/{first['id']}", {"content": "Two"})

    for other in ({"content": "Two"}, {"data": {"card": 1}}, {"reply_to": first["id"]}):
        body = {"content": "One", "request_id": "r"} | other
        assert as_owner.refusal("post", f"/chats/{group['id']}/messages", body) == (409, "request_id_reused")
    assert [as_owner.say(group, "One", request_id="r", status=200)] == as_owner.history(group)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("", "empty_message"),
        (" \n\u200b", "empty_message"),
        ("é" * 10_001, "message_too_long"),
        (7, "invalid"),
    ],
    ids=["empty", "invisible", "long", "number"],
)
def test_bad_content_is_refused(group, as_owner, content, code):
    message = as_owner.say(group, "🔔" * 10_000)
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", {"content": content}) == (400, code)
    assert as_owner.refusal("patch", f"/messages/{message['id']}", {"content": content}) == (400, code)
    assert as_owner.history(group) == [message]


def test_sending_is_rate_limited(as_user, settings, db):
    caller = as_user(make_user(unique("quick")))
    chat = caller("post", "/chats", {"members": [], "title": "Notes"})
    settings.BELFRY_COMMAND_BURST, settings.BELFRY_COMMAND_RATE = 2, 0.01
    caller.say(chat), caller.say(chat)
    assert caller.refusal("post", f"/chats/{chat['id']}/messages", {"content": "3"}) == (429, "rate_limited")


def test_rest_and_pages_spend_from_one_bucket(as_user, client, settings, db):
    user = make_user(unique("quick"))
    caller = as_user(user)
    chat = caller("post", "/chats", {"members": [], "title": "Notes"})
    client.force_login(user, backend="accounts.logins.NameOrEmailBackend")
    settings.BELFRY_COMMAND_BURST, settings.BELFRY_COMMAND_RATE = 1, 0.01
    message = caller.say(chat)

    assert client.post(f"/chat/{chat['id']}/send/", {"content": "2"}).status_code == 429
    caller.read(message)  # each action has a bucket of its own


def test_policy_refuses_messages_and_edits_but_not_a_repeat(group, as_owner, settings):
    message = as_owner.say(group, "spam", request_id="r")
    settings.BELFRY_CHAT_CONTENT_POLICY = f"{__name__}.no_spam"

    for method, path in [("post", f"/chats/{group['id']}/messages"), ("patch", f"/messages/{message['id']}")]:
        error = as_owner(method, path, {"content": "more spam"}, status=400)["error"]
        assert (error["code"], error["message"]) == ("content_refused", "No spam, owner.")
    card = {"content": "Look", "data": {"lines": [{"text": "more spam"}]}}
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", card) == (400, "content_refused")
    assert as_owner.say(group, "spam", request_id="r", status=200) == message
    assert as_owner.say(group, "eggs")["seq"] == 2


def test_misspelt_policy_names_its_setting(settings):
    settings.BELFRY_CHAT_CONTENT_POLICY = "chat.services.policy.nothing"
    with pytest.raises(ImproperlyConfigured, match="BELFRY_CHAT_CONTENT_POLICY"):
        policy.content_policy()


def test_sending_to_two_and_to_two_hundred_takes_the_same_queries(group, as_owner):
    crowd = {f"u{number}": {} for number in range(200)}
    upsert_users(users=crowd)
    counts = []
    for chat in [group, as_owner("post", "/chats", {"members": list(crowd)})]:
        with CaptureQueriesContext(connection) as queries:
            as_owner.say(chat)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert Message.objects.count() == 2


def test_edit_works_for_fifteen_minutes_and_keeps_its_history(clock, group, as_owner, as_member):
    path = f"/messages/{as_owner.say(group, 'One')['id']}"
    assert as_member.refusal("patch", path, {"content": "Mine"}) == (403, "sender_required")
    clock.shift(timedelta(minutes=15))
    edited = as_owner("patch", path, {"content": "*Two*"})
    clock.shift(timedelta(milliseconds=1))

    assert as_owner.refusal("patch", path, {"content": "Three"}) == (403, "edit_window_closed")
    assert as_owner("patch", path, {"content": "*Two*"}) == edited
    assert edited["html"] == "<p><em>Two</em></p>"
    assert as_member("get", f"{path}/revisions")["results"] == [
        {"content": "*Two*", "written_at": edited["edited_at"]},
        {"content": "One", "written_at": edited["created_at"]},
    ]


def test_edits_are_limited(group, as_owner, settings):
    settings.BELFRY_CHAT_MAX_EDITS = 1
    path = f"/messages/{as_owner.say(group)['id']}"
    as_owner("patch", path, {"content": "Two"})
    assert as_owner.refusal("patch", path, {"content": "Three"}) == (403, "too_many_edits")


def test_sender_deletes_for_an_hour_and_an_owner_at_any_time(clock, group, as_user, owner, member):
    first, second = (f"/messages/{as_user(member).say(group)['id']}" for _ in range(2))
    owners = f"/messages/{as_user(owner).say(group)['id']}"
    assert as_user(member).refusal("delete", owners) == (403, "sender_required")
    clock.shift(timedelta(hours=1))
    marker = as_user(member)("delete", first)
    clock.shift(timedelta(milliseconds=1))

    assert (marker["deleted"], marker["content"], marker["deleted_by"]) == (True, "", "member")
    assert as_user(member).refusal("delete", second) == (403, "delete_window_closed")
    assert as_user(member)("delete", first) == marker
    assert as_user(owner)("delete", second)["deleted_by"] == "owner"


def test_nobody_owns_a_direct_chat(direct, as_owner, as_member):
    assert as_owner.refusal("delete", f"/messages/{as_member.say(direct)['id']}") == (403, "sender_required")


def test_delete_with_a_stray_option_deletes_nothing(group, as_owner):
    message = as_owner.say(group)
    assert as_owner.refusal("delete", f"/messages/{message['id']}?for=me") == (400, "invalid")
    assert as_owner.history(group) == [message]


def test_deleted_text_vanishes_everywhere(group, as_owner, as_member, replayed):
    message = as_owner.say(group, "secret one", request_id="r")
    path = f"/messages/{message['id']}"
    as_owner("patch", path, {"content": "secret two"})
    as_member("put", f"{path}/reactions/👍")
    assert as_member.say(group, "Really?", reply_to=message["id"])["reply_to"]["content"] == "secret two"
    as_owner("delete", path)

    everything = [
        as_member.history(group),
        as_member("get", "/chats"),
        as_member("get", path),
        as_member("get", f"{path}/revisions"),
        as_member("get", "/messages/search", {"q": "secret"}),
        as_owner.say(group, "secret one", request_id="r", status=200),
        replayed(group["room"]),
        replayed("user:member"),
    ]
    assert "secret" not in str(everything)
    assert [each["event"] for each in replayed(group["room"])] == [
        *["noop"] * 3,
        "message",
        "message:deleted",
    ]
    assert as_owner.refusal("patch", path, {"content": "Back"}) == (409, "message_deleted")


def test_permitted_staff_read_deleted_text_for_ninety_days(clock, group, as_owner):
    gone, kept = as_owner.say(group, "One"), as_owner.say(group, "One")
    for each in (gone, kept):
        as_owner("patch", f"/messages/{each['id']}", {"content": "Two"})
    as_owner("delete", f"/messages/{gone['id']}")
    staff = User.objects.create_user("staff", is_staff=True)

    def readable():
        revisions = retention.revisions_for(User.objects.get(id=staff.id)).filter(message=gone["id"])
        return [each.content for each in revisions.order_by("-id")]

    assert readable() == []
    staff.user_permissions.add(Permission.objects.get(codename="read_deleted_message"))

    clock.shift(timedelta(days=90, seconds=-1))
    retention.purge()
    assert readable() == ["Two", "One"]
    clock.shift(timedelta(seconds=1))
    assert readable() == []
    retention.purge()
    assert [str(each.message_id) for each in Revision.objects.all()] == [kept["id"]]


def test_delete_for_me_affects_nobody_else(group, as_owner, as_member, replayed):
    first, second = as_owner.say(group, "One"), as_owner.say(group, "Two")
    for _ in range(2):
        as_member("post", f"/messages/{second['id']}/hide")

    view = as_member.view(group)
    assert (as_member.history(group), view["last_message"], view["unread_count"]) == ([first], first, 1)
    assert as_member("get", "/messages/search", {"q": "two"})["results"] == []
    assert (as_owner.history(group), as_owner.view(group)["last_message"]) == ([second, first], second)
    assert [each["event"] for each in replayed("user:member", 1)] == ["message:hidden", "chat:updated"]


def test_reply_cannot_quote_another_chat(group, direct, as_owner):
    body = {"content": "Look", "reply_to": as_owner.say(direct)["id"]}
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", body) == (400, "invalid")


def test_reactions_are_added_once_and_taken_back(group, as_owner, as_member, settings):
    settings.BELFRY_CHAT_MAX_REACTIONS = 1
    path = f"/messages/{as_owner.say(group)['id']}/reactions"
    for caller in (as_owner, as_member, as_member):
        shown = caller("put", f"{path}/👍")

    assert shown["reactions"] == [{"emoji": "👍", "user_ids": ["owner", "member"]}]
    assert as_owner.refusal("put", f"{path}/🎉") == (409, "too_many_reactions")
    assert as_owner("delete", f"{path}/👍")["reactions"] == [{"emoji": "👍", "user_ids": ["member"]}]


def test_reaction_is_one_emoji(group, as_owner):
    path = f"/messages/{as_owner.say(group)['id']}/reactions"
    for emoji in ["❤️", "👍🏽", "🇩🇪", "1️⃣", "👩‍👩‍👧", "🏳️‍🌈"]:
        assert as_owner("put", f"{path}/{emoji}")["reactions"][-1]["emoji"] == emoji
    for text in ["a", "<b>", "👍👍", "1"]:
        assert as_owner.refusal("put", f"{path}/{text}") == (400, "invalid")


def test_idempotency_key_repeats_a_message_but_keeps_no_text(direct, as_owner, as_backend):
    path, body, key = (
        f"/chats/{direct['id']}/messages",
        {"content": "secret", "sender": "owner"},
        {"Idempotency-Key": "k"},
    )
    first, again = (as_backend("post", path, body, headers=key, status=201) for _ in range(2))
    chats = [as_owner("post", "/chats", {"members": ["member"]}, headers=key, status=200) for _ in range(2)]
    assert first == again == chats[0]["last_message"] == chats[1]["last_message"]
    as_backend("post", path, {**body, "content": "other"}, headers=key, status=409)

    marker = as_owner("delete", f"/messages/{first['id']}")
    assert as_backend("post", path, body, headers=key, status=201) == marker
    assert "secret" not in str(list(IdempotencyRecord.objects.values()))


@pytest.mark.parametrize("request_id", ["q83v/Zz+8A==", 7, "x" * 128], ids=["base64", "number", "longest"])
def test_request_id_is_any_short_text(group, as_owner, request_id):
    first = as_owner.say(group, request_id=request_id)
    again = as_owner.say(group, request_id=str(request_id), status=200)
    assert (first["request_id"], again) == (str(request_id), first)
    for bad in ("x" * 129, True, ["r"]):
        body = {"content": "Hello", "request_id": bad}
        assert as_owner.refusal("post", f"/chats/{group['id']}/messages", body) == (400, "invalid")


def test_commands_on_a_message_may_name_its_chat_too(site):
    ada = site.new_user("ada")
    chat = {"chat_id": ada.api.post("/chats", json={"members": [], "title": "Notes"}).json()["id"]}
    socket = site.connect(ada)
    about = {**chat, "message_id": socket.call("message:send", {**chat, "content": "One"})["data"]["id"]}

    assert socket.call("message:edit", {**about, "content": "Two"})["data"]["content"] == "Two"
    for command in ("message:hide", "message:delete"):
        assert list(socket.call(command, {**about, "for": "me"})["data"]["fields"]) == ["for"]
    assert socket.call("message:delete", about)["data"]["deleted"]


@pytest.mark.parametrize(
    ("first", "second", "distinct"),
    [
        ("❤\ufe0f", "❤", 1),
        ("☺", "☺\ufe0e", 1),
        ("1\u20e3", "1\ufe0f\u20e3", 1),
        ("🏳\ufe0f\u200d🌈", "🏳\u200d🌈", 1),
        ("👍", "👍🏽", 2),
    ],
)
def test_a_variation_selector_makes_no_other_reaction(group, as_owner, as_member, first, second, distinct):
    path = f"/messages/{as_owner.say(group)['id']}/reactions"
    as_owner("put", f"{path}/{first}")

    reactions = as_member("put", f"{path}/{second}")["reactions"]

    assert [each["emoji"] for each in reactions] == [first, second][:distinct]
    left = as_owner("delete", f"{path}/{second}")["reactions"]
    assert sum(len(each["user_ids"]) for each in left) == distinct
