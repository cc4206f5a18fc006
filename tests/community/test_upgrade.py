"""What the upgrade does to the rows of a release, which had no `within` and no list of logins."""

from importlib import import_module

from django.apps import apps

from accounts.auth.keys import create_key
from accounts.auth.login_list import logins_of
from accounts.auth.revocation import revoke_all
from accounts.models import Login, Scope
from chat.alerts import jobs
from chat.services import chats, members, messages
from community.services import groups, posts
from notifications import services
from notifications.models import Content, Notification
from notifications.tasks import drain


def test_its_own_notifications_gain_within_and_go_for_those_who_have_left(owner, member, club, inbox):
    post = posts.create_post(author=owner, group=club, text="Hello, @member")
    thread = posts.add_comment(author=member, post=post, text="A comment")
    posts.add_comment(author=owner, post=post, parent=thread, text="A reply")
    posts.like(user=member, post=post)
    services.notify(
        type="like", actor=owner.id, entity={"type": "post", "id": str(post.id)}, recipients=[member.id]
    )
    drain()
    own = Notification.objects.filter(user=owner).order_by("id").values_list("type", "within", "group")
    as_sent_now = list(own)
    Content.objects.update(within=None, data={})
    Content.objects.filter(type="reply").update(entity_url=f"/comments/{thread.id}/#comment-1")
    Content.objects.filter(type="comment").update(entity_url=f"/posts/{post.id}/#comment-{thread.id}")
    Notification.objects.update(within=None)
    Notification.objects.exclude(group=None).update(group=post.id)
    groups.leave(user=member, group=club)
    assert ("reply", "owner") in inbox(member)

    import_module("community.migrations.0003_within").forwards(apps, None)

    assert inbox(member) == [("group_invite", "owner"), ("like", "owner")]
    assert list(own.all()) == [each for each in as_sent_now if each[0] != "group_join"]


def test_a_chats_mentions_gain_within_and_go_for_those_who_have_left(owner, member, outsider, inbox):
    chat, _ = chats.create_chat(creator=owner, member_ids=[member.id, outsider.id], title="Three")
    messages.send_message(sender=owner, chat=chat, content="Hello, @member and @outsider")
    jobs.chat_alerts.take()
    drain()
    for model in (Content, Notification):
        model.objects.update(within=None)
    members.leave_chat(user=member, chat=chat)
    assert inbox(member) == [("mention", "owner")]

    import_module("chat.migrations.0007_mentions_within").forwards(apps, None)

    assert inbox(member) == []
    assert list(Notification.objects.values_list("user", "within")) == [("outsider", chat.room_id)]


def test_valid_sessions_are_listed_and_a_key_with_every_scope_gains_reports(owner, member, visit):
    migration = import_module("accounts.migrations.0005_sessions_and_scope")
    visit(owner), visit(member)
    revoke_all(user_ids=[member.id])
    released = set(Scope.values) - {"reports"}
    keys = [create_key(name="old", scopes=scopes)[0] for scopes in (released, released - {"chat"})]

    migration.list_sessions(apps, None)
    migration.grant_reports(apps, None)

    assert (
        [each.user_id for each in Login.objects.all()]
        == [each.user_id for each in logins_of(owner)]
        == ["owner"]
    )
    for key in keys:
        key.refresh_from_db()
    assert [key.allows("reports") for key in keys] == [True, False]
