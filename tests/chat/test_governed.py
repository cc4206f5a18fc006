"""A marketplace's chat between a buyer (`owner`) and a seller (`member`)."""

import logging
from functools import partial

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.auth.keys import create_key
from accounts.services import block
from chat.models import Chat
from realtime.models import Room
from tests.chat.conftest import Caller
from tests.chat.test_attachments import stored, upload  # noqa: F401 (a fixture)
from tests.harness.fixtures.cast import client_with
from tests.notifications.test_races import together

ORDER = {"members": ["owner", "member"], "managed": True, "key": "order-7", "data": {"order": 7}}


@pytest.fixture
def order(as_backend, owner, member):
    return as_backend("post", "/chats", ORDER)


def test_only_a_key_changes_a_managed_chat(order, as_backend, as_owner, as_member, outsider):
    path = f"/chats/{order['id']}"
    assert (order["kind"], order["managed"], order["key"]) == ("group", True, "order-7")
    assert (as_owner.view(order)["data"], "key" in as_owner.view(order)) == ({"order": 7}, False)
    theirs = as_member.say(order)

    for call in [
        ("patch", path, {"title": "Mine"}),
        ("post", f"{path}/members", {"add": [outsider.id]}),
        ("delete", f"{path}/members/member"),
        ("delete", f"{path}/members/owner"),
        ("patch", f"{path}/members/owner", {"role": "owner"}),
        ("post", f"{path}/leave"),
    ]:
        assert as_owner.refusal(*call) == (403, "managed"), call
    assert as_owner.refusal("delete", f"/messages/{theirs['id']}") == (403, "sender_required")
    assert as_backend.refusal("patch", f"{path}/members/owner", {"role": "owner"}) == (409, "managed")

    as_backend("patch", path, {"title": "Order 7"})
    as_backend("post", f"{path}/members", {"add": [outsider.id], "remove": ["member"]})
    assert {name: each["role"] for name, each in as_owner.members(order).items()} == {
        "owner": "member",
        "outsider": "member",
    }
    assert as_owner("patch", path, {"muted": True})["muted"]


def test_a_key_names_one_chat_which_is_never_the_pairs_own(order, direct, as_backend, owner, member):
    block(blocker=member, blocked=owner)
    again = as_backend("post", "/chats", ORDER, status=200)
    managed = as_backend("post", "/chats", {"members": ["owner", "member"], "managed": True})
    member.blocks.all().delete()
    keyed = as_backend("post", "/chats", {"members": ["owner", "member"], "key": 8, "managed": False})

    assert again == order
    assert len({each["id"] for each in (order, direct, managed, keyed)}) == 4
    assert (keyed["key"], keyed["managed"], as_backend.members(keyed)["owner"]["role"]) == (
        "8",
        False,
        "owner",
    )


def test_a_chat_with_a_key_is_managed_unless_it_names_a_creator(as_backend, as_owner, owner, member):
    pair = {"members": ["owner", "member"]}
    keyed = as_backend("post", "/chats", {**pair, "key": "a"})
    owned = as_backend("post", "/chats", {**pair, "key": "b", "creator": "member"})

    assert as_owner.refusal("delete", f"/chats/{keyed['id']}/members/member") == (403, "managed")
    assert (owned["managed"], as_backend.members(owned)["member"]["role"]) == (False, "owner")


@pytest.mark.parametrize(
    "other", [{"title": "Other"}, {"data": {"order": 8}}, {"managed": False}, {"members": ["owner"]}], ids=str
)
def test_a_key_does_not_return_a_chat_other_than_the_one_asked_for(order, as_backend, other):
    error = as_backend("post", "/chats", ORDER | other, status=409)["error"]

    assert (error["code"], list(error["fields"])) == ("chat_exists", list(other))
    assert order["id"] in error["message"]


def test_the_first_call_and_the_present_state_both_find_a_changed_chat(order, as_backend, outsider):
    as_backend("patch", f"/chats/{order['id']}", {"data": {"order": 8}})
    as_backend("post", f"/chats/{order['id']}/members", {"add": ["outsider"], "remove": ["member"]})

    for body in (ORDER, {"key": "order-7", "members": ["outsider", "owner"], "data": {"order": 8}}):
        assert as_backend("post", "/chats", body, status=200)["data"] == {"order": 8}
    Chat.objects.update(started_with="")  # as an earlier release stored it
    as_backend("post", "/chats", {"key": "order-7", "members": ORDER["members"]}, status=200)


