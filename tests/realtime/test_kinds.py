import pytest

from core.background import bulk
from core.db import sql
from realtime.models import Room
from realtime.services import access, kinds, rooms
from tests.harness import before_marker
from tests.harness.machine import unique
from tests.realtime.stage import new_room, publish, seqs, unannounced


def new_kind(site, **definition):
    kind = unique("k").replace("-", "_")
    assert site.api.put(f"/room-kinds/{kind}", json={"visibility": "public", **definition}).status_code == 201
    return kind


def test_following_a_room_of_a_kind_stores_nothing_until_its_first_event(site):
    room = f"{new_kind(site, visibility='open')}:42"
    ada = site.new_user()
    sockets = site.connect(ada, {room: None}, web=1), site.connect_guest({room: 0})
    assert ada.api.post("/sync", json={"cursors": {room: 0}}).json()["rooms"][room] == 0
    assert ada.api.get(f"/rooms/{room}/events").json()["results"] == []
    publish(site, room, "tick", ephemeral=True)
    with site.orm():
        assert not Room.objects.filter(key=room).exists()

    publish(site, room)
    with unannounced(site):
        rooms.publish_event(room=room, event="changed", data={})

    for socket in sockets:
        socket.expect("tick")
        assert seqs(socket.take(2)) == [1, 2]


def test_whatever_closes_a_room_of_a_kind_ends_its_subscriptions(start_site):
    site = start_site(web=2, workers=0, env={"BELFRY_CHECK_INTERVAL": 600})  # so each must be announced
    kind = new_kind(site, visibility="open")
    defined, deleted, rowless, used = (f"{kind}:{n}" for n in range(4))
    publish(site, used)
    cursors = dict.fromkeys([defined, deleted, rowless, used])
    user, guest = site.connect(site.new_user(), cursors, web=1), site.connect_guest(cursors, web=1)

    def lost(socket, count):
        return {frame["room"] for frame in socket.take(count, "room:unsubscribed")}

    assert site.api.put(f"/rooms/{defined}", json={"visibility": "members"}).status_code == 201
    site.api.delete(f"/rooms/{deleted}").raise_for_status()
    assert lost(user, 2) == lost(guest, 2) == {defined, deleted}
    assert site.api.put(f"/room-kinds/{kind}", json={"visibility": "public"}).status_code == 200
    assert lost(guest, 2) == {rowless, used}
    assert before_marker(site, user, used) == []
    site.api.delete(f"/room-kinds/{kind}").raise_for_status()
    assert lost(user, 2) == {rowless, used}

    assert site.api.put(f"/room-kinds/{kind}", json={"visibility": "public"}).status_code == 201
    again = site.connect(site.new_user(), cursors).connected
    assert (again["refused"], again["rooms"][used]) == ([defined, deleted], 2)


def test_a_room_of_a_kind_works_wherever_a_defined_one_does(key_client, owner, outsider):
    body = {"visibility": "public", "viewers": True, "client_events": False}
    key_client.put("/api/v1/room-kinds/post", body)
    assert key_client.get("/api/v1/room-kinds").json()["results"] == [{"kind": "post", **body}]
    assert key_client.get("/api/v1/room-kinds/post").json() == {"kind": "post", **body}
    assert key_client.get("/api/v1/rooms/post:1").json().items() >= {**body, "seq": 0, "parent": None}.items()

    assert key_client.post("/api/v1/rooms/post:2/members", {"add": [owner.id]}).json()["added"] == [owner.id]
    assert key_client.put("/api/v1/rooms/thread:1", {"parent": "post:3"}).status_code == 201
    assert access.who_may_see("thread:1", [outsider.id]) == {outsider.id}
    assert access.defined_among(["post:1", "post:2", "thread:1", "task:1"]) == {
        "post:1",
        "post:2",
        "thread:1",
    }
    assert [each.user for each in access.audience_of("post:2")] == [owner]

    key_client.put("/api/v1/rooms/post:3", {"visibility": "members"})
    key_client.delete("/api/v1/room-kinds/post")
    assert access.who_may_see("thread:1", [outsider.id]) == set()
    assert access.defined_among(["post:1", "post:2", "post:3"]) == {"post:3"}
    assert key_client.get(f"/api/v1/users/{owner.id}/rooms").json()["results"] == []
    for path in ("room-kinds/post", "rooms/post:1", "rooms/post:2", "rooms/post:2/events"):
        assert key_client.get(f"/api/v1/{path}").status_code == 404
    assert key_client.post("/api/v1/rooms/post:2/events", {"event": "x"}).status_code == 404


def test_a_kinds_own_row_is_no_room(key_client, owner, client_for):
    kinds.define_kind(kind="post", visibility="public")

    assert client_for(owner).post("/api/v1/sync", {"cursors": {"post:": 0}}).json()["refused"] == ["post:"]
    assert key_client.delete("/api/v1/rooms/post:").status_code == 400
    assert key_client.post("/api/v1/rooms/post:/events", {"event": "x"}).status_code == 404


