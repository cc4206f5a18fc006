"""Who knows whom. tests/operations/test_stranger_matrix.py checks that every route asks."""

import pytest
from django.test import Client

from accounts import services
from accounts.models import Block, User
from accounts.people.acquaintances import known_to, visible_to
from chat.services import chats
from notifications import tasks
from notifications.services import define_tenant, notify
from realtime.services import rooms


@pytest.fixture(autouse=True)
def _only_the_known(settings):
    settings.BELFRY_DIRECTORY = "known"


def share(*people, room="team:1", **definition):
    rooms.define_room(room=room, **(definition or {"visibility": "members"}))
    rooms.change_members(room=room, add=[person.id for person in people])


def tell(user, **fields):
    notify(type="system", message="Hello", recipients=[user.id], **fields)
    tasks.drain()


def standing(user, other):
    return tuple(people(user).filter(id=other.id).exists() for people in (known_to, visible_to))


def test_a_members_only_room_introduces_people_for_as_long_as_both_are_in_it(owner, member, outsider):
    share(owner, member)
    assert (standing(owner, member), standing(owner, outsider)) == ((True, True), (False, False))

    rooms.change_members(room="team:1", remove=[member.id])
    assert standing(owner, member) == standing(member, owner) == (False, False)


def test_a_public_room_or_one_with_a_parent_introduces_nobody(owner, member):
    share(owner, member, room="news:1", visibility="public")
    share(owner, member, room="task:1", parent="news:1")

    assert standing(owner, member) == (False, False)


def test_a_chat_shows_its_members_and_lets_none_start_another(owner, member, client_for):
    direct, _ = chats.create_chat(creator=owner, member_ids=[member.id], by_backend=True)
    again = client_for(owner).post("/api/v1/chats", {"members": [member.id]})
    other = client_for(owner).post("/api/v1/chats", {"members": [member.id], "title": "Another"})

    assert standing(owner, member) == (False, True)
    assert (again.status_code, again.json()["id"]) == (200, str(direct.id))
    assert other.status_code == 400
    assert "shares a members-only room" in other.text


def test_an_actor_is_visible_to_the_recipient_and_keeps_a_name_once_blocked(owner, member, client_for):
    tell(owner, actor=member.id)
    assert (standing(owner, member), standing(member, owner)) == ((False, True), (False, False))

    client_for(owner).put(f"/api/v1/blocks/{member.id}")

    assert not owner.notifications.exists()
    assert client_for(owner).get("/api/v1/blocks").json()["results"][0]["display_name"] == "Member"


def test_a_block_of_any_id_is_listed_by_that_id_and_holds_once_it_is_used(owner, outsider, client_for):
    client = client_for(owner)
    assert [client.put(f"/api/v1/blocks/{name}").status_code for name in ("outsider", "1042")] == [204, 204]
    assert client.get("/api/v1/blocks").json()["results"] == [{"id": "1042"}, {"id": "outsider"}]

    services.upsert_user(user_id="1042", fields={})
    tell(owner, actor="1042")

    assert not owner.notifications.exists()


def test_the_site_and_the_admin_show_and_lift_a_block_of_an_unused_id(owner):
    services.block(blocker=owner, blocked="1042")
    browser, admin = Client(), Client()
    browser.force_login(owner, backend="accounts.logins.NameOrEmailBackend")
    admin.force_login(User.objects.create_superuser("root"), backend="accounts.logins.NameOrEmailBackend")

    assert "Someone you do not know" in browser.get("/settings/blocked/").text
    assert "1042" in admin.get("/admin/accounts/block/").text
    assert "1042" in admin.get(f"/admin/accounts/block/{Block.objects.get().id}/change/").text
    browser.post("/settings/blocked/remove/", {"user": "1042"})
    assert not Block.objects.exists()


def test_blocks_are_limited_in_length_and_number(owner, client_for, monkeypatch):
    monkeypatch.setattr(services, "MAX_BLOCKS", 2)
    names = ("x" * 129, "1", "2", "3", "2")

    statuses = [client_for(owner).put(f"/api/v1/blocks/{name}").status_code for name in names]

    assert statuses == [400, 204, 204, 409, 204]


def test_a_tenant_shows_its_looks_once_it_has_sent_something_and_from_then_on(owner, client_for):
    define_tenant(tenant_id="acme", name="Acme")

    def shown():
        return client_for(owner).get("/api/v1/appearance?tenant=acme").json()["tenant"]

    assert shown() is None
    tell(owner, tenant="acme")
    assert shown()["name"] == "Acme"
    client_for(owner).delete(f"/api/v1/notifications/{owner.notifications.get().id}")
    assert shown()["name"] == "Acme"


def test_the_choice_about_strangers_is_offered_only_where_they_can_start_a_chat(owner, settings):
    browser = Client()
    browser.force_login(owner, backend="accounts.logins.NameOrEmailBackend")

    assert "Chats from strangers" not in browser.get("/settings/privacy/").text
    settings.BELFRY_DIRECTORY = "everyone"
    assert "Chats from strangers" in browser.get("/settings/privacy/").text
