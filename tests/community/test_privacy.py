import pytest

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from community.models import Comment, Follow, Group, Invitation, Like, Post
from community.services import follows, groups, posts
from tests.harness.exports import export_of


@pytest.fixture
def busy(owner, member, outsider, club, post):
    theirs = posts.create_post(author=member, text="Stays, @owner", group=club)
    thread = posts.add_comment(author=owner, post=theirs, text="A comment")
    posts.add_comment(author=owner, post=theirs, parent=thread, text="A reply")
    posts.add_comment(author=member, post=post, text="On the owner's post")
    posts.like(user=owner, post=theirs)
    follows.follow(follower=owner, followed=member)
    groups.invite(inviter=owner, group=club, invitee=outsider)
    return theirs


def test_export_holds_what_the_user_wrote_and_did(owner, busy):
    exported = export_of(owner)["community"]

    assert [row["text"] for row in exported["posts"]] == ["A public post"]
    assert {row["text"] for row in exported["comments"]} == {"A comment", "A reply"}
    assert [len(exported[name]) for name in ("likes", "following", "founded_groups")] == [1, 1, 1]


def test_erasure_removes_it_and_leaves_the_group_to_the_others(owner, member, club, busy, visit, inbox):
    assert inbox(member)

    erase_user(user=owner)

    assert list(Post.objects.all()) == [busy]
    assert [model.objects.count() for model in (Comment, Like, Follow, Invitation)] == [0, 0, 0, 0]
    assert inbox(member) == []
    assert "Stays" in visit(member).get(club.get_absolute_url()).text


@pytest.mark.parametrize("model", [Post, Comment, Like, Follow, Group, Invitation])
def test_staff_remove_anything_after_confirming(busy, visit, model):
    client = visit(User.objects.create_superuser("staff"))
    path = f"/admin/community/{model._meta.model_name}/"
    row = model.objects.first()
    asked = {"action": "remove", "_selected_action": row.pk}

    for page in (path, f"{path}?q=owner", f"{path}{row.pk}/change/"):
        assert client.get(page).status_code == 200
    client.post(path, asked)
    assert model.objects.filter(pk=row.pk).exists()
    client.post(path, {**asked, "confirmed": "yes"})
    assert not model.objects.filter(pk=row.pk).exists()


def test_a_post_removed_by_staff_leaves_no_notification(owner, busy, visit, inbox):
    assert ("mention", "member") in inbox(owner)

    asked = {"action": "remove", "_selected_action": busy.pk, "confirmed": "yes"}
    visit(User.objects.create_superuser("staff")).post("/admin/community/post/", asked)

    assert ("mention", "member") not in inbox(owner)


def test_someone_who_left_a_private_group_exports_nothing_that_others_wrote_there(owner, club, busy, visit):
    def exports():
        return [visit(owner).post("/settings/data/export/").text, str(export_of(owner))]

    assert all("Stays" in text for text in exports())
    groups.leave(user=owner, group=club)
    assert not any("Stays" in text for text in exports())