@pytest.mark.parametrize(
    ("kind", "body", "field"),
    [
        *(
            (kind, {"visibility": "public"}, "kind")
            for kind in ("user", "chat", "admin", "Post", "a:b", "k" * 33)
        ),
        ("post", {"visibility": "private"}, "visibility"),
        ("post", {}, "visibility"),
        ("post", {"visibility": "open", "viewers": "yes"}, "viewers"),
        ("post", {"visibility": "open", "audience": "own"}, "audience"),
    ],
)
def test_a_bad_kind_is_refused_by_field(key_client, kind, body, field):
    answer = key_client.put(f"/api/v1/room-kinds/{kind}", body)

    assert (answer.status_code, list(answer.json()["error"]["fields"])) == (400, [field])
    assert not Room.objects.exists()


def test_the_rule_as_an_sql_condition_agrees_with_the_check(owner, outsider):
    kinds.define_kind(kind="post", visibility="open")
    rooms.define_room(room="post:own", visibility="members")
    rooms.change_members(room="post:own", add=[owner.id])
    rooms.define_room(room="thread:1", parent="post:own")
    rooms.delete_room(room="post:gone")
    names = ["post:1", "post:own", "thread:1", "post:gone", "task:1"]
    pairs = [(user.id, room) for user in (owner, outsider) for room in names]
    source, rows = sql.table(pairs, who="text", place="text")

    admitted = sql.fetch(
        f"SELECT * FROM {source} AS a WHERE {access.admits(user='a.who', room='a.place')}", [rows]
    )

    assert set(admitted) == set(access.visible_pairs(pairs))
    assert len(admitted) == 4


def test_each_room_of_a_private_kind_is_for_its_own_members(site):
    kind = new_kind(site, visibility="members", viewers=True)
    ours, theirs, rowless = (f"{kind}:{n}" for n in range(3))
    ada, bob = site.new_user(), site.new_user()
    for room, person in ((ours, ada), (theirs, bob)):
        site.api.post(f"/rooms/{room}/members", json={"add": [person.id]}).raise_for_status()
    card = new_room(site, parent=ours)

    socket = site.connect(ada, dict.fromkeys([ours, card, theirs, rowless]), web=1)
    assert socket.connected["refused"] == [theirs, rowless]
    assert socket.expect("room:viewers", room=ours)["data"]["count"] == 1
    publish(site, ours)
    socket.expect("changed", room=ours)
    with site.orm():
        assert not Room.objects.filter(key=rowless).exists()

    site.api.post(f"/rooms/{ours}/members", json={"remove": [ada.id]}).raise_for_status()
    assert {frame["room"] for frame in socket.take(2, "room:unsubscribed")} == {ours, card}


def test_rooms_follow_their_kind_into_and_out_of_privacy(key_client, owner, outsider, monkeypatch):
    monkeypatch.setattr(kinds, "_UPDATED_AT_ONCE", 1)
    both = {owner.id, outsider.id}

    def seers(*names):
        return [access.who_may_see(room, both) for room in names]

    kinds.define_kind(kind="board", visibility="public")
    rooms.change_members(room="board:old", add=[owner.id])
    rooms.define_room(room="card:1", parent="board:old")
    kinds.define_kind(kind="board", visibility="members")
    bulk.finish("board:")
    for room in ("board:new", "board:own"):
        rooms.change_members(room=room, add=[owner.id])
    assert rooms.define_room(room="board:own", visibility="members")
    names = ["board:old", "card:1", "board:new", "board:own", "board:rowless"]
    assert seers(*names) == [{owner.id}] * 4 + [set()]

    kinds.define_kind(kind="board", visibility="public", viewers=True)
    bulk.finish("board:")
    assert seers(*names) == [both, both, both, {owner.id}, both]
    assert key_client.get("/api/v1/rooms/board:new").json()["viewers"]

    kinds.delete_kind(kind="board")
    bulk.finish("board:")
    assert seers(*names) == [set(), set(), set(), {owner.id}, set()]
    assert access.defined_among(names) == {"board:own"}
    assert key_client.get("/api/v1/rooms/board:new").status_code == 404

    kinds.define_kind(kind="board", visibility="members")
    bulk.finish("board:")
    assert seers(*names) == [{owner.id}] * 4 + [set()]


@pytest.mark.parametrize("turns_back", [False, True])
def test_a_large_family_follows_its_kind_in_parts(owner, outsider, settings, turns_back):
    kinds.define_kind(kind="board", visibility="public")
    for board in ("board:large", "board:small"):
        rooms.change_members(room=board, add=[owner.id])
    for number in range(4):
        rooms.define_room(room=f"card:{number}", parent="board:large")
        rooms.define_room(room=f"thread:{number}", parent=f"card:{number}")
    settings.BELFRY_CHUNK_SIZE = settings.BELFRY_MAX_MOVED_ROOMS = 3

    def seers():
        names = Room.objects.filter(is_kind=False, root__isnull=False).values_list("key", flat=True)
        return [access.who_may_see(room, [owner.id, outsider.id]) for room in names]

    kinds.define_kind(kind="board", visibility="members")
    assert Room.objects.filter(root="board:large").count() == 3
    assert not any(outsider.id in users for users in seers())
    rooms.define_room(room="card:late", parent="board:large")
    if turns_back:
        kinds.define_kind(kind="board", visibility="public")
    bulk.finish("board:")

    assert seers() == [{owner.id, outsider.id} if turns_back else {owner.id}] * 11
