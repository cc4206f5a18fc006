"""Large changes are made in bounded transactions, and a worker finishes what a dead process left."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Block, User
from accounts.personal_data.privacy import erase_user, finish_abandoned_erasures
from chat.services import chats, members
from community.models import Comment, Group, Like, Post
from community.selectors import groups_for, posts_for
from community.services import groups, posts
from core.background import bulk
from core.models import BulkJob
from notifications import removal, services
from notifications.engine import release, retract
from notifications.models import Notification, Send
from notifications.retention import expiry
from notifications.tasks import drain
from realtime.models import Event, Membership, Room
from realtime.services import access, rooms
from tests.notifications.acting import POST, Reader, make_users

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("owner", "member", "chunk")]

MANY = 23


def like_from_many(**more):
    fans = make_users(MANY, "fan")
    services.notify_many(
        [{"type": "like", "actor": each, "entity": POST, "recipients": ["owner"], **more} for each in fans]
    )
    drain()


@pytest.fixture
def group(clock, reader):
    like_from_many()
    return reader.page(limit=1)["results"][0]["group"]


@pytest.fixture
def dying(monkeypatch):
    """The process dies just after each first commit, so only a worker can do the rest."""
    monkeypatch.setattr(bulk, "finish", lambda *_, **__: None)


def restart(clock):
    for _ in range(2):  # a job may begin another, which is also left to its dying caller at first
        clock.shift(10)
        drain()
    assert list(BulkJob.objects.values("kind", "state")) == []


def test_each_action_on_a_large_group_is_whole_when_it_answers(reader, group, chunk, largest_transaction):
    later = (timezone.now() + timedelta(days=1)).isoformat()
    steps = [
        ("seen", {}, MANY, {}),
        ("read", {}, 0, {"unread": "false"}),
        ("unread", {}, MANY, {"unread": "true"}),
        ("archive", {}, 0, {"archived": "true"}),
        ("unarchive", {}, MANY, {}),
        ("snooze", {"until": later}, 0, {"snoozed": "true"}),
        ("snooze", {"until": later, "state": "snoozed"}, 0, {"snoozed": "true"}),
    ]

    with largest_transaction() as largest:
        for action, more, count, listed_by in steps:
            assert reader.do(action, groups=[group], **more) == reader.count == count, action
            assert [each["seen"] for each in reader.items(**listed_by)] == [True] * MANY, action
        assert reader.do("delete", groups=[group], state="snoozed") == 0

    assert (largest, Notification.objects.count(), BulkJob.objects.count()) == ([2 * chunk], 0, 0)


def test_reading_all_survives_a_kill_and_spares_what_came_later(backend, reader, group, clock, dying, chunk):
    assert reader.do("read", all=True) == 0
    assert (reader.count, services.miscounted()) == (MANY - chunk, {})
    assert [each["read"] for each in reader.page(limit=chunk)["results"]] == [True] * chunk
    backend.announce("Later")

    restart(clock)

    assert reader.messages(unread="true") == ["Later"]
    assert reader.frames()[-1]["data"]["unread_count"] == 1


def test_an_idempotency_key_does_not_make_it_one_transaction(
    reader, group, client_for, largest_transaction, chunk
):
    def read_all():
        headers = {"Idempotency-Key": "k"}
        return (
            client_for(reader.user).post("/api/v1/notifications/read", {"all": True}, headers=headers).json()
        )

    with largest_transaction() as largest:
        assert read_all() == read_all() == {"unread_count": 0}

    assert (largest, reader.count) == ([chunk], 0)


def test_changes_to_one_inbox_keep_their_order_and_are_limited(reader, group, clock, dying, settings):
    settings.BELFRY_MAX_BULK_JOBS = 3
    for action in ("read", "unread", "archive"):
        reader.do(action, groups=[group])

    refusal = reader.call("post", "/notifications/read", {"all": True}, status=429)
    restart(clock)

    assert "still being made" in refusal["error"]["message"]
    assert [each["read"] for each in reader.items(archived="true")] == [False] * MANY


def test_unpausing_releases_in_parts_and_others_go_in_between(
    backend, reader, member, clock, largest_transaction, chunk
):
    for each in (reader, Reader(member)):
        each.prefer(paused_until=(timezone.now() + timedelta(hours=1)).isoformat())
    like_from_many()
    backend.announce(recipients=["member"])

    with largest_transaction() as largest:
        reader.prefer(paused_until=None)
        bulk.jobs.sweep()
        clock.shift(3600)
        release.releases.run()  # on an inbox process, which takes only a first part
        assert reader.count == 2
        release.releases.take()
        assert Reader(member).count == 1
        drain()

    assert (largest, reader.count) == ([chunk], MANY)


def test_retracting_cancels_and_removes_in_parts(
    backend, reader, group, clock, dying, largest_transaction, chunk
):
    clock.shift(1)
    later = timezone.now() + timedelta(hours=1)
    services.notify_many(
        [{"type": "like", "entity": POST, "recipients": ["member"], "send_at": later}] * MANY
    )

    with largest_transaction() as largest:
        backend.retract()
        retract.retractions.run()
        assert reader.count == MANY - 2
        restart(clock)

    assert largest == [chunk + 1]  # the events of a chunk's rows, and the one that says they are gone
    assert (reader.count, Send.objects.filter(status="cancelled").count()) == (0, MANY)


@pytest.fixture
def family(member):
    """A members-only group, its posts, and a thread under each. Every room has an event."""
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=[member.id, *make_users(MANY)])
    for number in range(MANY):
        for room, parent in ((f"post:{number}", "group:1"), (f"thread:{number}", f"post:{number}")):
            rooms.define_room(room=room, parent=parent)
            rooms.publish_event(room=room, event="made", data={})
    return [f"{kind}:{number}" for kind in ("post", "thread") for number in range(MANY)]


@pytest.mark.parametrize(
    "change",
    [
        lambda: rooms.change_members(room="group:1", remove=["member"]),
        lambda: rooms.define_room(room="group:1", visibility="public"),
    ],
)
def test_a_change_of_access_writes_the_root_alone_and_raises_every_version(
    family, member, change, largest_transaction
):
    watcher = User.objects.get(id="user0000")
    before = access.visible_rooms(watcher, family)

    with largest_transaction() as largest:
        change()

    after = access.visible_rooms(watcher, family)
    assert largest[0] <= 2
    assert all(after[room].version > before[room].version for room in family)


def test_versions_rise_through_moves_and_deletions(family, member):
    rooms.define_room(room="group:2", visibility="public")
    versions = []
    for change in (
        lambda: rooms.change_members(room="group:1", remove=["user0000"]),
        lambda: rooms.change_members(room="group:1", remove=["user0001"]),
        lambda: rooms.define_room(room="post:0", parent="group:2"),
        lambda: rooms.define_room(room="post:0", visibility="public"),
        lambda: rooms.define_room(room="post:0", parent="group:1"),
        lambda: (rooms.delete_room(room="group:1"), rooms.define_room(room="thread:0", parent="group:2")),
    ):
        change()
        versions.append(access.room_for(member, "thread:0").version)

    assert versions == sorted(set(versions))


def test_too_large_a_family_cannot_be_moved(family, key_client, settings):
    settings.BELFRY_MAX_MOVED_ROOMS = 1
    rooms.define_room(room="group:2", visibility="public")

    refusal = key_client.put("/api/v1/rooms/group:1", {"parent": "group:2"})

    assert refusal.json()["error"]["code"] == "too_many_rooms"
    assert key_client.put("/api/v1/rooms/post:0", {"parent": "group:2"}).status_code == 200


def test_a_deleted_root_hides_its_family_at_once_and_is_cleared_after_a_kill(
    family, member, key_client, clock, dying, largest_transaction, chunk
):
    with largest_transaction() as largest:
        key_client.delete("/api/v1/rooms/group:1")
        assert (access.visible_rooms(member, family), Membership.objects.exists()) == ({}, True)
        refusal = key_client.put("/api/v1/rooms/group:1", {"visibility": "public"})
        restart(clock)

    assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "being_deleted")
    assert largest[0] <= 3 * chunk
    assert [*Event.objects.all(), *Membership.objects.all(), *Room.objects.exclude(root=None)] == []
    assert key_client.put("/api/v1/rooms/group:1", {"visibility": "public"}).status_code == 201


def test_deleting_a_room_in_the_middle_answers_only_when_all_under_it_are_hidden(family, member, settings):
    settings.BELFRY_BULK_WAIT = 0
    rooms.define_room(room="site:1", visibility="public")
    rooms.define_room(room="group:1", parent="site:1")

    rooms.delete_room(room="group:1")

    assert access.visible_rooms(member, family) == {}


def test_a_large_chat_tells_its_members_in_parts(owner, chunk):
    def told(event):
        return sorted(Event.objects.filter(name=event).values_list("room", flat=True))

    people = make_users(MANY)
    chat, _ = chats.create_chat(creator=owner, member_ids=people, title="All")
    assert len(told("chat:added")) == chunk
    members.change_members(actor=owner, chat=chat, remove=people[10:])
    chats.rename_chat(actor=owner, chat=chat, title="Some")
    assert len(told("chat:removed")) == len(told("chat:updated")) == chunk

    drain()

    staying = sorted(f"user:{each}" for each in ["owner", *people[:10]])
    assert told("chat:added") == told("chat:updated") == staying
    assert told("chat:removed") == [f"user:{each}" for each in people[10:]]


def test_a_removed_group_is_hidden_at_once_and_cleared_in_parts(clock, owner, member, dying, monkeypatch):
    monkeypatch.setattr(posts, "_DELETED_AT_ONCE", 2)
    monkeypatch.setattr(groups, "_POSTS_AT_ONCE", 2)
    group = groups.create_group(founder=owner, name="Ringers")
    for number in range(5):
        post = posts.create_post(author=owner, text=f"Post {number}", group=group)
        posts.like(user=member, post=post)
        thread = posts.add_comment(author=member, post=post, text="Hello @owner")
        for reply in range(3):
            posts.add_comment(author=owner, post=post, text=f"Reply {reply}", parent=thread)
    drain()

    groups.remove_group(group=group)
    assert (groups_for(member).count(), posts_for(member).count(), Post.objects.exists()) == (0, 0, True)
    restart(clock)

    assert [model.objects.count() for model in (Group, Post, Comment, Like, Notification)] == [0] * 5


def test_an_erasure_that_is_killed_is_finished_in_parts(
    owner, reader, group, clock, monkeypatch, largest_transaction, chunk
):
    Block.objects.bulk_create(Block(blocker_id=each, blocked=owner) for each in make_users(1001, "foe"))
    remove = removal.remove

    def die_midway(notifications, reason):
        if Notification.objects.count() < MANY - chunk:
            raise SystemExit
        remove(notifications, reason)

    with largest_transaction() as largest:
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(removal, "remove", die_midway) or erase_user(user=owner)
        clock.shift(120)
        finish_abandoned_erasures()

    assert largest == [1000]
    assert [*User.objects.filter(id="owner"), *Notification.objects.all(), *Block.objects.all()] == []


def test_retention_that_is_killed_loses_nothing(reader, clock, monkeypatch, settings, tmp_path, chunk):
    settings.MEDIA_ROOT = tmp_path
    like_from_many()
    clock.shift(timedelta(days=500))
    remove = removal.remove

    def die_midway(notifications, reason):
        if Notification.objects.count() < MANY:
            raise SystemExit
        remove(notifications, reason)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(removal, "remove", die_midway) or expiry.apply()

    assert (reader.count, services.miscounted()) == (MANY - chunk, {})
    assert (expiry.apply()["notifications"], reader.count) == (MANY - chunk, 0)
