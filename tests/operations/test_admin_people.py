import re

import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import ApiKey, User
from accounts.services import block, upsert_user
from chat.models import Chat, Member, Message, Revision
from core.admin import PRIVATE_READ
from notifications import services, tasks
from realtime.events.replay import head_of
from realtime.models import Membership, Room, RoomKind
from realtime.services.access import who_may_see
from tests.operations.admin_pages import act, found, save, url

PROFILE = {"username": "owner", "timezone": "UTC", "locale": "en"}


@pytest.mark.parametrize("way", ["action", "form"])
def test_deactivating_ends_a_users_tokens_for_good(staff, owner, client_for, way):
    api, browser = client_for(owner), staff()

    if way == "action":
        act(browser, User, "deactivate", owner.id)
    else:
        save(browser, User, owner.id, is_active=[])
    assert not User.objects.get(id=owner.id).is_active
    act(browser, User, "activate", owner.id)

    assert User.objects.get(id=owner.id).is_active
    assert api.get("/api/v1/me").status_code == 401


def test_a_user_is_added_under_the_given_id(staff):
    form = {**PROFILE, "id": "a_1?", "new_password": "a long enough phrase"}

    page = staff().post(url(User, "add"), form, follow=True)

    assert User.objects.get(id="a_1?").check_password("a long enough phrase")
    assert page.context["original"].id == "a_1?"
    assert "already exists" in staff().post(url(User, "add"), form | {"username": "other"}).text


def test_a_new_users_name_is_no_password(staff):
    form = {**PROFILE, "id": "new", "username": "marigold_77", "new_password": "Marigold_77"}

    assert "too similar" in staff().post(url(User, "add"), form).text
    assert not User.objects.filter(id="new").exists()


def test_the_timeline_shows_blocks_and_mutes_only_to_those_who_may_view_them(staff, owner):
    block(blocker=owner, blocked="a-rival")
    services.mute(user=owner, entity={"type": "post", "id": "a-secret"})

    def shown(*more):
        page = staff("view_user", "view_delivery", *more).get("/admin/timeline/", {"person": owner.id}).text
        return "a-rival" in page, "a-secret" in page

    assert (shown(), shown("view_block", "view_mute")) == ((False, False), (True, True))


def test_staff_cannot_raise_themselves_or_touch_other_staff(staff, owner):
    browser, boss = staff("change_user", "view_user"), staff().user

    browser.post(url(User, "change", owner.id), PROFILE | {"is_active": "on", "is_superuser": "on"})

    assert not User.objects.get(id=owner.id).is_superuser
    assert browser.get(f"{url(User)}{boss.id}/password/").status_code == 403
    assert "Only a superuser" in act(browser, User, "deactivate", boss.id)
    assert "Leave yourself out" in act(browser, User, "deactivate", browser.user.id)


def test_erasing_asks_first_and_leaves_no_name_in_the_staff_log(staff, world, owner):
    browser = staff()
    act(browser, User, "log_out", owner.id)

    assert "cannot be undone" in act(browser, User, "erase", owner.id)
    assert User.objects.filter(id=owner.id).exists()
    act(browser, User, "erase", owner.id, confirmed="yes")

    assert not User.objects.filter(id=owner.id).exists()
    assert LogEntry.objects.count() == 2
    assert "owner" not in str(list(LogEntry.objects.values())).lower()


def test_a_key_is_shown_once_and_works_until_it_is_revoked(staff, client):
    browser = staff()

    page = browser.post(url(ApiKey, "add"), {"name": "scraper", "scopes": ["metrics"]})

    secret, key = re.search(r"bfy_\w{48}", page.text)[0], ApiKey.objects.get()
    header = {"Authorization": f"Bearer {secret}"}
    assert secret not in browser.get(url(ApiKey, "change", key.pk)).text
    assert client.get("/metrics", headers=header).status_code == 200
    assert client.get("/api/v1/connections", headers=header).status_code == 403
    act(browser, ApiKey, "revoke", key.pk, confirmed="yes")
    assert client.get("/metrics", headers=header).status_code == 401


def test_rooms_and_members_keep_their_counts_and_access(staff, owner):
    browser = staff()
    browser.post(url(Room, "add"), {"key": "group:9", "visibility": "members"})
    browser.post(url(Room, "add"), {"key": "post:9", "parent": "group:9"})

    browser.post(url(Membership, "add"), {"room": "group:9", "user": owner.id})
    assert (Room.objects.get(key="group:9").member_count, who_may_see("post:9", [owner.id])) == (
        1,
        {owner.id},
    )

    cycle = save(browser, Room, "group:9", visibility="", parent="post:9")
    assert "its own ancestor" in cycle.text
    version = head_of("post:9").version
    act(browser, Membership, "remove", Membership.objects.get().pk)
    assert (Room.objects.get(key="group:9").member_count, who_may_see("post:9", [owner.id])) == (0, set())
    assert head_of("post:9").version > version