def test_a_direct_chat_is_not_started_again_with_other_data(as_backend, owner, member):
    pair = {"members": ["owner", "member"]}
    as_backend("post", "/chats", {**pair, "data": {"order": 1}})

    assert as_backend.refusal("post", "/chats", {**pair, "data": {"order": True}}) == (409, "chat_exists")
    for body in (pair, {**pair, "data": {"order": 1}}):
        assert as_backend("post", "/chats", body, status=200)["data"] == {"order": 1}


@pytest.mark.django_db(transaction=True)
def test_racing_calls_with_one_key_make_one_chat(owner, member):
    _, secret = create_key(name="shop")

    def create(headers):
        return client_with(secret).post("/api/v1/chats", ORDER, headers=headers)

    answers = together(*(partial(create, {"Idempotency-Key": str(n)} if n % 2 else {}) for n in range(6)))

    assert sorted(each.status_code for each in answers) == [200] * 5 + [201]
    assert {each.json()["id"] for each in answers} == {str(Chat.objects.get().id)}
    assert Room.objects.filter(key__startswith="chat:").count() == 1


@pytest.mark.parametrize("field", [{"managed": True}, {"key": "k"}, {"data": {"a": 1}}])
def test_a_user_cannot_start_a_governed_chat(as_owner, member, field):
    assert as_owner.refusal("post", "/chats", {"members": [member.id], **field}) == (403, "key_required")
    assert not Chat.objects.exists()


@pytest.mark.parametrize("kind", ["group", "direct"])
def test_a_frozen_chat_takes_no_change_from_its_members(request, kind, as_backend, as_owner, replayed):
    chat = request.getfixturevalue(kind)
    path, said = f"/chats/{chat['id']}", as_owner.say(chat, request_id="first")
    assert as_owner.refusal("patch", path, {"frozen": True}) == (403, "key_required")

    assert as_backend("patch", path, {"frozen": True, "data": {"dispute": 1}})["frozen"]

    told = replayed("user:member")[-1]
    assert (told["event"], told["data"]["frozen"], told["data"]["data"]) == (
        "chat:updated",
        True,
        {"dispute": 1},
    )
    for call in [
        ("post", f"{path}/messages", {"content": "More"}),
        ("patch", f"/messages/{said['id']}", {"content": "Other"}),
        ("delete", f"/messages/{said['id']}"),
        ("put", f"/messages/{said['id']}/reactions/👍"),
        ("post", f"{path}/typing", {}),
        ("patch", path, {"title": "New"}),
        ("delete", f"{path}/members/member"),
        ("patch", f"{path}/members/member", {"role": "owner"}),
        ("post", f"{path}/leave"),
    ]:
        assert as_owner.refusal(*call) == (403, "frozen"), call
    file = {"file": SimpleUploadedFile("a.txt", b"a")}
    assert as_owner.refusal("post", f"{path}/attachments", file, format="multipart") == (403, "frozen")
    assert as_owner.say(chat, request_id="first", status=200)["id"] == said["id"]
    as_owner.read(as_backend.say(chat, sender="member"))
    as_owner("patch", path, {"muted": True})

    as_backend("patch", path, {"frozen": False})
    assert as_owner.say(chat)
    assert as_owner.view(chat)["data"] == {"dispute": 1}


def test_a_key_reads_all_that_was_said_and_goes_on_record(order, as_owner, as_member, caplog):
    key, secret = create_key(name="disputes", scopes=["chat"])
    backend, said = Caller(client_with(secret)), [as_owner.say(order, text) for text in "abc"]
    as_member("post", f"/messages/{said[0]['id']}/hide")
    as_member.history(order)
    assert not LogEntry.objects.exists()

    with caplog.at_level(logging.WARNING, "belfry.security"):
        assert [each["content"] for each in backend.history(order)] == ["c", "b", "a"]
        assert backend("get", f"/messages/{said[1]['id']}") == said[1]

    entries = LogEntry.objects.order_by("id")
    assert [(str(each.user), each.object_id) for each in entries] == [
        (f"API key {key}", order["id"]),
        (f"API key {key}", said[1]["id"]),
    ]
    assert caplog.text.count(key.prefix) == 2
    assert backend.refusal("get", f"/chats/{order['id']}/messages?around=unread") == (400, "invalid")


