"""One person leaves traces in every app of a running site, exports them, and is erased.

Her id, her names and all her words hold MARK, so that a search of every table and file finds what is left.
"""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import User
from community.services import follows, groups, posts
from core.db import sql
from notifications.models import Send
from notifications.transports.models import Device, WebhookCall
from notifications.transports.webhooks.events import EVENTS
from tests.backup.life import inbox, succeeded
from tests.harness import Site, eventually

MARK = "quokka"
PASSWORD = "a long and secret password"


class Unavailable(BaseHTTPRequestHandler):
    """A webhook receiver that is down, so that its calls stay queued."""

    def do_POST(self):
        self.send_error(503)

    def log_message(self, *details):
        pass


def said(what):
    return f"{MARK}-wrote-{what}"


def notify(site, sender, reader, **fields):
    send = {"type": "comment", "actor": sender.id, "recipients": [reader.id], **fields}
    return succeeded(site.api.post("/notifications", json=send, headers={"Idempotency-Key": str(fields)}))


def write(person, chat, content, **more):
    body = {"content": content, "request_id": content, **more}
    return succeeded(
        person.api.post(f"/chats/{chat}/messages", json=body, headers={"Idempotency-Key": content})
    )


def leave_notifications(site, her, bob):
    post = {"type": "post", "id": "1", "title": said("a-title")}
    notify(site, her, bob, entity=post, message=said("a-notification"), data={"quote": said("data")})
    notify(site, her, bob, type="system", message=said("an-announcement"))
    notify(site, her, bob, type="reply", message=said("for-later"), send_at="2999-01-01T00:00:00Z")
    notify(site, bob, her, type="follow", entity={"type": "user", "id": her.id, "title": her.username})
    notify(site, bob, her, type="system", message="For later", send_at="2999-01-01T00:00:00Z")
    succeeded(her.api.patch("/preferences", json={"muted_types": ["group_post"]}))
    old = f"recipient,type,actor,message,created_at\n{bob.id},reply,{her.id},{said('long-ago')},2015-01-01"
    site.manage("import_notifications", "-", input=old)
    site.manage("retention")


def leave_chats(her, bob, cy):
    direct = succeeded(her.api.post("/chats", json={"members": [bob.id]}))
    group = succeeded(her.api.post("/chats", json={"members": [bob.id, cy.id], "title": "Walks"}))
    upload = {"file": (said("a-file-name"), said("a-file").encode())}
    file = succeeded(her.api.post(f"/chats/{direct['id']}/attachments", files=upload))
    write(her, direct["id"], said("a-message"), attachments=[file["id"]])
    draft = write(her, group["id"], said("a-draft"))
    succeeded(
        her.api.patch(f"/messages/{draft['id']}", json={"content": f"@{bob.username} {said('an-edit')}"})
    )
    assert her.api.delete(f"/messages/{write(her, group['id'], said('a-regret'))['id']}").status_code == 200
    answer = write(bob, group["id"], "An answer", reply_to=draft["id"])
    assert her.api.put(f"/messages/{answer['id']}/reactions/👍").status_code == 200
    assert (
        bob.api.post("/chats", json={"members": [her.id]}, headers={"Idempotency-Key": "1"}).status_code
        == 200
    )
    return direct, group


def leave_the_rest(site, her, bob, cy):
    succeeded(site.client().post("/auth/token", json={"username": her.username, "password": PASSWORD}))
    site.client().post("/auth/token", json={"username": f"{MARK}@example.com", "password": "wrong"})
    succeeded(site.api.put("/rooms/team:1", json={"visibility": "members"}))
    succeeded(
        site.api.post("/rooms/team:1/members", json={"add": [her.id]}, headers={"Idempotency-Key": "1"})
    )
    with site.orm():
        she, he = User.objects.get(id=her.id), User.objects.get(id=bob.id)
        Device.objects.create(user=she, transport="none", token=said("a-device"), digest="0")
        posts.create_post(author=she, text=f"@{bob.username} {said('a-post')}")
        his = posts.create_post(author=he, text="His own post")
        posts.add_comment(author=she, post=his, text=said("a-comment"))
        posts.like(user=she, post=his)
        follows.follow(follower=she, followed=he)
        follows.follow(follower=he, followed=she)
        groups.invite(inviter=she, group=groups.create_group(founder=she, name="Hikers"), invitee=he)
        she.blocks.create(blocked_id=cy.id)
        eventually(lambda: not Send.objects.filter(finished_at=None, due_at__lte=timezone.now()).exists())
        assert WebhookCall.objects.filter(user_id=her.id).exists()


def traces(site):
    """The tables and the files that hold the mark."""
    with site.orm():
        found = {
            table
            for table in connection.introspection.table_names()
            if MARK in str(sql.fetch(f'SELECT * FROM "{table}"')).lower()
        }
    for path in site.data_dir.rglob("*"):
        if path.is_file() and not path.name.startswith("belfry.sqlite3"):
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            if MARK.encode() in content:
                found.add("/".join(path.relative_to(site.data_dir).parts[:2]))
    return found


