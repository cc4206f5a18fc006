import pytest

from community.models import Group
from community.selectors import is_member
from community.services import groups, posts
from core.errors import NotFound
from notifications.tasks import drain
from realtime.services.rooms import change_members


def messages_of(browser):
    return [item["message"] for item in browser.get("/inbox/?grouped=no").context["items"]]


def test_a_removed_members_invitation_admits_nobody(club, owner, member, outsider, visit, inbox):
    groups.invite(inviter=member, group=club, invitee=outsider)
    drain()

    visit(owner).post(f"/groups/{club.id}/members/remove/", {"person": member.id})

    assert (is_member(member, club), inbox(outsider)) == (False, [])
    with pytest.raises(NotFound):
        groups.join(user=outsider, group_id=club.id)


def test_an_invitation_ends_when_a_backend_removes_its_giver(club, owner, member, outsider, visit):
    groups.invite(inviter=member, group=club, invitee=outsider)
    drain()

    change_members(room=club.room_id, remove=[member.id])

    assert not visit(outsider).get("/groups/").context["invitations"]
    assert visit(outsider).get(f"/groups/{club.id}/members/").status_code == 404
    with pytest.raises(NotFound):
        groups.join(user=outsider, group_id=club.id)
    groups.invite(inviter=owner, group=club, invitee=outsider)
    groups.join(user=outsider, group_id=club.id)
    assert is_member(outsider, club)


def test_only_the_founder_manages_the_group_until_they_hand_it_over(club, owner, member, outsider, visit):
    groups.invite(inviter=owner, group=club, invitee=outsider)

    def state_after(user, *changes):
        for path, person in changes:
            visit(user).post(f"/groups/{club.id}/{path}/", {"person": person.id})
        return Group.objects.get().founder_id, is_member(owner, club), club.invitations.count()

    takeover = [("uninvite", outsider), ("members/remove", owner), ("hand-over", member)]
    assert state_after(member, *takeover) == state_after(outsider, *takeover) == (owner.id, True, 1)
    assert state_after(owner, ("hand-over", outsider), ("members/remove", owner)) == (owner.id, True, 1)
    assert state_after(owner, ("hand-over", member)) == (member.id, True, 1)
    assert state_after(member, ("uninvite", outsider)) == (member.id, True, 0)
    assert state_after(member, ("leave", member)) == (owner.id, True, 0)


def test_inviting_again_sends_what_was_deleted_and_no_more(club, owner, outsider, visit, inbox):
    for _ in range(2):
        groups.invite(inviter=owner, group=club, invitee=outsider)
        assert inbox(outsider) == [("group_invite", owner.id)]
    visit(outsider).post(f"/inbox/{outsider.notifications.get().id}/", {"action": "delete"})
    assert inbox(outsider) == []

    groups.invite(inviter=owner, group=club, invitee=outsider)

    assert inbox(outsider) == [("group_invite", owner.id)]


@pytest.mark.parametrize("muted", ["thread", "post", "group"])
def test_a_mention_in_a_comment_obeys_each_mute(club, owner, member, visit, muted):
    browser, post = visit(member), posts.create_post(author=owner, text="News", group=club)
    drain()
    thread = posts.add_comment(author=owner, post=post, text=f"First @{member.username}")
    drain()
    assert f"Mute this {muted}" in browser.get("/inbox/").text
    if muted == "group":
        browser.post(f"/groups/{club.id}/mute/")
        assert "Secret club" in browser.get("/settings/quiet/").text
    else:
        row = member.notifications.get(type="mention" if muted == "thread" else "group_post")
        browser.post(f"/inbox/{row.id}/", {"action": "mute"})

    posts.add_comment(author=owner, post=post, parent=thread, text=f"Second @{member.username}")
    posts.create_post(author=owner, text=f"Elsewhere @{member.username}")
    drain()

    assert [text.split("“")[1].split()[0] for text in messages_of(browser)[:2]] == ["Elsewhere", "First"]


def test_each_comment_is_quoted_in_its_row(post, owner, member, visit):
    for text in ("One", "Two"):
        posts.add_comment(author=member, post=post, text=text)
        drain()
    assert messages_of(visit(owner)) == [
        f"{member} commented on your post: “{text}”" for text in ("Two", "One")
    ]
