"""What staff cannot do, and what goes on record."""

from django.contrib.admin.models import LogEntry

from accounts.models import Block, User
from accounts.personal_data.privacy import digest_of, erase_user
from community.models import Comment, Like, Post
from community.services import groups, posts
from notifications import services, tasks
from notifications.models import Notification, Send
from notifications.transports.models import Device
from tests.operations.admin_pages import act, found, url


def test_the_log_of_what_staff_did_outlasts_their_account_without_their_name(staff, owner):
    leaver, auditor = staff(), staff()
    act(leaver, User, "deactivate", owner.id)

    erase_user(user=leaver.user)

    page = auditor.get(url(LogEntry)).text
    assert "Deactivated" in page
    assert f"Erased staff {digest_of(leaver.user.id)[:12]}" in page
    assert leaver.user.username not in page
    assert "Erased staff" not in auditor.get(url(User)).text


def test_only_a_superuser_acts_against_other_staff(staff, owner):
    helper, boss = staff("change_user", "change_device", "change_block", "change_notification"), staff().user
    services.notify(type="system", message="Hello", recipients=[boss.id])
    tasks.drain()
    attempts = [
        (User, "disconnect", boss.id),
        (Device, "remove", Device.objects.create(user=boss, transport="fcm", token="t").id),
        (Block, "lift", Block.objects.create(blocker=boss, blocked=owner).id),
        (Notification, "mark_read", Notification.objects.get().id),
    ]

    assert [each for each in attempts if "Only a superuser" not in act(helper, *each, confirmed="yes")] == []
    assert not LogEntry.objects.exists()
    assert "Disconnected: 1" in act(helper, User, "disconnect", owner.id)


def test_no_page_shows_or_matches_private_text_off_the_record(staff, owner, member):
    club, secret = groups.create_group(founder=owner, name="Club", private=True), "under the mat"
    groups.invite(inviter=owner, group=club, invitee=member)
    groups.join(user=member, group_id=club.id)
    post = posts.create_post(author=owner, group=club, text=secret)
    posts.add_comment(author=member, post=post, text=secret)
    posts.like(user=member, post=post)
    services.notify(type="system", message=secret, recipients=[owner.id])
    tasks.drain()
    browser, shown = staff(), set()

    for model in (Send, Notification, Post, Comment, Like):
        assert found(browser, model, secret) == []
        pk = model.objects.order_by("pk").last().pk
        for page in (url(model), url(model, "change", pk), url(model, "history", pk)):
            for headers in ({}, {"X-Fragment": "live"}):
                before = LogEntry.objects.count()
                if secret in browser.get(page, headers=headers).text:
                    shown.add(model)
                    assert LogEntry.objects.count() == before + 1, page
    assert shown >= {Send, Post, Comment}
    assert found(browser, Post, "open air") == []
    assert [posts.create_post(author=owner, text="In the open air").pk] == found(browser, Post, "open air")
