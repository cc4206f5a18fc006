import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from chat.services import retention as chat_retention
from community.models import Comment, Post
from community.services import groups, posts
from core.errors import NotFound
from reports import evidence, retention
from reports.models import Report
from tests.chat.conftest import Caller
from tests.harness.exports import export_of
from tests.operations.admin_pages import act, url

INSULT = "You ring flat"


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT, settings.BELFRY_COMMUNITY = tmp_path, True
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file() and "erasures" not in path.parts]


@pytest.fixture
def victim(client_for, owner):
    return Caller(client_for(owner))


@pytest.fixture
def harasser(client_for, member):
    return Caller(client_for(member))


@pytest.fixture
def backend(key_client):
    return Caller(key_client)


@pytest.fixture
def message(victim, harasser, member):
    chat = victim("post", "/chats", {"members": [member.id]})
    victim.say(chat, "Good morning")
    upload = {"file": SimpleUploadedFile("proof.txt", b"The file")}
    file = harasser("post", f"/chats/{chat['id']}/attachments", upload, format="multipart")
    sent = harasser.say(chat, "Much worse", attachments=[file["id"]])
    return harasser("patch", f"/messages/{sent['id']}", {"content": INSULT})


def report(caller, kind, entity_id, status=201, **more):
    body = {"entity": {"type": kind, "id": str(entity_id)}, "reason": "abuse", **more}
    return caller("post", "/reports", body, status=status).get("id")


def resolve(backend, report_id, outcome, status=200):
    return backend(
        "post", f"/reports/{report_id}/resolve", {"outcome": outcome, "note": "Seen"}, status=status
    )


@pytest.mark.django_db(transaction=True)  # closing a download gives up the connection
def test_a_report_keeps_the_text_and_files_for_its_time_whatever_the_author_deletes(
    message, victim, harasser, backend, settings, stored
):
    report_id = report(victim, "message", message["id"], comment="Again")
    assert report(victim, "message", message["id"], comment="Again") == report_id
    harasser("delete", f"/messages/{message['id']}")
    settings.BELFRY_CHAT_DELETED_RETENTION = 0
    chat_retention.purge()

    [kept] = backend("get", "/reports?state=open")["results"]
    assert (kept["id"], kept["reporter"]["id"], kept["author"]["id"]) == (report_id, "owner", "member")
    assert (kept["entity"], kept["content"]) == ({"type": "message", "id": message["id"]}, INSULT)
    assert [(line["content"], line["is_earlier_version"]) for line in kept["context"]] == [
        ("Good morning", False),
        ("Much worse", True),
    ]
    assert backend.client.get(kept["attachments"][0]["url"]).getvalue() == b"The file"
    assert len(stored()) == 1
    with time_machine.travel(datetime.now(UTC) + timedelta(days=200)):
        retention.purge()
        assert resolve(backend, report_id, "dismissed")["content"] == INSULT
    with time_machine.travel(datetime.now(UTC) + timedelta(days=289)):
        retention.purge()
        backend("get", f"/reports/{report_id}")
    with time_machine.travel(datetime.now(UTC) + timedelta(days=290, minutes=1)):
        backend("get", f"/reports/{report_id}", status=404)
        retention.purge()
    assert (stored(), Report.objects.count()) == ([], 0)


@pytest.mark.django_db(transaction=True)  # closing a download gives up the connection
@pytest.mark.parametrize("deleted", [False, True])
def test_a_report_has_the_words_of_a_card(deleted, message, victim, harasser, backend):
    chat, fields = {"id": message["chat_id"]}, {"data": {"text": INSULT, "size": 3}, "request_id": "r"}
    card = harasser.say(chat, "Look", **fields)
    if deleted:
        harasser("delete", f"/messages/{card['id']}")

    assert harasser.say(chat, "Look", status=200, **fields)["id"] == card["id"]
    kept = backend("get", f"/reports/{report(victim, 'message', card['id'])}")
    assert kept["content"] == f"Look\nsize\ntext\n{INSULT}"


