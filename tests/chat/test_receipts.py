from datetime import timedelta

import orjson
import pytest

from accounts.services import upsert_users
from chat.services import receipts
from chat.services.positions import record_acks
from notifications.models import Preference
from realtime.events import publishing
from realtime.events.replay import head_of
from realtime.registry import Ack, Arrival
from realtime.services.access import visible_rooms


@pytest.fixture
def told(monkeypatch):
    """The ephemeral frames published so far, as (event, data)."""
    frames, publish = [], publishing.ephemeral

    def note(head, event, data, *more):
        frames.append((event, data.get("positions", data.get("active"))))
        return publish(head, event, data, *more)

    monkeypatch.setattr(publishing, "ephemeral", note)
    return frames


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def positions(caller, chat, user_id="member"):
    member = caller.members(chat)[user_id]
    return member["delivered_seq"], member["read_seq"]


def test_positions_only_move_forward(group, as_owner, as_member):
    first, second, _ = (as_owner.say(group) for _ in range(3))
    record_acks(
        [Ack("member", group["room"], 1), Ack("member", "user:member", 9), Ack("gone", group["room"], 3)]
    )
    assert positions(as_owner, group) == (1, 0)
    assert as_member.read(second)["unread_count"] == 1
    assert positions(as_owner, group) == (2, 2)

    record_acks([Ack("member", group["room"], 1)])
    assert as_member.read(first)["read_seq"] == 2
    assert positions(as_owner, group) == (2, 2)


def test_unread_ignores_own_and_deleted_messages(group, as_owner, as_member):
    as_owner.say(group), as_member.say(group)
    as_owner("delete", f"/messages/{as_owner.say(group)['id']}")
    assert (as_member.view(group)["unread_count"], as_owner.view(group)["unread_count"]) == (1, 1)


def test_message_of_another_chat_moves_nothing(group, direct, as_owner, as_member):
    body = {"message_id": as_owner.say(direct)["id"]}
    assert as_member.refusal("post", f"/chats/{group['id']}/read", body) == (404, "message_not_found")


def test_reader_with_receipts_off_shows_no_read_position(
    group, member, as_owner, as_member, told, committing
):
    Preference.objects.create(user=member, read_receipts=False)
    with committing():
        assert as_member.read(as_owner.say(group))["unread_count"] == 0

    assert positions(as_owner, group) == (1, 0)
    assert told == [("chat:delivered", {"member": 1})]
    assert [
        orjson.loads(each)["event"] for each in receipts.on_subscribing("owner", head_of(group["room"]))
    ] == ["chat:delivered"]


def test_thousand_acks_make_two_frames(clock, as_owner, told, committing):
    crowd = [f"u{number}" for number in range(1000)]
    upsert_users(users={each: {} for each in crowd})
    chat = as_owner("post", "/chats", {"members": crowd})
    as_owner.say(chat)

    with committing():
        record_acks([Ack("owner", chat["room"], 1)])
    for start in range(0, 1000, 50):
        with committing():
            record_acks([Ack(each, chat["room"], 1) for each in crowd[start : start + 50]])
    assert told == [("chat:delivered", dict.fromkeys(crowd[:50], 1))]

    for _ in range(2):
        clock.shift(timedelta(seconds=1))
        with committing():
            receipts.tell()
    assert told[1:] == [("chat:delivered", dict.fromkeys(crowd[50:], 1))]


def test_larger_group_asks_for_its_receipts(group, as_owner, as_member, outsider, settings, told, committing):
    settings.BELFRY_CHAT_RECEIPT_GROUP_SIZE = 2
    as_owner("post", f"/chats/{group['id']}/members", {"add": ["outsider"]})
    with committing():
        message = as_member.read(as_owner.say(group))["last_message"]

    assert told == receipts.on_subscribing("owner", head_of(group["room"])) == []
    assert positions(as_owner, group) == (message["seq"], message["seq"])


def test_returning_device_gets_the_latest_positions(group, direct, owner, as_owner, as_member, settings):
    as_member.read(as_owner.say(group)), as_member.read(as_owner.say(direct))
    heads = visible_rooms(owner, ["user:owner"], with_chats=True)

    def read_in(cursors):
        frames = map(orjson.loads, receipts.on_arriving([Arrival(owner, heads, cursors)])[0].frames)
        return [each["room"] for each in frames if each["event"] == "chat:read"]

    assert read_in({}) == []
    assert read_in({"user:owner": 0}) == [direct["room"], group["room"]]
    settings.BELFRY_CHAT_RECEIPTS_ON_CONNECT = 1
    assert read_in({"user:owner": 0}) == [direct["room"]]


def test_a_crowd_that_returns_shares_one_query_and_each_gets_the_others_positions(
    group, direct, owner, member, outsider, as_owner, as_member, django_assert_num_queries, monkeypatch
):
    as_member.read(as_owner.say(group, "one"))
    as_owner.read(as_member.say(direct, "two"))
    as_member.read(as_owner.say(direct, "three"))
    people = [owner, outsider, member] * 5
    arrivals = [Arrival(each, visible_rooms(each, [], with_chats=True), {"post:1": 0}) for each in people]

    def read_positions():
        with django_assert_num_queries(1):
            greetings = receipts.on_arriving(arrivals)
        return [
            {
                each["room"]: set(each["data"]["positions"])
                for each in map(orjson.loads, greeting.frames)
                if each["event"] == "chat:read"
            }
            for greeting in greetings
        ]

    owners, _, members = (found := read_positions())[:3]
    assert found == [owners, {}, members] * 5
    assert owners == {direct["room"]: {"member"}, group["room"]: {"member"}}
    assert members[direct["room"]] == {"owner"}

    monkeypatch.setattr(receipts, "_POSITIONS_ON_CONNECT", 1)
    assert read_positions() == [{direct["room"]: {"member"}}, {}, {direct["room"]: {"owner"}}] * 5


def test_typing_is_throttled_and_its_stop_is_not(group, as_owner, told, settings):
    settings.BELFRY_CHAT_TYPING_INTERVAL = 60
    for active in (True, True, True, False):
        as_owner("post", f"/chats/{group['id']}/typing", {"active": active})
    assert told == [("typing", True), ("typing", False)]
    assert head_of(group["room"]).seq == 0
