import pytest

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from core.text.jsontext import dumps
from notifications import services
from notifications.models import Content, Delivery, Inbox, Notification, Send
from notifications.tasks import drain
from tests.harness.exports import export_of

pytestmark = pytest.mark.usefixtures("owner", "member")


def test_an_export_holds_the_inbox_the_choices_and_what_the_user_caused(backend, reader, owner):
    backend.send()
    backend.send(actor="owner", recipients=["member"], message="Mine")
    reader.call("post", "/mutes", {"room": "group:1"})
    exported = export_of(owner)
    assert [each["message"] for each in exported["notifications"] + exported["sends"]] == [
        "Member liked your post",
        "Mine",
    ]
    assert (exported["preferences"]["mutes"][0]["room"], exported["deliveries"][0]["state"]) == (
        "group:1",
        "stored",
    )


def test_an_erased_actor_leaves_no_name_or_words_anywhere(backend, reader, member):
    secret = {"type": "post", "id": "1", "title": "Secret", "url": "/secret"}
    backend.send(type="comment", entity=secret, message="Secret", data={"text": "Secret"})
    backend.send(type="follow", entity={"type": "user", "id": "member", "title": "Member"})
    backend.send(type="system", message="Secret")
    backend.send(entity={"type": "post", "id": "unliked"})
    backend.retract(entity={"type": "post", "id": "unliked"}, actor="member")
    queued = backend.accept(type="mention", message="Secret")

    erase_user(user=member)
    drain()

    assert reader.messages() == ["Someone started following you", "Someone commented on your post"]
    assert (reader.count, backend.status(queued)["status"]) == (2, "cancelled")
    stored = [list(model.objects.values()) for model in (Content, Notification, Send, Delivery)]
    everything = dumps([reader.frames(), stored]).lower()
    assert b"secret" not in everything
    assert b"member" not in everything


def test_an_erased_reader_leaves_no_row_even_from_a_waiting_send(backend, owner, outsider, settings):
    settings.BELFRY_CHUNK_SIZE = 1
    backend.send()
    services.update_preferences(user=owner, changes={"sound": True})
    waiting = backend.accept(type="comment")
    paged = backend.accept(type="reply", recipients=["outsider", "owner"])
    erase_user(user=owner)
    upsert_user(user_id="owner", fields={})  # somebody else, with the same id
    drain()
    assert [backend.status(paged)[name] for name in ("created", "skipped", "total")] == [1, 1, 2]
    assert not any(model.objects.filter(user="owner").exists() for model in (Notification, Delivery, Inbox))
    assert backend.status(waiting)["skipped"] == 1
    assert b"owner" not in dumps(list(Send.objects.values()))


@pytest.mark.parametrize(
    "place",
    [
        {"within": "team:1"},
        {"room": "team:1", "outlives_access": True},
        {"entity": {"type": "team", "id": "1", "title": "Secret"}},
    ],
)
def test_an_export_quotes_no_room_that_its_user_has_left(backend, owner, place):
    backend.call("put", "/rooms/team:1", {"visibility": "members"}, 201)
    backend.call("post", "/rooms/team:1/members", {"add": ["owner", "member"]})
    words = {"message": "Secret", "title": "Secret", "image_url": "/Secret", "data": {"text": "Secret"}}
    entity = {"type": "post", "id": "1", "title": "Secret", "url": "/Secret"}
    backend.send(actor="owner", **{"entity": entity, **words, **place})
    assert "Secret" in str(export_of(owner)["sends"])

    backend.call("post", "/rooms/team:1/members", {"remove": ["owner"]})

    [send] = export_of(owner)["sends"]
    assert (send["type"], "Secret" in str(send)) == ("like", False)


def test_a_users_own_export_leaves_out_what_is_for_the_backend(backend, owner, client):
    upsert_user(user_id="owner", fields={"data": {"risk": "Hidden"}})
    button = {"id": "join", "label": "Join", "url": "/join/Hidden"}
    backend.send(actor="owner", recipients=["member"], message="Mine", data={"a": "Hidden"}, actions=[button])
    client.force_login(owner)

    own = client.post("/settings/data/export/")

    [send] = own.json()["sends"]
    assert ("Hidden" in own.text, send["message"], send.keys() & {"skipped", "online"}) == (
        False,
        "Mine",
        set(),
    )
    assert str(backend.call("get", "/users/owner/export")).count("Hidden") == 3
