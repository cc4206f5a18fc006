import pytest

from realtime.services import rooms
from tests.harness import before_marker
from tests.realtime.stage import new_room, publish, seqs, store, unannounced


def test_event_reaches_subscribers_on_every_server(site):
    room = new_room(site)
    sockets = [site.connect(site.new_user(), {room: None}, web=web) for web in (0, 1)]

    publish(site, room, "liked", by="ada")

    for socket in sockets:
        assert socket.next() == {"event": "liked", "room": room, "seq": 1, "data": {"by": "ada"}}


def test_ephemeral_event_has_no_number_and_is_not_replayed(any_site):
    ada, room = any_site.new_user(), new_room(any_site)
    socket = any_site.connect(ada, {room: None}, web=1)

    assert publish(any_site, room, "cursor", ephemeral=True, x=3) is None

    assert socket.next() == {"event": "cursor", "room": room, "data": {"x": 3}}
    assert before_marker(any_site, any_site.connect(ada, {room: 0}), room) == []


def test_hidden_and_missing_rooms_answer_alike(site):
    ada, bob = site.new_user("ada"), site.new_user("bob")
    hidden = new_room(site, bob, kind="group")
    forbidden = [hidden, new_room(site, parent=hidden), "post:missing", bob.room, "admin:ops", "chat:1"]

    socket = site.connect(ada, {**dict.fromkeys(forbidden, 0), "no room": None})

    assert socket.connected["refused"] == [*forbidden, "no room"]
    answers = [socket.call("subscribe:room", {"room": room})["data"] for room in forbidden]
    assert answers[0]["status"] == 404
    assert all(answer == answers[0] for answer in answers)


def test_subscribing_twice_is_harmless(any_site):
    socket, room = any_site.connect(any_site.new_user()), new_room(any_site)
    for _ in range(2):
        assert socket.call("subscribe:room", {"room": room})["event"] == "ok"

    publish(any_site, room)
    publish(any_site, room, "last")

    socket.expect("last")
    assert seqs(socket.frames) == [1, 2]


def test_one_of_two_tabs_leaves_a_room(any_site):
    ada, room = any_site.new_user(), new_room(any_site)
    leaving, staying = any_site.connect(ada, {room: None}), any_site.connect(ada, {room: None})

    leaving.call("unsubscribe:room", {"room": room})
    publish(any_site, room)

    assert staying.next()["seq"] == 1
    leaving.expect("room:unsubscribed", room=room)
    assert before_marker(any_site, leaving) == []


def test_subscriptions_are_limited_and_own_rooms_do_not_count(strict_site):
    ada, many = strict_site.new_user(), [new_room(strict_site) for _ in range(4)]

    socket = strict_site.connect(ada, {ada.room: 0, **dict.fromkeys(many)})

    assert socket.connected["refused"] == many[3:]
    assert socket.call("subscribe:room", {"room": many[3]})["data"]["code"] == "too_many_subscriptions"
    assert socket.call("subscribe:room", {"room": many[0]})["event"] == "ok"
    socket.call("unsubscribe:room", {"room": many[0]})
    assert socket.call("subscribe:room", {"room": many[3]})["event"] == "ok"


def test_removed_member_stops_receiving_the_room_and_its_children(site):
    owner, member = site.new_user("owner"), site.new_user("member")
    group = new_room(site, owner, member, kind="group")
    thread = new_room(site, parent=new_room(site, parent=group), kind="thread")
    kept, removed = (site.connect(each, {group: None, thread: None}, web=1) for each in (owner, member))

    site.api.post(f"/rooms/{group}/members", json={"remove": [member.id]}).raise_for_status()
    publish(site, thread)

    kept.expect("changed")
    for room in (group, thread):
        removed.expect("room:unsubscribed", room=room, reason="access_lost")
    assert before_marker(site, removed) == []
    assert site.connect(member, {thread: 0}).connected["refused"] == [thread]


@pytest.mark.parametrize("ephemeral", [False, True])
def test_nothing_follows_a_loss_of_access_whose_notice_was_lost(site, ephemeral):
    owner, post = site.new_user("owner"), new_room(site)
    site.api.post(f"/rooms/{post}/members", json={"add": [owner.id]})
    thread = new_room(site, parent=post, kind="thread")
    kept, outsider = (site.connect(each, {thread: None}) for each in (owner, site.new_user("outsider")))

    with unannounced(site):
        rooms.define_room(room=post, visibility="members")
    publish(site, thread, ephemeral=ephemeral)

    kept.expect("changed")
    outsider.expect("room:unsubscribed", room=thread)
    assert before_marker(site, outsider) == []


def test_replay_stops_when_access_is_lost_halfway(site):
    member = site.new_user("member")
    group = new_room(site, member, kind="group")
    store(site, group, 1500, padding="x" * 10_000)
    stalled = site.connect_stalled(member, {group: 0})

    with unannounced(site):
        rooms.change_members(room=group, remove=[member.id])
    secret = publish(site, group)
    site.api.delete(f"/users/{member.id}/connections")

    assert stalled.resume() == 4502
    assert secret not in seqs(stalled.frames)


def test_deleted_room_ends_its_subscriptions_and_keeps_its_numbers(site):
    room = new_room(site)
    socket = site.connect(site.new_user(), {room: None})
    publish(site, room)
    socket.expect("changed")

    assert site.api.delete(f"/rooms/{room}").status_code == 204

    socket.expect("room:unsubscribed", room=room)
    assert site.api.put(f"/rooms/{room}", json={"visibility": "public"}).status_code == 201
    assert publish(site, room) == 2
