"""The pages and forms, as a browser without JavaScript uses them."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.services import block, upsert_user
from community.models import Comment, Group, Like, Post
from community.pages.base import PAGE_SIZE
from community.services import follows, groups, posts
from core.ids import new_id
from tests.harness.fixtures.cast import make_user


def texts(response):
    return [row.text for row in response.context["page"].rows]


def test_private_group_answers_an_outsider_as_if_it_were_not_there(owner, member, outsider, club, visit):
    post = posts.create_post(author=owner, text="The secret", group=club)
    comment = posts.add_comment(author=member, post=post, text="The secret")
    follows.follow(follower=outsider, followed=owner)
    client = visit(outsider)
    targets = {
        f"/posts/{post.id}/": ["like/", "comments/", "delete/"],
        f"/comments/{comment.id}/": ["replies/", "delete/"],
        f"/groups/{club.id}/": ["posts/", "invite/", "join/", "leave/", "delete/"],
    }

    for page, actions in targets.items():
        assert visit(member).get(page).status_code == 200
        missing = client.get(f"/{page.split('/')[1]}/{new_id()}/")
        assert (missing.status_code, missing.content) == (404, client.get(page).content)
        for action in actions:
            assert client.post(page + action, {"text": "Hi", "username": "outsider"}).status_code == 404
    assert client.get(f"/groups/{club.id}/mentions/").status_code == 404
    for listing in ("/", "/?show=following", "/groups/", "/people/owner/"):
        assert "secret" not in client.get(listing).text.lower()


def test_invitation_lets_one_in_once(owner, outsider, club, visit):
    client = visit(outsider)
    visit(owner).post(f"/groups/{club.id}/invite/", {"username": "outsider"})
    assert "Secret club" in client.get("/groups/").text
    assert client.get(f"/groups/{club.id}/").status_code == 404

    assert client.post(f"/groups/{club.id}/join/", follow=True).context["group"] == club
    client.post(f"/groups/{club.id}/leave/")

    assert client.post(f"/groups/{club.id}/join/").status_code == 404


def test_declined_invitation_is_gone(owner, outsider, club, visit):
    groups.invite(inviter=owner, group=club, invitee=outsider)

    visit(outsider).post(f"/groups/{club.id}/decline/")

    assert visit(outsider).post(f"/groups/{club.id}/join/").status_code == 404


@pytest.mark.parametrize(
    ("name", "reason"), [("nobody", "Nobody has"), ("a\0b", "Nobody has"), ("member", "already a member")]
)
def test_bad_invitation_says_why(owner, club, visit, name, reason):
    answer = visit(owner).post(f"/groups/{club.id}/invite/", {"username": name}, follow=True)

    assert reason in answer.text


def test_public_group_is_read_by_all_and_posted_in_by_members(owner, outsider, visit):
    group = groups.create_group(founder=owner, name="Open")
    posts.create_post(author=owner, text="Welcome", group=group)
    client = visit(outsider)

    assert texts(client.get(group.get_absolute_url())) == ["Welcome"]
    assert texts(client.get("/")) == []
    assert client.post(f"/groups/{group.id}/posts/", {"text": "Hi"}).status_code == 403
    client.post(f"/groups/{group.id}/join/")
    client.post(f"/groups/{group.id}/posts/", {"text": "Hi"})
    assert texts(client.get("/")) == ["Hi", "Welcome"]


def test_others_cannot_delete(owner, member, club, post, visit):
    comment = posts.add_comment(author=owner, post=post, text="Mine")

    for path in (f"/posts/{post.id}", f"/comments/{comment.id}", f"/groups/{club.id}"):
        assert "Only its" in visit(member).post(f"{path}/delete/", follow=True).text

    assert [model.objects.count() for model in (Post, Comment, Group)] == [1, 1, 1]


def test_blocking_hides_a_person_and_stops_their_responses(owner, member, post, visit):
    posts.create_post(author=member, text="Unwanted")
    posts.add_comment(author=member, post=post, text="Unwanted")
    block(blocker=owner, blocked=member)

    for path in ("/", post.get_absolute_url(), "/people/member/"):
        assert "Unwanted" not in visit(owner).get(path).text
    for path in (f"/posts/{post.id}/like/", f"/posts/{post.id}/comments/", "/people/owner/follow/"):
        assert visit(member).post(path, {"text": "Hi"}).status_code == 403


@pytest.mark.parametrize(
    ("text", "reason"), [("a <b> c" * 3, "at most 20"), (" \n ", "Write something"), ("a\0", "control")]
)
def test_refused_text_comes_back_with_the_reason(owner, visit, settings, text, reason):
    settings.BELFRY_MAX_POST_LENGTH = 20

    answer = visit(owner).post("/posts/", {"text": text})

    assert (answer.status_code, answer.context["text"], Post.objects.count()) == (400, text, 0)
    assert reason in answer.text


def test_group_without_a_name_keeps_its_description(owner, visit):
    answer = visit(owner).post("/groups/new/", {"name": " ", "description": "Kept for you"})

    assert (answer.status_code, Group.objects.count()) == (400, 0)
    assert "Kept for you" in answer.text


def test_changes_are_rate_limited(visit, settings):
    settings.BELFRY_COMMUNITY_BURST, settings.BELFRY_COMMUNITY_RATE = 2, 0.001
    client = visit(make_user("hasty"))

    assert [client.post("/posts/", {"text": n}).status_code for n in range(3)] == [302, 302, 429]


def test_a_form_sent_twice_counts_once(member, post, visit):
    client = visit(member)
    for path in ("/posts/", f"/posts/{post.id}/comments/", f"/posts/{post.id}/like/") * 2:
        client.post(path, {"text": "Twice"})

    assert [model.objects.count() for model in (Post, Comment, Like)] == [2, 1, 1]


def test_forms_need_a_login_and_a_token_and_stay_on_the_site(member, post, visit):
    like = f"/posts/{post.id}/like/"
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(member)

    assert Client().get("/").url == "/login/?next=/"
    assert Client().post(like, {"next": "/groups/"}).url == "/login/?next=/groups/"
    assert strict.post(like).status_code == 403
    assert visit(member).get(like).status_code == 405
    assert not Like.objects.exists()
    for elsewhere in ("https://example.com/", "//example.com/", "/\\example.com", "admin:index"):
        assert visit(member).post(like, {"next": elsewhere}).url == "/"


def test_paging_shows_each_post_once_even_when_the_cursors_post_is_deleted(owner, visit):
    written = [posts.create_post(author=owner, text=str(n)) for n in range(PAGE_SIZE + 2)]
    client = visit(owner)
    first = client.get("/")
    posts.delete_post(user=owner, post=written[2])

    second = client.get(re.search(r'id="older"[^>]*href="([^"]+)"', first.text)[1])

    assert texts(first) + texts(second) == [post.text for post in reversed(written)]
    assert client.get("/?before=yesterday").status_code == 400


def test_completion_in_a_private_group_offers_only_members(owner, member, outsider, club, visit):
    def offered(path):
        return [each["username"] for each in visit(owner).get(path).json()["results"]]

    assert offered("/mentions/?q=") == ["member", "outsider"]
    assert offered("/mentions/?q=OUT") == ["outsider"]
    assert offered(f"/groups/{club.id}/mentions/?q=") == ["member"]


def test_query_counts_do_not_grow_with_the_rows_shown(owner, post, visit):
    group = groups.create_group(founder=owner, name="Open")
    thread = posts.add_comment(author=owner, post=post, text="A thread")
    client = visit(owner)
    pages = [post.get_absolute_url(), thread.get_absolute_url(), group.get_absolute_url()]
    pages += ["/", "/?show=following", "/groups/", "/people/", "/people/owner/"]

    def grow(name):
        person = make_user(name)
        follows.follow(follower=owner, followed=person)
        groups.join(user=person, group_id=group.id)
        groups.invite(inviter=person, group=groups.create_group(founder=person, name=name), invitee=owner)
        for author in (owner, person):
            posts.like(user=person, post=posts.create_post(author=author, text=f"@{name}", group=group))
        for parent in (thread, posts.add_comment(author=person, post=post, text="@owner")):
            posts.add_comment(author=person, post=post, parent=parent, text="@owner")

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    grow("first")
    client.get("/")
    few = {path: queries(path) for path in pages}
    for n in range(5):
        grow(f"more{n}")

    assert {path: queries(path) for path in pages} == few


def test_when_off_the_start_page_is_the_inbox_and_the_rest_is_gone(owner, post, visit, settings):
    settings.BELFRY_COMMUNITY = False
    client = visit(owner)

    assert client.get("/").url == "/inbox/"
    for path in (post.get_absolute_url(), "/groups/", "/people/", "/mentions/"):
        assert (client.get(path).status_code, Client().get(path).status_code) == (404, 404)
    assert client.post("/posts/", {"text": "Hi"}).status_code == 404


def test_pages_are_in_the_readers_language(owner, post, visit):
    upsert_user(user_id=owner.id, fields={"locale": "de"})
    posts.add_comment(author=owner, post=post, text="Hallo")

    assert "1 Kommentar" in visit(owner).get("/").text
    assert "Schreib zuerst etwas." in visit(owner).post("/posts/", {"text": " "}).text