def test_each_read_by_a_key_is_on_record(message, victim, backend):
    report_id = report(victim, "message", message["id"])

    [listed] = backend("get", "/reports")["results"]
    backend("get", f"/reports/{report_id}")
    backend.client.get(listed["attachments"][0]["url"]).getvalue()
    resolve(backend, report_id, "dismissed")

    assert list(LogEntry.objects.values_list("object_id", flat=True)) == [report_id] * 4


def test_a_report_holds_only_what_its_reporter_may_see(message, client_for, outsider, owner, backend):
    stranger = Caller(client_for(outsider))
    post = posts.create_post(
        author=owner, text="Private", group=groups.create_group(founder=owner, name="A", private=True)
    )

    report(stranger, "message", message["id"], status=404)
    for kind, entity_id in [("post", post.id), ("post", 42), ("listing", 7), ("user", "nobody")]:
        resolved = resolve(backend, report(stranger, kind, entity_id), "removed")
        assert (resolved["content"], resolved["author"], resolved["state"]) == (None, None, "resolved")
    assert Post.objects.exists()


def test_reports_are_checked_and_limited(victim, settings):
    for bad in ({"reason": "dull"}, {"comment": "x" * 2001}, {"entity": {"type": "user"}}):
        report(victim, "user", "member", status=400, **bad)
    settings.BELFRY_REPORTS_PER_HOUR = 1
    report(victim, "listing", 1, comment=None)
    report(victim, "listing", 2, status=429)


def test_resolving_removes_or_suspends_once(message, victim, backend, member):
    post = posts.create_post(author=member, text="A post")
    comment = posts.add_comment(author=member, post=post, text="A comment")

    first = report(victim, "message", message["id"])
    assert resolve(backend, first, "removed") == resolve(backend, first, "removed")
    resolve(backend, first, "dismissed", status=409)
    assert victim("get", f"/messages/{message['id']}")["deleted"]
    resolve(backend, report(victim, "comment", comment.id), "removed")
    assert (Comment.objects.count(), Post.objects.count()) == (0, 1)
    resolve(backend, report(victim, "post", post.id), "removed")
    assert not Post.objects.exists()
    about_them = report(victim, "user", member.id)
    assert resolve(backend, about_them, "removed", status=409)["error"]["code"] == "impossible_outcome"
    User.objects.filter(id=member.id).update(is_staff=True)
    resolve(backend, about_them, "suspended", status=403)
    User.objects.filter(id=member.id).update(is_staff=False)
    resolve(backend, about_them, "suspended")
    assert not User.objects.get(id=member.id).is_active
    assert backend("get", "/reports?state=open")["results"] == []


def test_erasure_spares_the_evidence_only_while_the_report_is_open(
    message, victim, backend, owner, member, stored
):
    still_open, closed = (
        report(victim, "message", message["id"], comment="Mine"),
        report(victim, "user", member.id),
    )
    resolve(backend, closed, "dismissed")
    assert [each["comment"] for each in export_of(owner)["reports"]] == ["Mine", ""]
    assert export_of(member)["reports"] == []

    erase_user(user=member)
    erase_user(user=owner)

    assert "member" not in str(backend("get", f"/reports/{closed}")).lower()
    kept = backend("get", f"/reports/{still_open}")
    assert [kept[name] for name in ("content", "author", "reporter", "comment")] == [INSULT, None, None, ""]
    assert [(line["author"], line["content"]) for line in kept["context"]] == [(None, "Much worse")]
    assert len(stored()) == 1
    resolve(backend, still_open, "suspended", status=409)
    resolved = resolve(backend, still_open, "dismissed")
    assert (resolved["content"], resolved["context"]) == (None, [])
    assert stored() == []


def test_the_report_form_quotes_a_message_without_its_marks(message, harasser, owner):
    harasser("patch", f"/messages/{message['id']}", {"content": "You **fool**"})
    browser = Client()
    browser.force_login(owner)

    assert "You fool" in browser.get(f"/report/message/{message['id']}/").text


