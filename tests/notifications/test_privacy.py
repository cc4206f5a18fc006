import pytest

from accounts.privacy import erase_user, export_user
from accounts.services import upsert_user
from core.jsontext import dumps
from notifications import services
from notifications.models import Content, Delivery, Inbox, Notification, Send
from notifications.tasks import drain

pytestmark = pytest.mark.usefixtures("owner", "member")


def test_an_export_holds_the_inbox_the_choices_and_what_the_user_caused(backend, reader, owner):
    backend.send()
    backend.send(actor="owner", recipients=["member"], message="Mine")
    reader.call("post", "/mutes", {"room": "group:1"})
    exported = export_user(user=owner)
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
