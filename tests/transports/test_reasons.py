"""Every way in which a reason can end, at every stage of a notification, against every place it can be.

The reader is `member`. What must go holds MARK: a post's words, a chat's title, or else its actor's name.
"""

import json
import os
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from accounts.personal_data.privacy import erase_user
from accounts.services import block, upsert_user
from chat.alerts import jobs
from chat.services import chats, members, messages
from community.services import groups, posts
from notifications import services, tasks
from notifications.models import Content, Notification, Send
from realtime.services.rooms import change_members, define_room
from tests.harness.exports import export_of
from tests.operations.admin_pages import url
from tests.operations.conftest import staff  # noqa: F401

MARK = "Quokka"
LATER = timedelta(hours=1)


def club(it, *, private=True):
    it.group = groups.create_group(founder=it.author, name="Club", private=private)
    change_members(room=it.group.room_id, add=[it.reader.id, it.third.id])


def post_in_a_group(it):
    club(it)
    it.post = posts.create_post(author=it.author, group=it.group, text=f"{MARK}, @member")
    posts.like(user=it.third, post=it.post)


def mention_in_a_public_group(it):
    it.group = groups.create_group(founder=it.author, name="Club")
    it.post = posts.create_post(author=it.author, group=it.group, text=f"{MARK}, @member")


def mention_in_a_comment(it):
    club(it)
    it.post = posts.create_post(author=it.third, group=it.group, text="A post")
    it.comment = posts.add_comment(author=it.author, post=it.post, text=f"{MARK}, @member")


def like(it):
    it.post = posts.create_post(author=it.reader, text="A post")
    upsert_user(user_id=it.author.id, fields={"display_name": MARK})
    posts.like(user=it.author, post=it.post)


def invitation(it):
    it.group = groups.create_group(founder=it.author, name=MARK, private=True)
    groups.invite(inviter=it.author, group=it.group, invitee=it.reader)


def mention_in_a_chat(it):
    it.chat, _ = chats.create_chat(creator=it.author, member_ids=[it.reader.id, it.third.id], title=MARK)
    it.message = messages.send_message(sender=it.author, chat=it.chat, content="Look, @member").message
    jobs.chat_alerts.take()


def backends_send(it):
    club(it)
    services.notify(
        type="mention", actor=it.author.id, message=MARK, recipients=[it.reader.id], within=it.group.room_id
    )


ENDINGS = {
    "leaves the group": lambda it: groups.leave(user=it.reader, group=it.group),
    "the group turns private": lambda it: define_room(room=it.group.room_id, visibility="members"),
    "the group is deleted": lambda it: groups.remove_group(group=it.group),
    "the post is deleted": lambda it: posts.remove_post(post=it.post),
    "the comment is deleted": lambda it: posts.remove_comment(comment=it.comment),
    "the like is withdrawn": lambda it: posts.unlike(user=it.author, post=it.post),
    "leaves the chat": lambda it: members.leave_chat(user=it.reader, chat=it.chat),
    "the message is deleted": lambda it: messages.delete_message(actor=it.author, message=it.message),
    "the mention is edited away": lambda it: messages.edit_message(
        user=it.author, message=it.message, content="Oh"
    ),
    "hides the message": lambda it: messages.hide_message(user=it.reader, message=it.message),
    "blocks the author": lambda it: block(blocker=it.reader, blocked=it.author),
    "the author is erased": lambda it: erase_user(user=it.author),
}
OF_A_PERSON = ["blocks the author", "the author is erased"]
CASES = {
    post_in_a_group: ["leaves the group", "the group is deleted", "the post is deleted", *OF_A_PERSON],
    mention_in_a_public_group: ["the group turns private"],
    mention_in_a_comment: [
        "leaves the group",
        "the post is deleted",
        "the comment is deleted",
        "the author is erased",
    ],
    like: ["the like is withdrawn", "blocks the author"],
    invitation: ["the group is deleted", "blocks the author"],
    mention_in_a_chat: [
        *("leaves the chat", "the message is deleted", "the mention is edited away", "hides the message"),
        *OF_A_PERSON,
    ],
    backends_send: ["leaves the group", "the group is deleted", *OF_A_PERSON],
}
STAGES = ["delivered", "held", "scheduled", "in a digest"]


@pytest.fixture
def it(owner, member, outsider, client_for, subscribe, push, mail, receiver, deliver, settings):
    settings.BELFRY_COMMUNITY, settings.BELFRY_CHAT_EDIT_WINDOW = True, LATER.total_seconds()
    subscribe(member)
    noon = f"Etc/GMT{timezone.now().hour - 12:+d}"  # so that no digest falls due before the reason ends
    upsert_user(user_id=member.id, fields={"timezone": noon})
    everywhere = {
        kind: {"push": True, "email": True} for kind in ("like", "mention", "group_post", "group_invite")
    }
    services.update_preferences(user=member, changes={"channels": everywhere, "muted_types": ["message"]})
    return SimpleNamespace(
        author=owner,
        reader=member,
        third=outsider,
        client_for=client_for,
        push=push,
        mail=mail,
        receiver=receiver,
        deliver=deliver,
    )


