"""The messenger's views, in process."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chat.models import Attachment, Chat, Message
from chat.services import attachments
from chat.services.chats import create_chat
from chat.services.members import change_members
from chat.services.messages import edit_message, hide_message, send_message
from chat.services.reactions import react
from realtime.services import rooms
from tests.harness.fixtures.cast import make_user


@pytest.fixture(autouse=True)
def _files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def group(owner, member):
    return create_chat(creator=owner, member_ids=[member.id], title="Ringers")[0]


def say(sender, chat, content="Hello", **fields):
    return send_message(sender=sender, chat=chat, content=content, **fields).message


def rows(client, chat, query=""):
    """The page's messages, without the notice of the group's creation."""
    return [row for row in client.get(f"/chat/{chat.id}/{query}").context["rows"] if "notice" not in row]


def test_query_counts_do_not_grow_with_the_rows(browser_of, owner, group):
    first = say(owner, group)

    def grow(name):
        user = make_user(name)
        change_members(actor=owner, chat=group, add=[user.id])
        for others in ([user.id], [user.id, "member"]):
            say(user, create_chat(creator=owner, member_ids=others)[0])
        file = attachments.upload(user=user, chat=group, file=SimpleUploadedFile("a.txt", b"a"))
        say(user, group, reply_to=str(first.id), attachment_ids=[str(file.id)])
        react(user=user, message=first, emoji="👍")
        edit_message(user=owner, message=first, content=f"Hello {name}")

    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/chat/{path}").status_code == 200
        return len(queries)

    client = browser_of(owner)
    paths = ["", "list/", "new/", "search/?q=hello", f"messages/{first.id}/"]
    paths += [f"{group.id}/{each}" for each in ("", "messages/", "header/", "details/", "add/")]
    grow("first")
    client.get("/chat/")
    few = {path: count(path) for path in paths}
    for number in range(8):
        grow(f"later{number}")
    assert {path: count(path) for path in paths} == few


def test_an_outsider_finds_nothing_and_a_visitor_logs_in(browser_of, client, owner, outsider, group):
    secret = say(owner, group, "Secret")
    chat, message = f"/chat/{group.id}/", f"/chat/messages/{secret.id}/"
    gets = [chat, message, f"/chat/search/?chat={group.id}", f"/chat/people/?chat={group.id}"]
    gets += [f"{chat}{each}/" for each in ("header", "messages", "details", "add")]
    posts = [f"{chat}{each}/" for each in ("send", "add", "rename", "mute", "remove", "role", "leave")]
    posts += [f"{message}{each}/" for each in ("edit", "react", "delete", "hide", "read")]
    theirs = browser_of(outsider)

    assert {theirs.get(path).status_code for path in gets} == {404}
    assert {theirs.post(path).status_code for path in posts} == {404}
    assert all(client.get(path).url.startswith("/login/") for path in gets + posts)
    own = create_chat(creator=outsider, member_ids=[], title="Notes")[0]
    for path in (
        f"list/?id={group.id}",
        "search/?q=secret",
        f"{own.id}/messages/?id={secret.id}",
        f"{own.id}/?reply={secret.id}",
    ):
        assert "Secret" not in theirs.get(f"/chat/{path}").text


def test_days_are_the_readers_and_five_minutes_share_a_header(browser_of, owner, member, group):
    owner.timezone = "Asia/Tokyo"
    owner.save()
    start = datetime(2024, 3, 1, 14, 45, tzinfo=UTC)  # a quarter to midnight there
    for sender, minutes in [(member, 0), (member, 5), (member, 11), (owner, 12), (owner, 16)]:
        Message.objects.filter(id=say(sender, group).id).update(created_at=start + timedelta(minutes=minutes))

    shown = rows(browser_of(owner), group)

    assert [row["starts_run"] for row in shown] == [True, False, True, True, True]
    assert [row["starts_day"] for row in shown] == [True, False, False, False, True]


def test_the_menu_offers_only_what_is_allowed(browser_of, owner, member, group):
    for minutes in (61, 16, 0):
        message = say(member, group)
        Message.objects.filter(id=message.id).update(
            created_at=message.created_at - timedelta(minutes=minutes)
        )
    say(owner, group)

    def offered(user):
        return [(bool(row["edit_until"]), row["can_delete"]) for row in rows(browser_of(user), group)]

    assert offered(member) == [(False, False), (False, True), (True, True), (False, False)]
    assert offered(owner) == [(False, True)] * 3 + [(True, True)]


def test_a_form_sent_twice_makes_one_message(browser_of, owner, group):
    for _ in range(2):
        form = {"content": "a\r\nb", "request_id": "once", "files": SimpleUploadedFile("a.txt", b"a")}
        assert browser_of(owner).post(f"/chat/{group.id}/send/", form).status_code == 302

    assert Message.objects.get().content == "a\nb"
    assert Attachment.objects.count() == 1


def test_a_form_that_is_filled_in_again_after_back_makes_another_message(browser_of, owner, group):
    for content in ("One", "Two"):
        browser_of(owner).post(f"/chat/{group.id}/send/", {"content": content, "request_id": "once"})

    assert sorted(Message.objects.values_list("content", flat=True)) == ["One", "Two"]


def test_a_refused_message_keeps_its_text_and_no_files(browser_of, settings, owner, group):
    settings.BELFRY_CHAT_MAX_LENGTH = 5
    form = {"content": "Far too long", "files": SimpleUploadedFile("a.txt", b"a")}

    answer = browser_of(owner).post(f"/chat/{group.id}/send/", form)

    assert answer.status_code == 400
    assert "Far too long</textarea>" in answer.text
    assert "At most 5 characters. Split the message. Choose the files again." in answer.text
    assert not Attachment.objects.exists()


def test_a_link_to_a_person_starts_no_chat_by_itself(browser_of, owner, member):
    client = browser_of(owner)
    assert "Start the chat" in client.get("/chat/?with=member").text
    assert not Chat.objects.exists()

    started = client.post("/chat/new/", {"user": "member"})

    assert client.get("/chat/?with=member").url == started.url == f"/chat/{Chat.objects.get().id}/"
    assert client.get("/chat/?with=nobody").status_code == 404


def test_new_chat_offers_only_people_in_the_directory(browser_of, settings, owner, member, outsider):
    def found(query):
        page = browser_of(owner).get("/chat/people/", {"q": query})
        return [person["id"] for person in page.context["people"]]

    settings.BELFRY_DIRECTORY = "known"
    rooms.define_room(room="team:1", visibility="members")
    rooms.change_members(room="team:1", add=[owner.id, member.id])
    assert (found(""), found("@Member"), found("@Outsider")) == (["member"], ["member"], [])
    settings.BELFRY_DIRECTORY = "everyone"
    assert found("outs") == ["outsider"]


def test_members_are_managed_by_forms(browser_of, owner, member, outsider, group):
    def post(actor, action, **form):
        return browser_of(actor).post(f"/chat/{group.id}/{action}/", form, follow=True).text

    assert "Only an owner" in post(member, "rename", title="Mine")
    assert "Choose at least one person" in post(owner, "add")
    assert "3 members" in post(owner, "add", user=outsider.id)
    assert "A group needs an owner" in post(owner, "role", user=owner.id, role="member")
    post(owner, "role", user=member.id, role="owner")
    assert "2 members" in post(member, "remove", user=outsider.id)
    assert "Unmute" in post(member, "mute", muted="on")
    assert "Ringers" not in post(owner, "leave")
    assert list(group.members.values_list("user", "role", "muted")) == [("member", "owner", True)]


def test_a_messages_page_names_its_readers_and_earlier_versions(browser_of, owner, member, group):
    message = say(owner, group, "At six")
    edit_message(user=owner, message=message, content="At seven")
    path = f"/chat/messages/{message.id}/"
    assert "Not yet delivered to" in browser_of(owner).get(path).text

    browser_of(member).post(f"{path}read/")

    page = browser_of(owner).get(path).text
    assert all(each in page for each in ("Read by", "@member", "At six", "At seven"))
    hide_message(user=member, message=message)
    assert browser_of(member).get(path).status_code == 404


def test_a_blocked_chat_has_no_message_box(browser_of, owner, member):
    chat = create_chat(creator=owner, member_ids=[member.id])[0]
    member.blocks.create(blocked=owner)

    page = browser_of(owner).get(f"/chat/{chat.id}/").text

    assert "You cannot message this person." in page
    assert "<textarea" not in page


def test_long_lists_and_histories_page_by_links(browser_of, owner, group):
    for number in range(55):
        say(owner, group, f"Line {number}")
    for number in range(30):
        create_chat(creator=owner, member_ids=[], title=f"Notes {number}")
    client = browser_of(owner)

    cursor = client.get("/chat/").context["more_chats"]
    assert [row["name"] for row in client.get(f"/chat/?chats={cursor}").context["chats"]] == ["Ringers"]
    assert 'href="?before=6">' in client.get(f"/chat/{group.id}/?latest").text
    assert [row["seq"] for row in rows(client, group, "?before=6")] == [1, 2, 3, 4, 5]


JUNK = ["", "x" * 300, "-1", "9" * 30, "(*[", "a\x00b"]


@pytest.mark.parametrize("junk", JUNK)
def test_junk_in_a_query_is_refused_by_the_pages_that_read_it(browser_of, owner, group, junk):
    client, chat = browser_of(owner), f"{group.id}/"
    say(owner, group)
    names = ["with", "chats", "id", "q", "chat", "cursor", "before", "message", "reply", "edit"]
    history = {"before": 200 if junk == "-1" else 400, "message": 404}
    refusals = {
        "": {"with": 404, "chats": 400},
        "list/": {"chats": 400},
        "people/": {"chat": 404},
        "search/": {"chats": 400, "chat": 404, "cursor": 400},
        chat: {"chats": 400, **history},
        f"{chat}messages/": history,
        f"{chat}details/": {"chats": 400, "cursor": 400},
    }
    for path, refused in refusals.items():
        answers = {name: client.get(f"/chat/{path}", {name: junk}).status_code for name in names}
        expected = dict.fromkeys(names, 200) | (refused if junk else {})
        assert answers == (dict.fromkeys(names, 400) if "\x00" in junk else expected), path


@pytest.mark.parametrize("junk", JUNK)
def test_junk_in_a_form_shows_it_again_or_leads_back(browser_of, owner, group, junk):
    client, chat, message = browser_of(owner), f"{group.id}/", f"messages/{say(owner, group).id}/"
    form = dict.fromkeys(
        ["content", "request_id", "reply_to", "seen", "user", "title", "role", "add", "q"], junk
    )
    expected = {
        **dict.fromkeys(["new/", f"{chat}send/", f"{chat}add/"], 400),
        **dict.fromkeys([f"{chat}rename/", f"{chat}remove/", f"{chat}role/", f"{message}react/"], 302),
        f"{message}edit/": 302 if junk and "\x00" not in junk else 400,
    }

    assert {path: client.post(f"/chat/{path}", form).status_code for path in expected} == expected


def test_an_operators_template_draws_a_card(browser_of, client_for, owner, group, settings, tmp_path):
    card = {"data": {"offer": "<b>7</b>"}}
    assert (
        client_for(owner).post(f"/api/v1/chats/{group.id}/messages", card, format="json").status_code == 201
    )
    assert "can only be shown in the app" in browser_of(owner).get(f"/chat/{group.id}/").text

    (tmp_path / "messenger").mkdir()
    (tmp_path / "messenger" / "card.html").write_text("Offer number {{ row.data.offer }}")
    (engine,) = settings.TEMPLATES
    settings.TEMPLATES = [{**engine, "DIRS": [tmp_path, *engine["DIRS"]]}]

    assert "Offer number &lt;b&gt;7&lt;/b&gt;" in browser_of(owner).get(f"/chat/{group.id}/").text