@pytest.fixture(scope="module")
def story():
    env = {"BELFRY_COMMUNITY": "true", "BELFRY_WEBHOOK_PRIVATE_NETWORKS": "127.0.0.1"}
    with HTTPServer(("127.0.0.1", 0), Unavailable) as receiver, Site(env=env) as site:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        webhook = {"url": f"http://127.0.0.1:{receiver.server_port}/", "events": EVENTS}
        succeeded(site.api.post("/webhooks", json=webhook))
        her = site.new_user(MARK, email=f"{MARK}@example.com", password=PASSWORD)
        bob, cy = site.new_user("bob"), site.new_user("cy")
        socket = site.connect(her)
        leave_notifications(site, her, bob)
        direct, group = leave_chats(her, bob, cy)
        leave_the_rest(site, her, bob, cy)
        export = succeeded(site.api.get(f"/users/{her.id}/export"))
        traces_before, his_inbox_before = traces(site), inbox(bob.api)

        assert site.api.delete(f"/users/{her.id}").status_code == 204

        yield SimpleNamespace(**locals(), close_code=socket.expect_close())
        receiver.shutdown()


def test_the_export_holds_all_that_is_hers_and_no_secret(story):
    text = json.dumps(story.export)
    hers = [
        "a-notification",
        "data",
        "for-later",
        "a-message",
        "a-draft",
        "an-edit",
        "a-file-name",
        "a-device",
    ]
    expected = [*map(said, [*hers, "a-post", "a-comment"]), f"{MARK}@example.com", "team:1", "group_post"]
    assert [each for each in [*expected, "Hikers", story.cy.id] if each not in text] == []
    assert "follow" in [each["type"] for each in story.export["notifications"]]
    assert [each for each in ("pbkdf2", "stamp", "An answer") if each in text] == []


def test_her_socket_is_closed_and_her_logins_are_over(story):
    assert story.close_code == 4502
    assert story.her.api.get("/notifications").status_code == 401
    assert story.site.client().post("/auth/refresh", json={"refresh": story.her.refresh}).status_code == 401
    assert story.site.api.get(f"/users/{story.her.id}/export").status_code == 404


def test_others_see_nothing_of_her_and_keep_what_is_theirs(story):
    bob = story.bob
    paths = [
        "/notifications",
        "/chats",
        *(f"/chats/{chat['id']}/messages" for chat in (story.direct, story.group)),
    ]
    seen = json.dumps([succeeded(bob.api.get(path)) for path in paths])
    assert MARK in json.dumps(story.his_inbox_before)
    assert MARK not in seen.lower()
    assert "An answer" in seen
    assert succeeded(bob.api.get("/messages/search", params={"q": said("a-message")}))["results"] == []
    after = inbox(bob.api)
    assert after["unread_count"] == sum(not each["read"] for each in after["results"])


def test_a_replay_from_the_start_shows_nothing_of_her(story):
    rooms = [story.bob.room, story.direct["room"], story.group["room"]]
    replay = succeeded(story.bob.api.post("/sync", json={"cursors": dict.fromkeys(rooms, 0)}))
    assert {frame["room"] for frame in replay["events"]} == set(rooms)
    assert not replay["has_more"]
    assert [frame for frame in replay["events"] if MARK in json.dumps(frame).lower()] == []


def test_no_table_or_file_holds_a_trace_of_her(story):
    assert story.traces_before >= {"chat_message", "notifications_send", "files/chat", "files/archive"}
    assert traces(story.site) <= {"files/archive"}
    story.site.manage("retention")
    assert traces(story.site) == set()


def test_no_log_holds_her_words_or_anyones_secrets(story):
    logs = "".join(process.log() for process in story.site.processes)
    secrets = [said(""), PASSWORD, story.her.token, story.her.refresh, story.site.key]
    assert logs
    assert [each for each in secrets if each in logs] == []


def test_no_import_brings_her_back(story, tmp_path):
    site, her, bob, when = story.site, story.her.id, story.bob.id, {"created_at": "2025-01-01"}
    notice = {"recipient": [MARK], "verb": "waved", "timestamp": "2025-01-01"}
    before = traces(site)
    for kind, rows, left_out in [
        ("users", [{"id": her}], 1),
        ("members", [{"room": "team:1", "user": her}], 1),
        (
            "notifications",
            [
                {"recipient": her, "type": "like", **when},
                {"recipient": bob, "type": "like", "actor": her, **when},
                {"recipient": bob, "type": "like", "entity_type": "user", "entity_id": her, **when},
            ],
            3,
        ),
        (
            "notifications",
            [
                {"model": "auth.user", "pk": her, "fields": {"username": MARK}},
                {"model": "notifications.notification", "pk": 1, "fields": notice},
            ],
            1,
        ),
        (
            "messages",
            [
                {"chat": f"dm-{her}", "members": [her, bob], "sender": sender, "content": content, **when}
                for sender, content in [(her, said("again")), (bob, "His half")]
            ],
            1,
        ),
    ]:
        report = site.manage(f"import_{kind}", "-", input=json.dumps(rows), cwd=tmp_path).stdout
        assert f"{left_out} left out for an erased user, 0 rejected" in report
    assert traces(site) <= before
    assert list(tmp_path.iterdir()) == []
