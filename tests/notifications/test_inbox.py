import orjson
import pytest

from notifications.live import acks
from notifications.live.greeting import greet
from notifications.models import Notification
from notifications.tasks import drain
from realtime.events import replay
from realtime.registry import Ack, Arrival
from tests.notifications.acting import Reader


@pytest.fixture
def three(backend, reader, clock):
    """Their ids, oldest first."""
    for message in "abc":
        clock.shift(60)
        backend.announce(message)
    return reader.ids()[::-1]


def test_filters(backend, reader, member, three):
    backend.send()
    reader.do("read", ids=three[:1])
    assert reader.messages(type="system", unread="true") == ["c", "b"]
    assert reader.messages(unread="false") == ["a"]
    assert len(reader.items(type="like,system", limit=1)) == 4
    assert reader.messages(type="system", since="2031-06-16T12:02:00Z") == ["c"]


def test_reading_twice_is_reading_once(reader, three):
    assert reader.do("read", ids=[three[0], "nonsense"]) == reader.do("read", ids=three[:1]) == 2
    assert reader.frames(3) == [
        {
            "event": "notifications:read",
            "room": reader.room,
            "seq": 4,
            "data": {"ids": three[:1], "groups": [], "unread_count": 2},
        }
    ]
    assert reader.do("unread", ids=three) == 3
    assert [(frame["event"], frame["data"]["read"]) for frame in reader.frames(4)] == [
        ("notification:updated", False)
    ]


def test_read_all_covers_every_page_and_not_what_came_after(backend, reader, three):
    seq = reader.page(limit=1)["seq"]
    backend.announce("d")
    assert reader.do("read", all=True, up_to_seq=seq) == 1
    assert reader.messages(unread="true") == ["d"]
    assert reader.do("read", all=True, up_to_seq=10**6) == 0
    assert [frame["data"] for frame in reader.frames(4)] == [
        {"up_to_seq": 3, "unread_count": 1},
        {"up_to_seq": 5, "unread_count": 0},
    ]


def test_seen_leaves_the_count_alone(reader, three):
    assert reader.do("seen", ids=three[:1]) == 3
    assert [each["seen"] for each in reader.items()] == [False, False, True]
    assert reader.do("seen", all=True) == reader.do("seen", all=True) == 3
    assert all(each["seen"] for each in reader.items())
    assert reader.events(3) == ["notifications:seen"] * 2


def test_an_archived_notification_returns_to_its_place(reader, three):
    assert reader.do("archive", ids=three[1:2]) == 2
    assert (reader.messages(), reader.messages(archived="true")) == (["c", "a"], ["b"])
    assert reader.do("unarchive", ids=three[1:2]) == 3
    assert reader.messages() == ["c", "b", "a"]


def test_a_snoozed_notification_returns_unread_on_top_after_the_quiet(reader, three, clock):
    reader.do("read", ids=three[:1])
    reader.prefer(quiet_hours_start="12:30", quiet_hours_end="14:00")
    reader.do("snooze", ids=three[:1], until="2031-06-16T13:00:00Z")
    for expected in (["c", "b"], ["a", "c", "b"]):
        clock.shift(3600)
        drain()
        assert reader.messages(unread="true") == expected
    assert [f["data"]["id"] for f in reader.frames() if f["event"] == "notification"] == [
        *three[1:],
        three[0],
    ]


def test_deleting(reader, three):
    reader.call("delete", f"/notifications/{three[0]}", status=204)
    assert reader.do("delete", ids=three[:2]) == 1
    assert reader.messages() == ["c"]


def test_nobody_touches_another_users_notifications(reader, outsider, three):
    other, before = Reader(outsider), list(Notification.objects.order_by("id").values())
    for action in ("read", "seen", "archive", "delete"):
        assert other.do(action, ids=three) == 0
    for method in ("get", "delete"):
        other.call(method, f"/notifications/{three[0]}", status=404)
    assert list(Notification.objects.order_by("id").values()) == before
    assert other.frames() == []


def greeting(reader, head=None, cursors=()):
    [greeted] = greet(
        [Arrival(reader.user, {reader.room: head or replay.head_of(reader.room)}, dict(cursors))]
    )
    return [orjson.loads(frame)["data"] for frame in greeted.frames]


def test_pending_holds_what_no_device_has_acknowledged_up_to_the_head(backend, reader, three):
    head = replay.head_of(reader.room)
    late = backend.announce("d")
    acks.acknowledge([Ack("owner", reader.room, 1), Ack("owner", "post:1", 3)])
    acks.acknowledge([Ack("owner", reader.room, 0)])
    [pending] = greeting(reader, head)
    assert ([each["message"] for each in pending["notifications"]], pending["has_more"]) == (
        ["c", "b"],
        False,
    )
    assert greeting(reader, cursors={reader.room: 0}) == []
    assert backend.outcomes(late) == {"owner": ("stored", None)}

    acks.acknowledge([Ack("owner", reader.room, 4)])

    assert greeting(reader) == []
    assert backend.outcomes(late) == {"owner": ("acknowledged", None)}
    assert len(backend.call("get", "/deliveries", {"user": "owner", "state": "acknowledged"})["results"]) == 4


def test_pending_stops_at_50(backend, reader):
    for number in range(51):
        backend.accept(entity={"type": "post", "id": number})
    drain()
    [pending] = greeting(reader)
    assert (len(pending["notifications"]), pending["has_more"]) == (50, True)
