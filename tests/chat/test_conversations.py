import pytest

from accounts.services import block, upsert_user, upsert_users
from realtime.services.access import who_may_see


def test_pair_has_one_direct_chat(direct, as_member, as_owner):
    again = as_member("post", "/chats", {"members": ["owner", "member"]}, status=200)
    titled = as_owner("post", "/chats", {"members": ["member"], "title": "Plans"}, status=201)

    assert again["id"] == direct["id"] != titled["id"]
    assert (direct["room"], direct["kind"]) == (f"chat:{direct['id']}", "direct")
    assert (direct["peer"]["id"], again["peer"]["id"], titled["peer"]) == ("member", "owner", None)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"members": []}, "invalid"),
        ({"members": ["owner"]}, "invalid"),
        ({"members": ["member", "nobody"]}, "unknown_user"),
        ({"members": ["member"], "title": "x" * 201}, "invalid"),
    ],
)
def test_bad_chat_is_refused_whole(as_owner, member, body, code):
    assert as_owner.refusal("post", "/chats", body) == (400, code)
    assert as_owner("get", "/chats")["results"] == []


def test_direct_chat_keeps_its_two_members(direct, as_owner, outsider):
    path = f"/chats/{direct['id']}"
    assert as_owner.refusal("post", f"{path}/members", {"add": ["outsider"]}) == (400, "direct_chat")
    assert as_owner.refusal("post", f"{path}/leave") == (400, "direct_chat")
    assert as_owner.refusal("patch", path, {"title": "Us"}) == (400, "direct_chat")


def test_block_stops_a_direct_chat_both_ways(direct, owner, member, as_owner, as_member):
    message = as_owner.say(direct)
    block(blocker=member, blocked=owner)

    for call in [
        ("post", "/chats", {"members": ["member"]}),
        ("post", "/chats", {"members": ["member"], "title": "A way around"}),
        ("post", f"/chats/{direct['id']}/messages", {"content": "Hi"}),
        ("post", f"/chats/{direct['id']}/typing", {"active": True}),
        ("patch", f"/messages/{message['id']}", {"content": "Hi"}),
        ("put", f"/messages/{message['id']}/reactions/👍"),
    ]:
        assert as_owner.refusal(*call) == (403, "blocked")
    assert as_member.refusal("post", f"/chats/{direct['id']}/messages", {"content": "Hi"}) == (403, "blocked")
    assert [said["content"] for said in as_member.history(direct)] == [message["content"]]


def test_non_member_finds_nothing(group, as_owner, as_outsider):
    message = as_owner.say(group)
    calls = [
        ("get", "/chats/{chat}"),
        ("patch", "/chats/{chat}", {"muted": True}),
        ("get", "/chats/{chat}/members"),
        ("post", "/chats/{chat}/members", {"add": ["outsider"]}),
        ("patch", "/chats/{chat}/members/member", {"role": "owner"}),
        ("delete", "/chats/{chat}/members/member"),
        ("post", "/chats/{chat}/leave"),
        ("post", "/chats/{chat}/read", {"message_id": message["id"]}),
        ("post", "/chats/{chat}/typing", {"active": True}),
        ("get", "/chats/{chat}/messages"),
        ("post", "/chats/{chat}/messages", {"content": "Hi"}),
        ("post", "/chats/{chat}/attachments"),
        ("get", "/messages/search?q=hello&chat={chat}"),
        ("get", "/messages/{message}"),
        ("patch", "/messages/{message}", {"content": "Hi"}),
        ("delete", "/messages/{message}"),
        ("post", "/messages/{message}/hide"),
        ("get", "/messages/{message}/revisions"),
        ("put", "/messages/{message}/reactions/👍"),
    ]
    for method, path, *body in calls:
        hidden = as_outsider.refusal(method, path.format(chat=group["id"], message=message["id"]), *body)
        missing = as_outsider.refusal(method, path.format(chat="none", message="none"), *body)
        assert hidden == missing
        assert hidden[0] == 404, path


def test_new_member_sees_the_history_but_has_nothing_unread(group, as_owner, as_outsider, replayed):
    earlier = as_owner.say(group)
    added = as_owner("post", f"/chats/{group['id']}/members", {"add": ["outsider", "member"]})
    later = as_owner.say(group)

    assert added == {"added": ["outsider"], "removed": []}
    assert as_outsider.history(group) == [later, earlier]
    assert as_outsider.view(group)["unread_count"] == 1
    [frame] = replayed("user:outsider")
    assert frame["event"] == "chat:added"
    assert (frame["data"]["room"], frame["data"]["seq"]) == (group["room"], earlier["seq"])


