"""What counts as a duplicate, and that a choice holds only for what its chooser was shown."""

import pytest

from notifications import services
from notifications.engine import duplicates
from notifications.retention import expiry
from notifications.tasks import drain
from tests.notifications.acting import POST

pytestmark = pytest.mark.usefixtures("owner", "member")


@pytest.fixture(autouse=True, params=[2, 1], ids=["small", "large"])
def _large_send(request, monkeypatch):
    """Large and small sends keep their fingerprints in different places."""
    monkeypatch.setattr(duplicates, "LARGE_SEND", request.param)


APPROVE = [{"id": "approve", "label": "Approve"}]
CHANGES = [
    {"message": "Second"},
    {"title": "Second"},
    {"entity": POST | {"title": "Second"}},
    {"entity": POST | {"url": "/second"}},
    {"data": {"id": 1002}},
    {"actions": [{"id": "approve", "label": "Approve all"}]},
]


def question(amount, **fields):
    asked = {"message": f"Approve {amount} euros?", "actions": APPROVE, "dedupe_key": "expense:7"}
    return {"type": "comment", **asked, **fields}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("key", ["reply", "shipped"])
def test_a_send_that_says_something_else_is_a_new_notification(backend, reader, key, change):
    backend.call("put", "/types/shipped", {"template": "Order {data.id}"}, 201)
    backend.send(type=key)
    reader.do("read", all=True)
    backend.send(type=key, **change)
    assert [each["read"] for each in reader.items()] == [False, True]


def test_the_same_again_is_a_duplicate_whatever_the_order_of_its_keys(backend):
    backend.send(type="reply", data={"long": 1.5, "b": {"y": 1, "x": 2}}, actions=APPROVE)
    again = {"type": "reply", "data": {"b": {"x": 2, "y": 1}, "long": 1.5}, "actions": APPROVE}
    assert services.dry_run(**again, actor="member", entity=POST, recipients=["owner"])["deduplicated"] == 1
    assert backend.send(**again)["deduplicated"] == 1


@pytest.mark.parametrize("key", ["like", "follow", "group_join"])
def test_what_a_person_does_once_is_a_duplicate_in_any_words(backend, reader, key):
    backend.send(type=key)
    assert backend.send(type=key, message="Second", data={"id": 2})["deduplicated"] == 1
    assert reader.messages() == ["Second"]


def test_a_group_is_unread_again_when_its_one_actor_says_more(backend, reader):
    backend.call("put", "/types/note", {"template": "{actor} wrote", "grouped": True}, 201)
    backend.send(type="note", message="First")
    reader.do("read", all=True)
    backend.send(type="note", message="Second")
    [group] = reader.items(grouped=True)
    assert (group["count"], group["read"]) == (2, False)
    assert reader.messages(group=group["group"]) == ["Second", "First"]


@pytest.mark.parametrize("change", [*CHANGES, {"image_url": "/a.png"}, {"type": "mention"}, {"actor": None}])
def test_a_changed_question_replaces_the_open_one(backend, reader, client, change):
    first = backend.send(**question(12))
    [stale] = reader.ids()

    assert backend.send(**question(12) | change)["created"] == 1

    reader.call("post", f"/notifications/{stale}/actions/approve", status=404)
    client.force_login(reader.user)
    assert client.post(f"/inbox/{stale}/", {"choice": "approve"}).status_code == 404
    [fresh] = reader.items()
    assert (fresh["action_taken"], reader.count, services.miscounted()) == (None, 1, {})
    assert backend.outcomes(first) == {"owner": ("skipped", "replaced")}
    removed = reader.frames()[-1]["data"]
    assert (removed["ids"], removed["reason"], removed["unread_count"]) == ([stale], "replaced", 1)
    assert client.post(f"/inbox/{fresh['id']}/", {"choice": "approve"}).status_code == 302


def test_an_answer_stays_with_the_question_that_it_answered(backend, reader):
    backend.send(**question(12))
    reader.call("post", f"/notifications/{reader.ids()[0]}/actions/approve")
    for _ in range(2):
        backend.send(**question(12000))
    shown = [(each["message"], bool(each["action_taken"])) for each in reader.items()]
    assert shown == [("Approve 12000 euros?", False), ("Approve 12 euros?", True)]


@pytest.mark.parametrize("in_one_chunk", [False, True])
def test_buttons_do_not_come_back_on_other_words(backend, reader, in_one_chunk):
    backend.send(**question(12))
    [stale] = reader.ids()
    for send in (question(0, actions=None), question(500), question(12000), question(12000)):
        (backend.accept if in_one_chunk else backend.send)(**send)
    drain()
    reader.call("post", f"/notifications/{stale}/actions/approve", status=404)
    assert (reader.messages(), reader.count, services.miscounted()) == (["Approve 12000 euros?"], 1, {})


def test_a_send_without_actions_updates_a_question_in_place(backend, reader):
    backend.send(**question(12))
    [same] = reader.ids()
    backend.send(**question(12, message="Withdrawn", actions=None))
    assert (reader.ids(), reader.messages()) == ([same], ["Withdrawn"])
    reader.call("post", f"/notifications/{same}/actions/approve", status=404)


def test_an_earlier_question_that_arrives_late_replaces_nothing(backend, reader):
    backend.accept(**question(12, type="group_post"))
    backend.accept(**question(12000, type="mention"))
    drain()
    assert (reader.messages(), reader.count) == (["Approve 12000 euros?"], 1)


def test_a_held_question_is_replaced_too(backend, reader, clock):
    reader.prefer(quiet_hours_start="11:00", quiet_hours_end="13:00")
    for amount in (12, 12000):
        backend.send(**question(amount))
    clock.shift(3600)
    drain()
    assert reader.messages() == ["Approve 12000 euros?"]


@pytest.mark.parametrize("lists", [(["owner"], ["owner", "member"]), (["owner", "member"], ["owner"])])
def test_large_and_small_sends_repeat_each_other_within_the_window(backend, reader, clock, lists):
    first, second = lists
    backend.announce("Started", dedupe_key="build", recipients=first)
    for words in ("Running", "Passed"):
        clock.shift(100)
        assert backend.announce(words, dedupe_key="build", recipients=second)["deduplicated"] >= 1
        assert reader.messages() == [words]

    clock.shift(101)
    backend.announce("Started again", dedupe_key="build", recipients=first)

    assert reader.messages() == ["Started again", "Passed"]


def test_a_window_outlasts_the_time_that_sends_are_kept(backend, reader, clock, settings):
    settings.BELFRY_SEND_RETENTION = 60
    backend.call("put", "/types/weekly", {"template": "News", "dedupe_window": 7 * 86400}, 201)
    backend.send(type="weekly")
    clock.shift(6 * 86400)
    expiry.apply()

    assert backend.send(type="weekly")["deduplicated"] == 1