def test_a_room_kind_can_be_added_changed_deleted_and_added_again(staff, owner):
    browser, form = staff(), {"key": "match", "visibility": "public"}

    for _ in range(2):
        assert browser.post(url(RoomKind, "add"), form).status_code == 302
        assert "defined already" in browser.post(url(RoomKind, "add"), form).text
        assert who_may_see("match:1", [owner.id, ""]) == {owner.id}
        browser.post(url(RoomKind, "change", "match:"), {"visibility": "open"})
        assert who_may_see("match:1", [owner.id, ""]) == {owner.id, ""}
        act(browser, RoomKind, "remove", "match:", confirmed="yes")
        assert who_may_see("match:1", [owner.id, ""]) == set()

    assert "manages chat rooms" in browser.post(url(RoomKind, "add"), form | {"key": "chat"}).text
    assert found(browser, Room, "match") == []


def test_staff_freeze_a_chat_and_see_what_a_key_has_read(staff, world, key_client):
    browser = staff()

    act(browser, Chat, "freeze", world.chat.pk)
    key_client.get(f"/api/v1/chats/{world.chat.id}/messages")

    assert Chat.objects.get().frozen
    assert "API key tests" in browser.get(url(LogEntry), {"kind": "read"}).text
    act(browser, Chat, "unfreeze", world.chat.pk)
    assert not Chat.objects.get().frozen


def test_a_chat_cannot_be_entered_or_opened_through_its_room(staff, world, outsider):
    browser, room = staff(), world.chat.room_id

    browser.post(url(Membership, "add"), {"room": room, "user": outsider.id})
    browser.post(url(Room, "change", room), {"visibility": "public"})

    assert who_may_see(room, [outsider.id]) == set()


def test_removing_a_chat_member_ends_their_access(staff, world, member):
    act(staff(), Member, "remove", Member.objects.get(user=member).pk, confirmed="yes")

    assert who_may_see(world.chat.room_id, [member.id]) == set()


def test_reading_a_message_is_logged_and_no_list_or_search_gives_it_away(staff, world, caplog):
    browser = staff()

    assert world.private_text not in browser.get(url(Message)).text
    assert found(browser, Message, "spare key") == []
    assert not LogEntry.objects.exists()
    assert world.private_text in browser.get(url(Message, "change", world.message_id)).text

    entry = LogEntry.objects.get()
    assert (entry.user, entry.object_id, entry.change_message) == (
        browser.user,
        world.message_id,
        PRIVATE_READ,
    )
    assert "Staff read private content" in caplog.text
    assert world.private_text not in caplog.text
    assert list(browser.get(url(LogEntry), {"kind": "read"}).context["cl"].result_list) == [entry]


def test_deleted_text_needs_its_own_permission(staff, world):
    act(staff(), Message, "remove", world.message_id, confirmed="yes")
    page = url(Revision, "change", Revision.objects.get().pk)

    assert world.private_text not in staff("view_revision").get(page, follow=True).text
    assert world.private_text in staff("view_revision", "read_deleted_message").get(page).text


def test_a_superuser_cannot_take_away_their_own_status(staff):
    browser = staff()

    save(browser, User, browser.user.id, is_superuser=[], is_staff=[], is_active=[], display_name="Root")

    me = User.objects.get(id=browser.user.id)
    assert (me.is_superuser, me.is_staff, me.is_active, me.display_name) == (True, True, True, "Root")


def test_a_username_is_taken_in_every_case(staff, owner, member):
    browser = staff()

    assert (
        "Another user is named owner" in browser.post(url(User, "add"), PROFILE | {"username": "OWNER"}).text
    )
    assert "Another user is named owner" in save(browser, User, member.id, username="Owner").text
    save(browser, User, owner.id, username="Owner")
    upsert_user(user_id=member.id, fields={"username": "OWNER"})
    save(browser, User, member.id, display_name="Still editable")

    assert User.objects.get(id=owner.id).username == "Owner"
    assert User.objects.get(id=member.id).display_name == "Still editable"


def test_support_staff_are_led_only_to_what_they_may_open(staff, owner, member):
    services.update_preferences(user=owner, changes={"muted_types": ["like"]})
    services.notify(type="like", actor=member.id, recipients=[owner.id])
    tasks.drain()
    support, reader = staff("view_user", "view_delivery"), staff("view_user")

    text = support.get("/admin/timeline/", {"person": owner.id}).text

    assert "They can change that in their notification settings." in text
    links = set(re.findall(r'href="(/admin/[^"]*)"', text))
    assert {support.get(each).status_code for each in links} == {200}
    assert reader.get("/admin/timeline/", {"person": owner.id}).status_code == 403
    assert "/timeline/" not in reader.get(url(User)).text + reader.get(url(User, "change", owner.id)).text