def test_a_key_that_acts_for_a_member_goes_on_record_too(order, as_owner, as_member):
    key, secret = create_key(name="disputes")
    file = upload(as_owner, order)["id"]
    said = as_owner.say(order, "secret", attachments=[file])["id"]
    client, chat, room = client_with(secret), order["id"], f"chat:{order['id']}"

    def recorded(method, path, body=None, user="member", status=200):
        LogEntry.objects.all().delete()
        headers = {"On-Behalf-Of": user} if user else {}
        response = getattr(client, method)(f"/api/v1{path}", body, headers=headers)
        assert response.status_code == status, response.getvalue()
        assert {str(each.user) for each in LogEntry.objects.all()} <= {f"API key {key}"}
        return [each.object_id for each in LogEntry.objects.all()]

    for subject, *call in [
        ("member", "get", "/chats"),
        ("member", "get", "/messages/search?q=secret"),
        ("member", "get", f"/rooms/{room}/events"),
        ("member", "post", "/sync", {"cursors": {room: 0}}),
        ("owner", "get", "/users/owner/export", None, None),
        (chat, "get", f"/chats/{chat}"),
        (chat, "patch", f"/chats/{chat}", {}),
        (chat, "get", f"/chats/{chat}/messages"),
        (chat, "post", f"/chats/{chat}/read", {"message_id": said}),
        (said, "get", f"/messages/{said}"),
        (said, "get", f"/messages/{said}/revisions"),
        (said, "put", f"/messages/{said}/reactions/👍"),
        (file, "get", f"/attachments/{file}/link"),
    ]:
        assert recorded(*call) == [subject], call
    assert (
        len(recorded("post", f"/chats/{chat}/messages", {"content": "Quoting", "reply_to": said}, status=201))
        == 1
    )
    assert recorded("post", f"/chats/{chat}/messages", {"content": "Hello"}, status=201) == []
    assert recorded("post", "/sync", {}) == recorded("get", f"/chats/{chat}", None, None) == []
    as_member.view(order)
    assert not LogEntry.objects.exists()


def test_data_changes_even_where_python_sees_no_difference(order, as_backend):
    for paid in (0, False):
        assert as_backend("patch", f"/chats/{order['id']}", {"data": {"paid": paid}})["data"]["paid"] is paid


def test_users_may_be_kept_from_starting_chats_and_adding_members(
    group, as_owner, as_backend, owner, outsider, settings
):
    settings.BELFRY_CHAT_USERS_CREATE = False
    members, browser = f"/chats/{group['id']}/members", Client()
    browser.force_login(owner)

    assert as_owner.refusal("post", "/chats", {"members": [outsider.id]}) == (403, "key_required")
    assert as_owner.refusal("post", members, {"add": [outsider.id]}) == (403, "key_required")
    for page in ("/chat/new/", f"/chat/{group['id']}/add/", "/chat/people/", "/chat/?with=outsider"):
        assert browser.get(page).status_code == 403, page
    offered = browser.get("/chat/").text + browser.get(f"/chat/{group['id']}/details/").text
    assert "/chat/new/" not in offered
    assert "/add/" not in offered

    as_backend("post", "/chats", {"members": [owner.id, outsider.id]})
    as_backend("post", members, {"add": [outsider.id]})
    as_owner("post", members, {"remove": [outsider.id]})


def test_users_may_be_kept_from_renaming_themselves(owner, as_owner, as_backend, settings):
    settings.BELFRY_PROFILE_EDITS = False
    browser = Client()
    browser.force_login(owner)

    assert as_owner.refusal("patch", "/me", {"display_name": "Support"}) == (403, "profile_edits_off")
    browser.post(
        "/settings/profile/", {"display_name": "Support", "timezone": "Europe/Paris", "locale": "en"}
    )

    profile = as_owner("patch", "/me", {"display_name": "Owner", "locale": "de"})
    assert (profile["display_name"], profile["timezone"], profile["locale"]) == (
        "Owner",
        "Europe/Paris",
        "de",
    )
    assert as_backend("put", "/users/owner", {"display_name": "Ada"})["display_name"] == "Ada"
