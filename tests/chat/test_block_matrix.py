"""Someone who is blocked writes every text that a user can write, and the blocker looks everywhere.

The texts come from the table of actions and the profile's fields, and the places from the URL table. So a
new field or route is covered without being listed here.
"""
# ruff: noqa: F401, F811 (fixtures are imported, then named as arguments)

import json
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from rest_framework import serializers

from accounts.services import upsert_user
from chat.actions import ACTIONS
from core.api.fields import Data
from tests.chat.test_alerts import pushed
from tests.chat.test_live import ok, post, say
from tests.harness.exports import export_of
from tests.operations.routes import all_routes, api_calls, is_api
from tests.transports.conftest import (
    certificate,
    clock,
    deliver,
    fresh_transports,
    loopback_only,
    new_push_service,
    push,
    running,
    subscribe,
    trusted,
)

EMOJI = "🦑"
THEIRS = re.compile(f"venom[a-z]+|{EMOJI}")
FOLDED = re.compile(r"<details[^>]*>\s*<summary>A message from someone you block.*?</details>", re.DOTALL)
# Whoever calls this asks for the words of one message.
ASKED_FOR = re.compile(r"/api/v1/messages/[^/]+/revisions")
# These are the text inputs that no other user is ever shown.
UNSHOWN = {"message:send request_id", "message:act action"}


def words(tag):
    return f"findme venom{tag}"


class Harasser:
    """Each method writes the inputs that `WRITTEN` gives for it."""

    def __init__(self, caller, chat, earlier, neutral):
        self.call, self.chat, self.earlier, self.neutral = caller, chat, earlier, neutral
        self.path = f"/chats/{chat['id']}"

    def start(self):
        return self.call("post", "/chats", {"members": ["outsider"], "title": words("start")})

    def rename(self):
        self.call("patch", self.path, {"title": words("title")})

    def send(self):
        upload = {"file": SimpleUploadedFile(f"{words('file')}.txt", b"Text")}
        file = self.call("post", f"{self.path}/attachments", upload, format="multipart")
        return self.call.say(
            self.chat, f"{words('text')} @member", data={"a": words("data")}, attachments=[file["id"]]
        )

    def edit(self):
        self.call("patch", f"/messages/{self.earlier['id']}", {"content": words("edit")})

    def react(self):
        self.call("put", f"/messages/{self.neutral['id']}/reactions/{EMOJI}")


WRITTEN = {
    "chat:create title",
    "chat:update title",
    "message:send content",
    "message:send data",
    "file:upload file",
    "message:edit content",
    "message:react emoji",
}
FOR_KEYS_ONLY = {"chat:create data", "chat:update data"}


def test_every_text_input_of_a_user_is_tried():
    inputs = {
        f"{action.name} {name}"
        for action in ACTIONS
        if action.for_users and action.shape
        for name, field in action.shape().fields.items()
        if isinstance(field, serializers.CharField | serializers.FileField | Data)
    }
    assert inputs == WRITTEN | UNSHOWN | FOR_KEYS_ONLY