def test_people_report_from_the_site_and_may_block_too(message, owner, member):
    browser = Client()
    browser.force_login(owner)
    post = posts.create_post(author=member, text="A post")
    comment = posts.add_comment(author=member, post=post, text="A comment")
    for page, target in [
        (f"/chat/{message['chat_id']}/", f"/report/message/{message['id']}/"),
        (f"/posts/{post.id}/", f"/report/post/{post.id}/"),
        (f"/posts/{post.id}/", f"/report/comment/{comment.id}/"),
        ("/people/member/", "/report/user/member/"),
    ]:
        assert target in browser.get(page).text
        assert "not told who reported" in browser.get(target).text
        more = {"block": "on"} if "user" in target else {}
        assert browser.post(target, {"reason": "spam", "next": page, **more}).url == page

    assert sorted(Report.objects.values_list("content", flat=True)) == [
        "A comment",
        "A post",
        "Member (@member)",
        INSULT,
    ]
    assert owner.blocks.get().blocked == member
    assert browser.get("/report/user/owner/").status_code == 404


def test_moderators_work_the_queue_on_the_record_and_never_see_reports_about_themselves(
    message, victim, staff
):
    moderator = staff("view_report", "change_report")
    report_id, about_them = (
        report(victim, "message", message["id"]),
        report(victim, "user", moderator.user.id),
    )

    assert "1 open report<" in moderator.get("/admin/").text
    listed = moderator.get(url(Report)).text
    assert (report_id in listed, about_them in listed, INSULT in listed) == (True, False, False)
    assert moderator.get(url(Report, "change", about_them)).status_code == 302
    assert INSULT in moderator.get(url(Report, "change", report_id)).text
    act(staff("view_report"), Report, "dismiss", report_id, confirmed="yes")
    act(moderator, Report, "remove_and_suspend", report_id, confirmed="yes", note="Third time")

    assert list(LogEntry.objects.order_by("id").values_list("change_message", flat=True)) == [
        "Read private content",
        "Removed and suspended",
    ]
    assert Report.objects.get(id=report_id).note == "Third time"
    assert victim("get", f"/messages/{message['id']}")["deleted"]
    assert not User.objects.get(id="member").is_active


@pytest.mark.parametrize("kind", ["message", "post"])
def test_a_report_and_its_block_outlive_a_deletion_while_the_form_is_open(
    kind, message, harasser, owner, member
):
    post = posts.create_post(author=member, text=INSULT)
    path, browser = f"/report/{kind}/{message['id'] if kind == 'message' else post.id}/", Client()
    browser.force_login(owner)
    seen = re.search(r'name="seen" value="([^"]*)"', browser.get(path).text)[1]
    harasser("delete", f"/messages/{message['id']}")
    posts.remove_post(post=post)

    assert browser.get(path).status_code == 404
    again = browser.post(path, {"seen": seen, "comment": "No reason yet"})
    assert ("No reason yet" in again.text, INSULT in again.text, "proof.txt" in again.text) == (
        True,
        False,
        False,
    )
    sent = browser.post(path, {"seen": seen, "reason": "abuse", "comment": "Look", "block": "on"})

    stored = Report.objects.get()
    assert (sent.status_code, stored.author, stored.comment, owner.blocks.get().blocked) == (
        302,
        member,
        "Look",
        member,
    )
    assert (stored.content, stored.files.count()) == ((INSULT, 1) if kind == "message" else ("", 0))
    assert browser.post("/report/post/another/", {"seen": seen, "reason": "abuse"}).status_code == 404


def test_a_deleted_message_can_be_reported_for_a_day(message, harasser, victim, owner):
    harasser("delete", f"/messages/{message['id']}")

    assert Report.objects.get(id=report(victim, "message", message["id"])).content == INSULT
    with time_machine.travel(datetime.now(UTC) + timedelta(days=1, minutes=1)), pytest.raises(NotFound):
        evidence.gather(owner, "message", message["id"])
