import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import upsert_user
from notifications.selectors import groups, inbox_page
from notifications.tasks import drain
from tests.notifications.acting import make_users

pytestmark = pytest.mark.usefixtures("owner")


def post(number):
    return {"type": "post", "id": str(number)}


def test_a_group_names_its_latest_people_and_shrinks(backend, reader):
    expected = {
        1: "u0000 liked your post",
        2: "u0001 and u0000 liked your post",
        3: "u0002, u0001 and 1 other liked your post",
        14: "u0013, u0012 and 12 others liked your post",
    }
    for count, actor in enumerate(make_users(14, "u"), 1):
        backend.send(actor=actor)
        if count in expected:
            assert reader.messages(grouped="true") == [expected[count]]
    [group] = reader.items(grouped="true")
    assert (group["count"], group["unread"], len(group["actors"]), reader.count) == (14, 14, 3, 14)
    assert {frame["data"]["group"] for frame in reader.frames()} == {group["group"]}

    backend.retract(actor="u0013")
    drain()

    assert reader.frames()[-1]["data"]["groups"] == [group["group"]]
    upsert_user(user_id="owner", fields={"locale": "de"})
    assert reader.messages(grouped="true", group=group["group"]) == [
        "u0012, u0011 und 11 weitere mögen deinen Beitrag"
    ]


def test_one_person_twice_is_one_person(backend, reader, member, outsider):
    for key, actor in enumerate(["outsider", "member", "member"]):
        backend.send(actor=actor, dedupe_key=str(key))
    assert reader.messages(grouped="true") == ["Member and Outsider liked your post"]


def test_a_large_group_is_counted_whole_and_named_from_its_latest(backend, reader, monkeypatch):
    monkeypatch.setattr(groups, "_NAMING_MEMBERS", 3)
    for number, size in ((1, 6), (2, 2)):
        for actor in make_users(size, "u"):
            backend.accept(actor=actor, entity=post(number))
    drain()
    assert reader.messages(grouped="true") == [
        "u0001 and u0000 liked your post",
        "u0005, u0004 and 4 others liked your post",
    ]


def test_follows_group_and_mentions_and_replies_never_do(backend, reader):
    for kind in ("mention", "reply", "follow"):
        for actor in make_users(2):
            backend.send(type=kind, actor=actor, **({"entity": None} if kind == "follow" else {}))
    assert [(each["type"], each["count"]) for each in reader.items(grouped="true")] == [
        ("follow", 2),
        *[("reply", 1)] * 2,
        *[("mention", 1)] * 2,
    ]


@pytest.mark.parametrize("limit", [1, 2, 3, 50])
def test_each_group_is_on_exactly_one_page(backend, reader, limit, monkeypatch):
    monkeypatch.setattr(groups, "_FIRST_LOOK", 2)
    for actor in make_users(6):
        for number in range(5):
            backend.accept(actor=actor, entity=post(number))
        if actor.endswith("2"):
            drain()
    backend.announce()
    shown = [
        (each["entity"] and each["entity"]["id"], each["count"])
        for each in reader.items(grouped="true", limit=limit)
    ]
    assert sorted(shown, key=str) == [(str(number), 6) for number in range(5)] + [(None, 1)]
    assert [entity for entity, _ in shown if entity] == list("43210")


def test_a_group_that_grows_between_pages_is_not_repeated(backend, reader):
    first, second = make_users(2)
    for number in (1, 2, 1):
        backend.send(actor=second if reader.count == 2 else first, entity=post(number))
    page = reader.page(grouped="true", limit=1)
    backend.send(actor="third", entity=post(1))
    rest = reader.call("get", page["next"])["results"]
    assert [each["entity"]["id"] for each in page["results"] + rest] == ["1", "2"]


def test_a_whole_group_is_read_and_archived_at_once(backend, reader):
    for actor in make_users(3):
        backend.send(actor=actor)
    backend.announce()
    group = reader.items(grouped="true")[1]
    reader.do("read", ids=[group["id"]])
    assert reader.items(grouped="true")[1]["read"] is False
    assert reader.messages(grouped="true", unread="true")[1] == "user0001 and user0000 liked your post"
    assert reader.do("read", groups=[group["group"]]) == 1
    assert reader.items(grouped="true")[1]["read"] is True
    reader.do("archive", groups=[group["group"]])
    assert [each["count"] for each in reader.items(grouped="true", archived="true")] == [3]


@pytest.mark.parametrize("action", ["delete", "snooze"])
def test_acting_on_a_group_spares_its_members_in_other_lists(backend, reader, clock, action):
    backend.send(actor="archived")
    reader.do("archive", ids=reader.ids())
    backend.send(actor="visible")
    reader.prefer(paused_until="2031-06-17T00:00:00Z")
    backend.send(actor="held")
    keys = [each["group"] for each in reader.items()]

    reader.do(action, groups=keys, **({"until": "2031-06-18T00:00:00Z"} if action == "snooze" else {}))

    assert [len(reader.ids(**{view: "true"})) for view in ("unread", "archived", "held")] == [0, 1, 1]
    reader.do("delete", groups=keys, state="archived")
    assert [len(reader.ids(**{view: "true"})) for view in ("archived", "held")] == [0, 1]


@pytest.mark.parametrize("grouped", [False, True])
def test_a_longer_page_takes_no_more_queries(backend, owner, grouped):
    for number in range(10):
        for actor in make_users(2, f"of{number}-"):
            backend.accept(actor=actor, entity=post(number))
    drain()

    def queries(limit):
        with CaptureQueriesContext(connection) as captured:
            assert len(inbox_page(owner, grouped=grouped, limit=limit).results) == limit
        return len(captured)

    assert queries(1) == queries(10)