def unfolded(value, name=""):
    """Leaves out the words of a message that is marked to be folded away, unless it is a list's preview."""
    if isinstance(value, list):
        return [unfolded(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    folded = (
        ("content", "html", "data", "attachments")
        if value.get("blocked") and "html" in value and name != "last_message"
        else ()
    )
    return {key: unfolded(inner, key) for key, inner in value.items() if key not in folded}


def text_of(response):
    if response.streaming:
        return ""
    if "json" in response.get("Content-Type", "") and response.content:
        return json.dumps(unfolded(response.json()), ensure_ascii=False)
    return FOLDED.sub("", response.text)


def test_nothing_that_they_write_after_a_block_is_shown(
    as_owner, as_member, as_outsider, owner, member, client_for, pushed, replayed, settings, tmp_path
):
    settings.MEDIA_ROOT, settings.BELFRY_COMMUNITY = tmp_path, False
    direct = as_owner("post", "/chats", {"members": ["member"]})
    titled = as_owner("post", "/chats", {"members": ["member", "outsider"], "title": "Ringers"})
    untitled = as_owner("post", "/chats", {"members": ["member", "outsider"]})
    harassers = [
        Harasser(as_owner, chat, as_owner.say(chat), as_outsider.say(chat, "findme"))
        for chat in (titled, untitled)
    ]
    as_owner.say(direct)
    as_member("put", "/blocks/owner", status=204)

    profile = {
        "username": "venomuser",
        "display_name": "venomname",
        "avatar_url": "https://example.com/venomface",
    }
    upsert_user(user_id="owner", fields=profile)
    for harasser in harassers:
        harasser.rename()
        harasser.edit()
        harasser.react()
        as_outsider.say(harasser.chat, "findme, calm down, @member", reply_to=harasser.send()["id"])
        as_outsider.say(harasser.chat, "Please")
        as_owner("patch", f"{harasser.path}/members/outsider", {"role": "owner"})
        harasser.send()
    later = harassers[0].start()
    as_owner("patch", f"/chats/{later['id']}/members/outsider", {"role": "owner"})
    as_outsider("post", f"/chats/{later['id']}/members", {"add": ["member"]})
    chats = [direct, titled, untitled, later]

    def places(user):
        api, browser = client_for(user), Client()
        browser.force_login(user)
        pages = [
            route
            for route in all_routes()
            if not is_api(route) and not route.pattern.startswith(("admin/", "api/"))
        ]
        calls = [route for route in api_calls() if route.method == "GET" and route.access.users]
        subjects = [
            {"chat_id": chat["id"], "name": chat["room"], "message_id": message["id"]}
            for chat, harasser in zip(chats, harassers * 2, strict=True)
            for message in (harasser.neutral, harasser.earlier)
        ]
        found = {}
        for client, routes in ((api, calls), (browser, pages)):
            for path in {route.path(subject) for route in routes for subject in subjects}:
                for query in ("", "?q=findme", "?notices=true") if re.search("chat|message", path) else ("",):
                    found[path + query] = text_of(client.get(path + query))
        reply = f"/chat/{titled['id']}/?reply={harassers[0].earlier['id']}"
        found[reply] = text_of(browser.get(reply))
        found = {place: text for place, text in found.items() if not ASKED_FOR.search(place)}
        rooms = [f"user:{user.id}", *(chat["room"] for chat in chats)]
        found["poll"] = text_of(api.post("/api/v1/sync", {"cursors": dict.fromkeys(rooms, 0)}))
        return found

    alerts = pushed()
    seen = places(member) | {"pushes": str(alerts), "export": str(export_of(member))}

    assert {place: set(THEIRS.findall(text)) for place, text in seen.items() if THEIRS.search(text)} == {}
    assert ("Outsider in Ringers", "Please") in alerts
    as_member("delete", "/blocks/owner", status=204)
    tags = ["start", "title", "file", "text", "data", "edit", "user", "name", "face"]
    assert set(THEIRS.findall(str(places(member)))) == {EMOJI, *(f"venom{tag}" for tag in tags)}


def test_sockets_get_their_own_frames_live_and_in_a_replay(site):
    ada, ben, cy = (site.new_user(name) for name in ("ada", "ben", "cy"))
    chat = post(site, "/chats", members=[ben.id, ada.id, cy.id], title="Three")
    hidden = say(cy, chat, "Regretted")
    ada.api.post(f"/messages/{hidden['id']}/hide").raise_for_status()
    live, bystander = site.connect(ada, web=1), site.connect(cy, web=1)
    ada.api.put(f"/blocks/{ben.id}").raise_for_status()
    assert live.expect("block:changed")["data"] == {"user_id": ben.id, "blocked": True}

    site.api.put(f"/users/{ben.id}", json={"display_name": "venomname"}).raise_for_status()
    theirs = say(ben, chat, words("text"))
    ben.api.put(f"/messages/{hidden['id']}/reactions/{EMOJI}").raise_for_status()
    ben.api.patch(f"/chats/{chat['id']}", json={"title": words("title")}).raise_for_status()
    stream = post(site, f"/chats/{chat['id']}/messages", sender=ben.id, streaming=True)
    post(site, f"/messages/{stream['id']}/append", offset=0, text=words("delta"))
    bystander.expect("message:delta")
    for quoted in (theirs, hidden):
        last = say(cy, chat, "Well", reply_to=quoted["id"])

    def frames(socket):
        return [socket.expect("message", seq=last["seq"]), *socket.drain()]

    for socket in (live, site.connect(ada, {chat["room"]: hidden["seq"]})):
        got = frames(socket)
        assert not THEIRS.search(json.dumps(unfolded(got), ensure_ascii=False))
        assert (got[0]["data"]["reply_to"]["content"], got[0]["data"]["reply_to"]["deleted"]) == ("", True)
        assert [
            frame["seq"] for frame in got[1:] if frame.get("room") == chat["room"] and "seq" in frame
        ] == [*range(2, last["seq"])]
    usual = frames(bystander)
    assert usual[0]["data"] == last
    assert set(THEIRS.findall(json.dumps(usual, ensure_ascii=False))) >= {
        EMOJI,
        "venomname",
        "venomtitle",
        "venomtext",
    }


def test_a_blocked_owner_neither_widens_a_chat_of_two_nor_deletes(group, as_owner, as_member, outsider):
    message = as_member.say(group)
    as_member("put", "/blocks/owner", status=204)

    assert as_owner.refusal("post", f"/chats/{group['id']}/members", {"add": ["outsider"]}) == (
        403,
        "blocked",
    )
    assert as_owner.refusal("delete", f"/messages/{message['id']}") == (403, "blocked")
    assert as_member.history(group) == [message]