def test_removed_member_loses_the_chat(group, as_owner, as_member, replayed):
    as_owner.say(group)
    as_owner("delete", f"/chats/{group['id']}/members/member")

    listed = as_member("get", "/chats")
    assert (listed["results"], listed["unread_chats"]) == ([], 0)
    assert who_may_see(group["room"], ["owner", "member"]) == {"owner"}
    assert [frame["event"] for frame in replayed("user:member")] == ["noop", "chat:removed"]


def test_only_owners_manage_a_group(group, as_owner, as_member, outsider):
    path = f"/chats/{group['id']}"
    calls = [("patch", path, {"title": "Mine"}), ("post", f"{path}/members", {"add": ["outsider"]})]
    for call in [
        *calls,
        ("delete", f"{path}/members/owner"),
        ("patch", f"{path}/members/member", {"role": "owner"}),
    ]:
        assert as_member.refusal(*call) == (403, "owner_required")

    as_owner("patch", f"{path}/members/member", {"role": "owner"})
    for call in calls:
        as_member(*call)
    assert (as_owner.view(group)["title"], as_owner.view(group)["member_count"]) == ("Mine", 3)


def test_group_always_has_an_owner(group, as_owner, as_member):
    path = f"/chats/{group['id']}"
    assert as_owner.refusal("patch", f"{path}/members/owner", {"role": "member"}) == (409, "last_owner")
    as_owner("post", f"{path}/leave")
    assert as_member.view(group)["role"] == "owner"


def test_rename_reaches_everyone_and_mute_only_oneself(group, as_owner, as_member, replayed):
    as_owner.say(group)
    as_owner("patch", f"/chats/{group['id']}", {"title": "Tower"})
    assert as_member("get", "/chats")["unread_chats"] == 1
    as_member("patch", f"/chats/{group['id']}", {"muted": True})

    assert [(each["data"]["title"], each["data"]["muted"]) for each in replayed("user:owner", 1)] == [
        ("Tower", False)
    ]
    assert replayed("user:member")[-1]["data"] == {"chat_id": group["id"], **as_member.view(group)}
    assert as_member("get", "/chats")["unread_chats"] == 0


@pytest.mark.django_db(transaction=True)
def test_group_of_ten_thousand_is_full(as_owner, outsider):
    others = [f"u{number}" for number in range(9999)]
    upsert_users(users={each: {} for each in others})
    assert as_owner.refusal("post", "/chats", {"members": [*others, "outsider"]}) == (400, "too_many_members")

    chat = as_owner("post", "/chats", {"members": others})
    path = f"/chats/{chat['id']}/members"
    assert chat["member_count"] == 10_000
    assert as_owner.refusal("post", path, {"add": ["outsider"]}) == (400, "too_many_members")
    as_owner("post", path, {"add": ["outsider"], "remove": ["u0"]})


def test_chats_are_listed_by_activity(group, direct, as_owner, as_member):
    message = as_owner.say(group)
    first = as_member("get", "/chats", {"limit": 1})
    second = as_member("get", first["next"])

    assert [(each["id"], each["seq"], each["last_message"]) for each in first["results"]] == [
        (group["id"], 1, message)
    ]
    assert ([each["id"] for each in second["results"]], second["next"]) == ([direct["id"]], None)


def test_backend_acts_on_a_users_behalf(as_backend, as_member, owner, outsider):
    chat = as_backend("post", "/chats", {"members": ["owner", "member"], "title": "Support"})
    path = f"/chats/{chat['id']}/messages"
    message = as_backend.say(chat, sender="owner")

    assert as_member.history(chat) == [message]
    assert (message["sender"]["id"], as_backend.members(chat)["owner"]["role"]) == ("owner", "owner")
    assert as_backend.refusal("post", path, {"content": "Hi"}) == (400, "invalid")
    assert as_backend.refusal("post", path, {"content": "Hi", "sender": "outsider"})[0] == 404
    assert as_member.refusal("post", path, {"content": "Hi", "sender": "owner"}) == (403, "key_required")
    upsert_user(user_id="owner", fields={"is_active": False})
    assert as_backend.refusal("post", path, {"content": "Hi", "sender": "owner"}) == (403, "inactive_user")
