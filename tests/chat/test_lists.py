"""Tenants, archiving, finding a chat by name, and a key's list and delete."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from chat.models import Attachment, Chat, Member, Message, Notice, SearchText, StreamPart
from core.background import bulk
from tests.chat.test_strangers import listed


def test_a_pair_has_a_direct_chat_in_each_tenant(direct, as_backend, as_owner, as_member):
    start = {"members": ["owner", "member"], "tenant": "acme"}
    acme = as_backend("post", "/chats", start)
    for chat in (direct, acme):
        as_owner.say(chat)

    assert as_backend("post", "/chats", start, status=200)["id"] == acme["id"] != direct["id"]
    assert (acme["tenant"], direct["tenant"]) == ("acme", None)
    assert (listed(as_member), listed(as_member, tenant="acme")) == ([acme["id"], direct["id"]], [acme["id"]])
    assert [as_member("get", f"/chats{query}")["unread_chats"] for query in ("", "?tenant=acme")] == [2, 1]
    assert as_owner.refusal("post", "/chats", start) == (403, "key_required")


@pytest.mark.parametrize(("quieting", "comes_back"), [(None, True), ("mute", False), ("block", False)])
def test_a_message_brings_an_archived_chat_back(
    quieting, comes_back, group, as_owner, as_member, outsider, replayed
):
    path = f"/chats/{group['id']}"
    as_owner("post", f"{path}/members", {"add": ["outsider"]})
    as_owner.say(group)

    assert as_member("patch", path, {"archived": True, "muted": quieting == "mute"})["archived"]
    assert (listed(as_member), listed(as_member, archived="true")) == ([], [group["id"]])
    assert (listed(as_owner), as_member("get", "/chats")["unread_chats"]) == ([group["id"]], 0)
    if quieting == "block":
        as_member("put", "/blocks/owner", status=204)
    before = len(replayed("user:member"))
    as_owner.say(group)

    assert listed(as_member) == [group["id"]] * comes_back
    assert [frame["data"]["archived"] for frame in replayed("user:member", before)] == [False] * comes_back


def test_an_untitled_group_is_named_and_found_by_its_members(group, direct, as_owner, outsider):
    untitled = as_owner("post", "/chats", {"members": ["member", "outsider"]})

    assert ([person["id"] for person in untitled["people"]], group["people"]) == (["member", "outsider"], [])
    assert listed(as_owner, q="MEMB") == [untitled["id"], direct["id"]]
    assert (listed(as_owner, q="ringers"), listed(as_owner, q="owner")) == ([group["id"]], [])


def test_a_key_lists_by_key_tenant_and_user(group, as_backend, as_owner, outsider):
    order = as_backend("post", "/chats", {"members": ["outsider"], "key": "order-7", "tenant": "acme"})

    first = as_backend("get", "/chats?limit=1")
    assert (first["results"], as_backend("get", first["next"])["results"][0]["id"]) == ([order], group["id"])
    for query in ({"key": "order-7"}, {"tenant": "acme"}, {"user": "outsider"}):
        assert listed(as_backend, **query) == [order["id"]]
    assert listed(as_backend, tenant="acme", user="owner") == []
    assert as_owner.refusal("get", "/chats?user=outsider") == (403, "key_required")
    assert as_backend.refusal("get", "/chats?archived=true") == (403, "user_required")


def test_a_deleted_chat_is_gone_at_once_and_its_rows_and_files_follow(
    owner, member, as_backend, as_owner, as_member, replayed, settings, tmp_path
):
    settings.MEDIA_ROOT = files = tmp_path / "files"
    start = {"members": ["owner", "member"], "key": "order-7"}
    chat = as_backend("post", "/chats", start)
    path, upload = f"/chats/{chat['id']}", {"file": SimpleUploadedFile("a.txt", b"a")}
    said = as_owner.say(
        chat, attachments=[as_owner("post", f"{path}/attachments", upload, format="multipart")["id"]]
    )
    as_backend.say(chat, sender="owner", streaming=True, reply_to=said["id"])
    as_backend("post", f"{path}/notices", {"content": "Shipped"}, status=201)
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_BULK_WAIT = 1, 0

    assert as_owner.refusal("delete", path) == (403, "key_required")
    as_backend("delete", path, status=204)

    for caller in (as_backend, as_member):
        assert (
            caller.refusal("get", path)[0],
            caller.refusal("get", f"/messages/{said['id']}")[0],
            listed(caller),
        ) == (404, 404, [])
    again = as_backend("post", "/chats", start)
    bulk.jobs.sweep()
    for room in ("user:owner", "user:member"):
        assert [frame["data"]["chat_id"] for frame in replayed(room) if frame["event"] == "chat:removed"] == [
            chat["id"]
        ]
    assert ([str(left.id) for left in Chat.objects.all()], Member.objects.count()) == ([again["id"]], 2)
    assert not any(model.objects.exists() for model in (Message, Notice, Attachment, SearchText, StreamPart))
    assert not [found for found in files.rglob("*") if found.is_file()]
