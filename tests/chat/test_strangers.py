import pytest

from chat.alerts import jobs
from chat.services import positions
from notifications import tasks
from notifications.transports.models import Alert
from realtime.registry import Ack
from realtime.services import rooms
from realtime.services.access import visible_rooms
from realtime.services.presence import presence_of


def choose(caller, choice):
    assert caller("patch", "/preferences", {"strangers": choice})["strangers"] == choice


def listed(caller, **query):
    return [each["id"] for each in caller("get", "/chats", query)["results"]]


@pytest.fixture(params=["", "A group"])
def request_(request, as_owner, as_member, member):
    choose(as_member, "request")
    return as_owner("post", "/chats", {"members": [member.id], "title": request.param})


def test_a_request_is_only_in_its_own_list_alerts_nobody_and_sends_nothing_back(
    request_, as_owner, as_member, owner, member, replayed
):
    message = as_owner.say(request_, "Buy my bells, @member")
    jobs.chat_alerts.take()
    tasks.drain()

    assert (listed(as_member), listed(as_member, requests="true")) == ([], [request_["id"]])
    assert as_member("get", "/chats")["unread_chats"] == 0
    assert as_member("get", "/messages/search?q=bells")["results"] == []
    assert as_member("get", "/notifications")["results"] == []
    assert not Alert.objects.exists()
    assert visible_rooms(member, [], with_chats=True) == {}
    assert as_member.history(request_) == [message]
    assert as_member("post", "/sync", {"cursors": {request_["room"]: 0}})["refused"] == []
    positions.record_acks([Ack(member.id, request_["room"], message["seq"])])
    as_member.read(message)
    seen = as_owner.members(request_)["member"]
    assert (seen["delivered_seq"], seen["read_seq"], presence_of([member.id], viewer=owner)) == (0, 0, [])
    assert {each["event"] for each in replayed("user:member")} == {"chat:requested", "noop"}


@pytest.mark.parametrize("how", ["accept", "answer"])
def test_accepting_makes_it_a_chat_and_its_sender_known(
    request_, how, as_owner, as_member, owner, member, replayed
):
    message = as_owner.say(request_)
    if how == "accept":
        assert as_member("post", f"/chats/{request_['id']}/accept")["unread_count"] == 1
    else:
        as_member.say(request_)
    as_member.read(message)

    assert (listed(as_member), listed(as_member, requests="true")) == ([request_["id"]], [])
    assert "chat:added" in [each["event"] for each in replayed("user:member")]
    assert as_owner.members(request_)["member"]["read_seq"] == message["seq"]
    assert presence_of([member.id], viewer=owner)
    assert as_member.refusal("post", f"/chats/{request_['id']}/decline") == (409, "not_a_request")
    choose(as_member, "refuse")
    as_owner("post", "/chats", {"members": [member.id], "title": "Another"})


def test_a_declined_request_does_not_come_back(request_, as_owner, as_member):
    as_member("post", f"/chats/{request_['id']}/decline", status=204)

    if request_["kind"] == "group":
        assert list(as_owner.members(request_)) == ["owner"]
    else:
        assert as_owner.refusal("post", f"/chats/{request_['id']}/messages", {"content": "Hi"}) == (
            403,
            "not_accepting",
        )
        as_owner("post", "/chats", {"members": ["member"]}, status=200)
    assert listed(as_member) == listed(as_member, requests="true") == []
    if request_["kind"] == "direct":
        assert not as_member("post", "/chats", {"members": ["owner"]}, status=200)["is_request"]


def test_a_refusal_covers_starting_and_adding_but_not_a_key(as_owner, as_member, as_backend, outsider):
    choose(as_member, "refuse")
    group = as_owner("post", "/chats", {"members": [outsider.id], "title": "Ours"})

    for path, body in [
        ("/chats", {"members": ["member"]}),
        ("/chats", {"members": ["member", "outsider"], "title": "Ours"}),
        (f"/chats/{group['id']}/members", {"add": ["member"]}),
    ]:
        assert as_owner.refusal("post", path, body) == (403, "not_accepting")
    assert listed(as_member) == []
    as_backend("post", f"/chats/{group['id']}/members", {"add": ["member"]})
    as_member.say(group)
    assert as_owner.refusal("post", "/chats", {"members": ["member"]}) == (403, "not_accepting")
    as_backend("post", "/chats", {"members": ["owner", "member"]})
    assert len(listed(as_member)) == 2


def test_a_private_room_or_having_written_makes_someone_known(as_owner, as_member, as_outsider):
    choose(as_member, "refuse")
    body = {"members": ["member"], "title": "Hello"}
    rooms.define_room(room="team:1", visibility="public")
    rooms.change_members(room="team:1", add=["owner", "member"])
    direct = as_member("post", "/chats", {"members": ["outsider"]})
    for caller in (as_owner, as_outsider):
        caller("post", "/chats", body, status=403)

    rooms.define_room(room="team:1", visibility="members")
    as_member.say(direct)

    for caller in (as_owner, as_outsider):
        caller("post", "/chats", body)


@pytest.mark.parametrize("stays", [["owner"], ["owner", "outsider"]])
def test_having_written_in_a_group_that_has_since_shrunk_makes_nobody_known(
    stays, as_owner, as_member, outsider
):
    group = as_owner("post", "/chats", {"members": ["member", "outsider"], "title": "Three"})
    as_member.say(group)
    choose(as_member, "refuse")
    path = f"/chats/{group['id']}/members"
    as_owner("post", path, {"remove": sorted({"member", "outsider"} - set(stays))})

    assert as_owner.refusal("post", path, {"add": ["member"]}) == (403, "not_accepting")
    assert as_owner.refusal("post", "/chats", {"members": ["member"]}) == (403, "not_accepting")


def test_a_declined_stranger_cannot_ask_again_in_any_way(request_, as_owner, as_member, outsider):
    other = as_owner("post", "/chats", {"members": ["outsider"], "title": "Another"})
    as_member("post", f"/chats/{request_['id']}/decline", status=204)

    for choice in ("request", "allow"):
        choose(as_member, choice)
        assert as_owner.refusal("post", "/chats", {"members": ["member"], "title": "Again"}) == (
            403,
            "not_accepting",
        )
        assert as_owner.refusal("post", f"/chats/{other['id']}/members", {"add": ["member"]}) == (
            403,
            "not_accepting",
        )
    started = as_member("post", "/chats", {"members": ["owner"]}, status=201 if request_["title"] else 200)
    as_member.say(started, "On second thoughts")
    as_owner("post", "/chats", {"members": ["member"], "title": "Again"})


def test_other_devices_follow_a_block_of_whoever_asked(request_, as_member, replayed):
    as_member("put", "/blocks/owner", status=204)
    as_member("delete", "/blocks/owner", status=204)

    assert [(frame["event"], frame["data"].get("blocked")) for frame in replayed("user:member", 1)] == [
        ("block:changed", True),
        ("chat:removed", None),
        ("block:changed", False),
        ("chat:requested", None),
    ]
