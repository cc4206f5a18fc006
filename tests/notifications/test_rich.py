import pytest

from notifications.engine import release
from notifications.models import Send
from notifications.services import miscounted
from notifications.tasks import drain
from tests.notifications.acting import Reader, make_users

pytestmark = pytest.mark.usefixtures("owner", "member")

ACTIONS = [{"id": "yes", "label": "Approve"}, {"id": "no", "label": "Refuse", "url": "/why"}]
UNSET = {
    "title": None,
    "image_url": None,
    "actions": [],
    "push_data": None,
    "action_taken": None,
    "within": None,
    "tenant": None,
}


def test_new_fields_are_unset_until_a_send_gives_them(backend, reader):
    rich = {
        "title": "Expenses",
        "image_url": "https://example.com/a.png",
        "actions": ACTIONS,
        "tenant": "acme",
    }
    backend.send()
    backend.send(**rich)
    for shown in (reader.items()[::-1], [each["data"] for each in reader.frames()]):
        assert [{name: each[name] for name in UNSET} for each in shown] == [UNSET, UNSET | rich]


def test_the_first_choice_stands(backend, reader, member):
    backend.send(actions=ACTIONS, tenant="acme")
    path = f"/notifications/{reader.ids()[0]}/actions"
    Reader(member).call("post", f"{path}/yes", status=404)
    assert reader.call("post", f"{path}/maybe", status=404)["error"]["code"] == "unknown_action"

    chosen = reader.call("post", f"{path}/yes")

    assert (chosen["action_taken"]["id"], chosen["read"], reader.count) == ("yes", True, 0)
    assert reader.call("post", f"{path}/yes") == chosen
    assert reader.call("post", f"{path}/no", status=409)["error"]["code"] == "action_taken"
    [told] = reader.frames(1)
    assert told["event"] == "notification:updated"
    assert told["data"] == chosen | {"unread_count": 0, "tenant_counts": {"acme": 0}}


@pytest.mark.parametrize(("dedupe_key", "answers"), [(None, [None, "no"]), ("expense:7", ["no"])])
def test_a_question_that_was_answered_can_be_asked_again(backend, reader, dedupe_key, answers):
    backend.send(actions=ACTIONS, dedupe_key=dedupe_key)
    reader.call("post", f"/notifications/{reader.ids()[0]}/actions/no")
    backend.send(actions=ACTIONS, dedupe_key=dedupe_key)
    assert [each["action_taken"] and each["action_taken"]["id"] for each in reader.items()] == answers


def test_one_that_was_answered_while_held_arrives_read(backend, reader, clock):
    reader.prefer(quiet_hours_start="11:00", quiet_hours_end="13:00")
    backend.send(actions=ACTIONS, tenant="acme")
    reader.call("post", f"/notifications/{reader.ids(held=True)[0]}/actions/yes")
    clock.shift(3600)
    release.releases.take()
    assert ([each["read"] for each in reader.items()], reader.count, miscounted()) == ([True], 0, {})


def test_no_choice_is_made_on_what_was_taken_back(backend, reader):
    backend.send(actions=ACTIONS)
    backend.retract()
    reader.call("post", f"/notifications/{reader.ids()[0]}/actions/yes", status=404)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"title": "x" * 201}, "title"),
        ({"image_url": "myapp://picture"}, "image_url"),
        ({"actions": [{"id": str(n), "label": "A"} for n in range(4)]}, "actions"),
        ({"actions": [ACTIONS[0], ACTIONS[0]]}, "actions.1.id"),
        ({"actions": [{"id": "a/b", "label": "A"}]}, "actions.0.id"),
        ({"actions": [{"id": "a"}]}, "actions.0.label"),
        ({"actions": [{"id": "a", "label": "A", "url": "JavaScript:alert(1)"}]}, "actions.0.url"),
        ({"entity": {"type": "a", "id": "1", "url": "other://orders/7"}}, "entity.url"),
        ({"within": "no room"}, "within"),
        ({"tenant": ""}, "tenant"),
        ({"except": "owner"}, "except"),
        ({"except": ["x"] * 10_001}, "except"),
        ({"cancel_key": "x" * 256}, "cancel_key"),
    ],
)
def test_bad_input_names_its_field_and_stores_nothing(backend, settings, fields, named):
    settings.BELFRY_LINK_SCHEMES = ["myapp"]
    refused = backend.call("post", "/notifications", {"type": "like", "everyone": True, **fields}, 400)
    assert (list(refused["error"]["fields"]), Send.objects.count()) == ([named], 0)


def test_a_link_may_have_a_scheme_of_the_operator(backend, reader, settings):
    settings.BELFRY_LINK_SCHEMES = ["myapp"]
    backend.send(entity={"type": "order", "id": "7", "url": "myapp://orders/7"})
    assert reader.items()[0]["url"] == "myapp://orders/7"


@pytest.mark.parametrize("audience", ["recipients", "room", "everyone"])
def test_except_leaves_people_out_of_the_total(backend, settings, audience):
    settings.BELFRY_CHUNK_SIZE = 2
    users = make_users(7)
    backend.call("put", "/rooms/team:1", {"visibility": "public"}, 201)
    backend.call("post", "/rooms/team:1/members", {"add": users})
    fields = {audience: {"recipients": users, "room": "team:1", "everyone": True}[audience]}
    send = backend.send(**fields, **{"except": [*users[1:4], "owner", "member", "nobody"]})
    assert (send["total"], sorted(backend.outcomes(send))) == (4, [users[0], *users[4:]])
    assert Send.objects.get().left_out is None


def test_a_cancel_key_takes_back_one_among_many(backend, reader):
    for number in "123":
        backend.send(type="comment", message=number, cancel_key=f"comment:{number}")
    backend.retract(entity=None, cancel_key="comment:2")
    drain()
    assert reader.messages() == ["3", "1"]


@pytest.mark.parametrize("naming", [{}, {"entity": None, "cancel_key": "call"}])
@pytest.mark.parametrize("send_at", [None, "2031-06-17T00:00:00Z"])
def test_recipients_narrow_a_retraction(backend, reader, outsider, clock, naming, send_at):
    send = backend.send(recipients=["owner", "outsider"], cancel_key="call", send_at=send_at)
    backend.retract(**naming, recipients=["owner"])
    clock.shift(86400)
    drain()
    assert (reader.count, Reader(outsider).count) == (0, 1)
    assert backend.outcomes(send) == {"owner": ("skipped", "retracted"), "outsider": ("stored", None)}


def test_a_reminder_retracted_for_all_of_its_recipients_is_cancelled(backend, outsider, clock):
    send_id = backend.accept(recipients=["owner", "outsider"], send_at="2031-06-17T00:00:00Z")
    statuses = []
    for recipients in (["owner"], ["outsider"]):
        backend.retract(recipients=recipients)
        statuses.append(backend.status(send_id)["status"])
    assert statuses == ["queued", "cancelled"]


@pytest.mark.parametrize(
    "body", [{}, {"recipients": ["owner"]}, {"entity": {"type": "a", "id": "1"}, "cancel_key": "a"}]
)
def test_a_retraction_names_an_entity_or_a_key(backend, body):
    backend.call("post", "/notifications/retract", body, 400)
