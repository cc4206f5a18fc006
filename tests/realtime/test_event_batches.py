"""`POST /events`."""

import pytest

from realtime.models import Event
from realtime.services import kinds
from tests.harness import before_marker
from tests.realtime.stage import new_room


def event(room, **fields):
    return {"room": room, "event": "said", **fields}


def test_each_event_reaches_its_own_room_in_order_on_another_server(any_site):
    site, ada = any_site, any_site.new_user("ada")
    first, second, third, hidden = *(new_room(site) for _ in range(3)), new_room(site, site.new_user("bob"))
    socket = site.connect(ada, dict.fromkeys([first, second, third]), web=1)
    rooms = [first, second, hidden, ada.room, first, third]
    events = [event(room, data={"n": number}) for number, room in enumerate(rooms)]

    answer = site.api.post(
        "/events", json={"events": [*events, event(second, event="moved", ephemeral=True)]}
    )

    assert answer.json() == {"seqs": [1, 1, 1, 1, 2, 1, None]}
    assert socket.expect("moved")["room"] == second
    for number in (0, 1, 3, 4, 5):
        assert socket.expect("said", room=rooms[number])["data"] == {"n": number}
    assert before_marker(site, socket) == []


@pytest.mark.parametrize(
    ("bad", "status", "field"),
    [
        (event("other:1"), 404, "events.1.room"),
        (event("user:nobody"), 404, "events.1.room"),
        (event("post"), 400, "events.1.room"),
        (event("post:1", event="ping"), 400, "events.1.event"),
        (event("post:1", data=[]), 400, "events.1.data"),
        (event("post:1", ephemral=True), 400, "events.1.ephemral"),
        ("said", 400, "events.1"),
    ],
)
def test_one_bad_event_refuses_them_all_and_is_named(key_client, bad, status, field):
    kinds.define_kind(kind="post", visibility="public")

    answer = key_client.post("/api/v1/events", {"events": [event("post:1"), bad]})

    assert (answer.status_code, list(answer.json()["error"]["fields"])) == (status, [field])
    assert not Event.objects.exists()


def test_a_call_takes_up_to_1000_events_in_a_few_queries(key_client, django_assert_max_num_queries):
    kinds.define_kind(kind="post", visibility="public")
    events = [event(f"post:{number}") for number in range(1001)]

    assert key_client.post("/api/v1/events", {"events": events}).status_code == 400
    assert key_client.post("/api/v1/events", {"events": []}).json() == {"seqs": []}
    with django_assert_max_num_queries(10):
        assert key_client.post("/api/v1/events", {"events": events[1:]}).json() == {"seqs": [1] * 1000}