def begin(it, cause, stage):
    changes = {"held": {"paused_until": timezone.now() + LATER}, "in a digest": {"email_frequency": "daily"}}
    services.update_preferences(user=it.reader, changes=changes.get(stage, {}))
    cause(it)
    if stage == "scheduled":
        Send.objects.update(due_at=timezone.now() + LATER)
    tasks.drain()
    if stage == "in a digest":
        it.deliver(after=LATER.total_seconds() / 2)
        it.push.received.clear()  # those have left, and cannot be recalled
        it.receiver.received.clear()


def places(it):
    """Those that hold the mark, as the reader's devices find them now and over the next day."""

    def asked():
        api = it.client_for(it.reader)
        inbox = api.get("/api/v1/notifications").json()
        assert inbox["unread_count"] == len(inbox["results"])
        return {
            "inbox": inbox,
            "held": api.get("/api/v1/notifications", {"held": "true"}).text,
            "replay": [
                frame
                for frame in api.post("/api/v1/sync", {"cursors": {"user:member": 0}}).json()["events"]
                if frame["event"].startswith("notification")
            ],
            "export": export_of(it.reader)["notifications"],
        }

    tasks.drain()
    now = asked()
    for seconds in (0, LATER.total_seconds() + 60, 1800, 25 * 3600):
        it.deliver(after=seconds)
        tasks.drain()
        it.deliver()
    found = {name: [now[name], later] for name, later in asked().items()}
    found |= {
        "push": it.push.received,
        "email": [each.text for each in it.mail.received if each.recipients == [it.reader.email]],
        "webhook": [each for each in it.receiver.received if each["data"].get("user_id") == it.reader.id],
        "admin": [(vars(each.content), each.actor) for each in Notification.objects.filter(user=it.reader)],
    }
    return {name for name, shown in found.items() if MARK in json.dumps(shown, default=str)}


def cases():
    """Each ending at one stage, in turn, and the first at all. ALL_STAGES=1 takes every one at all."""
    pairs = [(cause, each) for cause in CASES for each in CASES[cause]]
    for turn, (cause, ending) in enumerate(pairs):
        for stage in STAGES if os.environ.get("ALL_STAGES") or not turn else [STAGES[turn % len(STAGES)]]:
            yield cause, ending, stage


@pytest.mark.parametrize(("cause", "ending", "stage"), [*cases()])
def test_it_is_nowhere_once_its_reason_has_ended(it, cause, ending, stage):
    begin(it, cause, stage)

    ENDINGS[ending](it)

    assert places(it) == set()


@pytest.mark.parametrize(("cause", "stage"), [*zip(CASES, STAGES * 2, strict=False)])
def test_it_is_everywhere_while_its_reason_lasts(it, cause, stage):
    begin(it, cause, stage)

    assert (
        places(it)
        >= {"inbox", "replay", "export", "admin", "email"}
        | {
            "delivered": {"push", "webhook"},
            "held": {"held", "push", "webhook"},
            "scheduled": {"push", "webhook"},
            "in a digest": set(),
        }[stage]
    )


def test_an_erased_authors_words_leave_other_peoples_sends_and_their_groups(it, staff):  # noqa: F811
    begin(it, post_in_a_group, "delivered")
    groups.create_group(founder=it.author, name="Walkers", description=MARK)
    liked, browser, visitor = Send.objects.get(content__actor=it.third), staff(), Client()
    visitor.force_login(it.third)

    def shown():
        pages = browser.get(url(Send, "change", liked.pk)).text, visitor.get("/groups/").text
        return [MARK in str(each) for each in (*pages, export_of(it.third), [*Content.objects.values()])]

    assert all(shown())
    erase_user(user=it.author)
    assert not any(shown())


@pytest.mark.parametrize("ending", ["hides the message", "the message is deleted", "the author is erased"])
def test_a_message_that_is_gone_for_its_reader_is_in_no_quote_or_search(it, ending):
    it.chat, _ = chats.create_chat(creator=it.author, member_ids=[it.reader.id, it.third.id], title="Three")
    it.message = messages.send_message(sender=it.author, chat=it.chat, content=MARK).message
    reply = messages.send_message(
        sender=it.third, chat=it.chat, content="Indeed", reply_to=str(it.message.id)
    ).message
    api, browser = it.client_for(it.reader), Client()
    browser.force_login(it.reader)
    paths = ["chats", f"chats/{it.chat.id}", f"chats/{it.chat.id}/messages", f"messages/{reply.id}"]
    paths += ["messages/search?q=indeed", "messages/search?q=quokka"]

    def shown():
        answers = [api.get(f"/api/v1/{path}") for path in paths]
        answers += [api.put(f"/api/v1/messages/{reply.id}/reactions/👍"), browser.get(f"/chat/{it.chat.id}/")]
        return [MARK in each.text for each in answers]

    assert all(shown())
    ENDINGS[ending](it)
    assert not any(shown())
