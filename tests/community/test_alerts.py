"""Ordinary use sends each type of notification, and undoing takes it back."""

import pytest
from django.db import transaction

from community.models import Comment, Group, Post
from community.services import follows, groups, posts
from core.errors import Invalid
from notifications.models import Send
from realtime.models import Event
from tests.harness.fixtures.cast import make_user


def test_forms_produce_all_eight_social_types(owner, member, visit, inbox):
    mine, theirs = visit(owner), visit(member)
    mine.post("/posts/", {"text": "Hello"})
    post = Post.objects.get()
    mine.post(f"/posts/{post.id}/comments/", {"text": "More to say"})
    mine.post("/groups/new/", {"name": "Mine"})
    theirs.post("/groups/new/", {"name": "Theirs", "private": "on"})
    ours, private = Group.objects.get(name="Mine"), Group.objects.get(name="Theirs")

    theirs.post(f"/posts/{post.id}/like/")
    theirs.post(f"/comments/{Comment.objects.get().id}/replies/", {"text": "A reply"})
    theirs.post(f"/posts/{post.id}/comments/", {"text": "A comment"})
    theirs.post("/posts/", {"text": "Look, @owner."})
    theirs.post("/people/owner/follow/")
    theirs.post(f"/groups/{private.id}/invite/", {"username": "@owner"})
    theirs.post(f"/groups/{ours.id}/join/")
    theirs.post(f"/groups/{ours.id}/posts/", {"text": "In the group"})

    kinds = ["comment", "follow", "group_invite", "group_join", "group_post", "like", "mention", "reply"]
    assert inbox(owner) == [(kind, "member") for kind in kinds]
    assert inbox(member) == []


def test_unlike_takes_back_only_that_like_and_a_new_like_counts_again(owner, member, outsider, post, inbox):
    for user in (member, member, outsider):
        posts.like(user=user, post=post)
    assert inbox(owner) == [("like", "member"), ("like", "outsider")]

    posts.unlike(user=member, post=post)
    assert inbox(owner) == [("like", "outsider")]

    for change in (posts.like, posts.unlike, posts.like):
        change(user=member, post=post)
    assert inbox(owner) == [("like", "member"), ("like", "outsider")]


def test_unfollowing_and_leaving_take_back_theirs(owner, member, club, inbox):
    follows.follow(follower=member, followed=owner)
    assert inbox(owner) == [("follow", "member"), ("group_join", "member")]

    follows.unfollow(follower=member, followed=owner)
    groups.leave(user=member, group=club)

    assert inbox(owner) == []


def test_deleting_a_post_takes_back_all_that_it_caused(owner, member, outsider, inbox):
    post = posts.create_post(author=owner, text="Zebra @member")
    thread = posts.add_comment(author=member, post=post, text="Zebra @outsider")
    posts.add_comment(author=outsider, post=post, parent=thread, text="Zebra")
    posts.like(user=member, post=post)
    assert [len(inbox(user)) for user in (owner, member, outsider)] == [3, 2, 1]
    assert not Event.objects.filter(data__contains="Zebra").exists()

    posts.delete_post(user=owner, post=post)

    assert [inbox(user) for user in (owner, member, outsider)] == [[], [], []]


def test_comment_notification_stays_until_its_authors_last_comment_goes(owner, member, outsider, post, inbox):
    first, second = (posts.add_comment(author=member, post=post, text=text) for text in ("One", "Two"))
    reply = posts.add_comment(author=outsider, post=post, parent=first, text="Three")
    posts.add_comment(author=outsider, post=post, parent=second, text="Four")
    assert inbox(member) == [("reply", "outsider")] * 2

    posts.delete_comment(user=outsider, comment=reply)
    assert inbox(member) == [("reply", "outsider")]
    posts.delete_comment(user=owner, comment=second)
    assert (inbox(owner), inbox(member)) == ([("comment", "member")], [])
    posts.delete_comment(user=member, comment=first)
    assert inbox(owner) == []


def test_deleting_a_group_takes_back_its_invitations_and_posts(owner, member, club, inbox):
    posts.create_post(author=owner, text="News", group=club)
    assert inbox(member) == [("group_invite", "owner"), ("group_post", "owner")]

    groups.delete_group(user=owner, group=club)

    assert (inbox(owner), inbox(member), Post.objects.count()) == ([], [], 0)


def test_one_comment_tells_each_person_once(owner, member, outsider, post, inbox):
    thread = posts.add_comment(author=member, post=post, text="@owner, hello")
    posts.add_comment(author=outsider, post=post, parent=thread, text="@member @owner @owner")

    assert inbox(owner) == [("mention", "member"), ("mention", "outsider")]
    assert inbox(member) == [("reply", "outsider")]


def test_nobody_is_told_of_what_they_cannot_see(owner, member, outsider, club, inbox):
    post = posts.create_post(author=member, text="Do not tell @outsider", group=club)
    thread = posts.add_comment(author=member, post=post, text="Nor here, @outsider")
    groups.leave(user=member, group=club)
    before = inbox(member)

    posts.add_comment(author=owner, post=post, parent=thread, text="@member has left")
    posts.like(user=owner, post=post)

    assert (inbox(outsider), inbox(member)) == ([], before)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("@member", True),
        ("(@member).", True),
        ("@Member, hello", True),
        ("write to someone@member", False),
        ("https://example.com/@member", False),
        ("@members", False),
    ],
)
def test_what_counts_as_a_mention(owner, member, inbox, text, told):
    posts.create_post(author=owner, text=text)

    assert bool(inbox(member)) == told


def test_a_name_with_capitals_is_mentioned_without_them(owner, inbox):
    ada = make_user("AdaL")

    posts.create_post(author=owner, text="Hello @adal")

    assert inbox(ada) == [("mention", "owner")]


def test_too_many_mentions_store_and_send_nothing(owner, member, outsider, settings):
    settings.BELFRY_MAX_MENTIONS = 1

    with pytest.raises(Invalid, match="at most 1"):
        posts.create_post(author=owner, text="@member @outsider")

    assert (Post.objects.count(), Send.objects.count()) == (0, 0)


def test_a_change_that_is_rolled_back_tells_nobody(owner, member, post, inbox):
    with transaction.atomic():
        posts.like(user=member, post=post)
        transaction.set_rollback(True)

    assert inbox(owner) == []
