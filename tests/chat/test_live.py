"""Chat on real servers and sockets."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest

from chat.models import Chat, Member
from realtime.models import Membership, Room
from tests.harness import before_marker


def ok(socket, event, **data):
    answer = socket.call(event, data)
    assert answer["event"] == "ok", answer
    return answer["data"]


def post(person, path, **body):
    return person.api.post(path, json=body).raise_for_status().json()


def say(person, chat, content="Hello", **fields):
    return post(person, f"/chats/{chat['id']}/messages", content=content, **fields)


def together(*jobs):
    start = Barrier(len(jobs))
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: (start.wait(), job())[1], jobs))


def many_chats(count, user_ids):
    """In bulk: through the service they would take longer than all the other tests here."""
    chats = [Chat(id=each, room_id=f"chat:{each}", kind="group") for each in (uuid4() for _ in range(count))]
    Room.objects.bulk_create(
        Room(key=each.room_id, root_id=each.room_id, visibility="members", member_count=len(user_ids))
        for each in chats
    )
    Chat.objects.bulk_create(chats)
    Membership.objects.bulk_create(
        Membership(room_id=each.room_id, user_id=user) for each in chats for user in user_ids
    )
    Member.objects.bulk_create(Member(chat=each, user_id=user) for each in chats for user in user_ids)
    return chats


@pytest.fixture
def ada(site):
    return site.new_user("ada")


@pytest.fixture
def ben(site):
    return site.new_user("ben")


@pytest.fixture
def chat(ada, ben):
    return post(ada, "/chats", members=[ben.id], title="Tower")


def test_pair_who_start_at_once_get_one_chat(site, ada):
    for other in [site.new_user() for _ in range(5)]:
        answers = together(
            lambda other=other: ada.api.post("/chats", json={"members": [other.id]}),
            lambda other=other: site.client(other.token, web=1).post("/chats", json={"members": [ada.id]}),
        )
        assert sorted(each.status_code for each in answers) == [200, 201]
        assert len({each.json()["id"] for each in answers}) == 1


def test_concurrent_senders_on_two_servers_see_one_order(site):
    people = [site.new_user() for _ in range(4)]
    chat = post(people[0], "/chats", members=[each.id for each in people])
    sockets = [site.connect(each, web=number % 2) for number, each in enumerate(people)]

    def sender(socket):
        return lambda: [
            ok(socket, "message:send", chat_id=chat["id"], content=str(n), request_id=str(n))
            for n in range(20)
        ]

    answered = [message for batch in together(*map(sender, sockets)) for message in batch]

    stored = people[0].api.get(f"/chats/{chat['id']}/messages?limit=100").json()["results"][::-1]
    assert stored == sorted(answered, key=lambda each: each["seq"])
    assert [each["seq"] for each in stored] == list(range(1, 81))
    for socket in sockets:
        assert [frame["data"] for frame in socket.take(80, "message")] == stored


def test_request_id_holds_across_transports_and_reconnects(site, ada, chat):
    body = {"content": "Once", "request_id": "r"}
    socket = site.connect(ada, web=1)
    answers = together(
        lambda: ok(socket, "message:send", chat_id=chat["id"], **body), lambda: say(ada, chat, **body)
    )
    socket.abort()

    assert answers[0] == answers[1] == ok(site.connect(ada), "message:send", chat_id=chat["id"], **body)
    assert ada.api.get(f"/chats/{chat['id']}").json()["seq"] == 1


def test_added_member_gets_the_chat_on_all_devices_until_removed(site, ada, chat):
    cyd = site.new_user("cyd")
    devices, adas = [site.connect(cyd, web=0), site.connect(cyd, web=1)], site.connect(ada)
    say(ada, chat, "Before")
    ok(adas, "chat:members", chat_id=chat["id"], add=[cyd.id])
    say(ada, chat, "During")
    for device in devices:
        assert device.expect("chat:added")["data"]["title"] == "Tower"
        assert device.expect("message")["data"]["content"] == "During"

    ok(adas, "chat:members", chat_id=chat["id"], remove=[cyd.id])
    ok(adas, "typing", chat_id=chat["id"], active=True)
    say(ada, chat, "After")
    adas.expect("message", content="After")
    for device in devices:
        device.expect("chat:removed", chat_id=chat["id"])
        device.expect("room:unsubscribed", room=chat["room"])
        assert not {"message", "typing"} & {frame["event"] for frame in before_marker(site, device)}
        assert device.call("message:send", {"chat_id": chat["id"], "content": "Hi"})["data"]["status"] == 404


def test_receipts_and_typing_reach_the_other_side(site, ada, ben, chat):
    adas, phone, laptop = site.connect(ada), site.connect(ben, web=1), site.connect(ben)
    ok(phone, "typing", chat_id=chat["id"], active=True)
    adas.expect("typing", chat_id=chat["id"], user_id=ben.id, active=True)

    for unread, message in zip((1, 0), [say(ada, chat), say(ada, chat)], strict=True):
        phone.expect("message", seq=message["seq"])
        phone.send("ack", {"room": chat["room"], "seq": message["seq"]})
        adas.expect("chat:delivered", positions={ben.id: message["seq"]})
        ok(phone, "chat:read", chat_id=chat["id"], message_id=message["id"])
        adas.expect("chat:read", positions={ben.id: message["seq"]})
        laptop.expect("chat:updated", read_seq=message["seq"], unread_count=unread)

    assert "typing" not in {frame["event"] for frame in before_marker(site, laptop, chat["room"])}
    ok(adas, "subscribe:room", room=chat["room"])
    adas.expect("chat:read", positions={ben.id: 2})
    members = ada.api.get(f"/chats/{chat['id']}/members").json()["results"]
    assert [each["online"] for each in members] == [True, True]


def test_returning_device_gets_what_it_missed_in_order(site, ada, ben, chat):
    edited, deleted, bens = say(ada, chat, "One"), say(ada, chat, "secret"), say(ben, chat)
    socket = site.connect(ben)
    cursors = socket.connected["rooms"]
    socket.close()
    ada.api.patch(f"/messages/{edited['id']}", json={"content": "Two"}).raise_for_status()
    ada.api.delete(f"/messages/{deleted['id']}").raise_for_status()
    ada.api.delete(f"/messages/{say(ada, chat, 'secret too')['id']}").raise_for_status()
    say(ada, chat, "Three")
    post(ada, f"/chats/{chat['id']}/read", message_id=bens["id"])
    started = post(ada, "/chats", members=[ben.id])
    say(ada, started, "Started while away")

    socket = site.connect(ben, cursors, web=1)

    socket.expect("message", content="Three")
    added = socket.expect("chat:added", chat_id=started["id"])["data"]
    ok(socket, "subscribe:room", room=added["room"], after=added["seq"])
    socket.expect("message", content="Started while away")
    socket.expect("chat:read", positions={ada.id: bens["seq"]})
    replay = [each["event"] for each in socket.frames if each.get("room") == chat["room"] and "seq" in each]
    assert replay == ["message:edited", "message:deleted", "noop", "message:deleted", "message"]
    assert "secret" not in str(socket.frames)


def test_member_of_two_thousand_chats_misses_nothing(site, ada, ben):
    with site.orm():
        chats = many_chats(2000, [ada.id, ben.id])
    socket = site.connect(ben)
    cursors = socket.connected["rooms"]
    socket.close()
    missed = {say(ada, {"id": each.id})["id"] for each in chats[::100]}

    socket = site.connect(ben, cursors)

    assert len(cursors) == 2001
    assert {frame["data"]["id"] for frame in socket.take(20, "message")} == missed
    socket.expect("message", id=say(ada, {"id": chats[-1].id})["id"])


def test_every_operation_is_a_socket_command(site, ada, ben):
    socket = site.connect(ada)
    chat_id = ok(socket, "chat:create", members=[ben.id], title="One")["id"]
    assert ok(socket, "chat:update", chat_id=chat_id, title="Two", muted=True)["muted"]
    message_id = ok(socket, "message:send", chat_id=chat_id, content="Hi")["id"]
    ok(socket, "message:hide", message_id=message_id)
    socket.expect("message:hidden", message_id=message_id)
    ok(socket, "chat:role", chat_id=chat_id, user_id=ben.id, role="owner")
    for event, data in [
        ("message:send", {"content": "Hi"}),
        ("chat:read", {"chat_id": chat_id}),
        ("typing", {"chat_id": []}),
    ]:
        assert socket.call(event, data)["data"]["status"] == 400
    ok(socket, "chat:leave", chat_id=chat_id)

    view = ben.api.get(f"/chats/{chat_id}").json()
    assert (view["title"], view["role"], view["member_count"], view["muted"]) == ("Two", "owner", 1, False)
