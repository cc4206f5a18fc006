"""A little of everything on a site, and how it looks from outside."""

import os

from tests.harness import eventually

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
AWKWARD = 'Zoë said\t"\\N"\n🔔'
OWN_SECRET = {} if os.environ.get("DATABASE_URL") else {"BELFRY_SECRET_KEY": None}


def succeeded(response):
    assert response.is_success, response.text
    return response.json()


def inbox(api):
    return succeeded(api.get("/notifications"))


def notify(backend, api, user_id, message):
    send = {"type": "system", "message": message, "data": {"n": [1, None, message]}, "recipients": [user_id]}
    succeeded(backend.post("/notifications", json=send))
    eventually(lambda: message in [each["message"] for each in inbox(api)["results"]])


def fill(site):
    ada, bob = site.new_user("ada"), site.new_user("bob")
    old = f"recipient,type,actor,read,created_at\n{ada.id},follow,{bob.id},yes,2021-03-04T05:06:07.890123Z"
    site.manage("import_notifications", "-", input=old)
    notify(site.api, ada.api, ada.id, AWKWARD)
    succeeded(ada.api.patch("/preferences", json={"muted_types": ["like"]}))
    chat = succeeded(site.api.post("/chats", json={"members": [ada.id, bob.id]}))["id"]
    file = succeeded(bob.api.post(f"/chats/{chat}/attachments", files={"file": ("a.png", PICTURE)}))
    message = {"content": AWKWARD, "request_id": "1", "attachments": [file["id"]]}
    succeeded(bob.api.post(f"/chats/{chat}/messages", json=message))
    return ada, chat, file["id"]


def view(site, person, chat, file):
    api = site.client(person.token)
    return {
        "inbox": inbox(api),
        "preferences": succeeded(api.get("/preferences")),
        "messages": succeeded(api.get(f"/chats/{chat}/messages")),
        "file": api.get(f"/attachments/{file}").content == PICTURE,
    }


def assert_carries_on(site, key, person, chat, epoch):
    """A client from before is told to reload, and new things can be written."""
    socket = site.connect(person, {person.room: 1}, epoch=epoch)
    assert socket.connected["epoch"] != epoch
    socket.expect("room:reset", room=person.room)

    api = site.client(person.token)
    notify(site.client(key), api, person.id, "Afterwards")
    succeeded(api.post(f"/chats/{chat}/messages", json={"content": "Still here", "request_id": "2"}))
    assert socket.expect("notification")["data"]["unread_count"] == 2
    assert socket.expect("message")["data"]["content"] == "Still here"
