import re

import pytest

from accounts.models import User
from notifications import catalog, selectors, services, tasks
from notifications.engine import planning, queue
from notifications.models import Notification, NotificationType, Send
from realtime.services import rooms
from tests.operations.admin_pages import act, save, url

BROADCAST = {"message": "Back at <noon>", "audience": "everyone"}


def send_button(page):
    return re.search(r'name="send" value="(\w+)"', page.text)[1]


def test_a_broadcast_is_previewed_sent_watched_and_cancelled(staff, owner, member, outsider, settings):
    settings.BELFRY_CHUNK_SIZE = 2
    services.update_preferences(user=owner, changes={"muted_types": ["system"]})
    browser = staff()

    preview = browser.post(url(Send, "add"), BROADCAST)
    assert "Back at &lt;noon&gt;" in preview.text
    assert [preview.context["preview"][name] for name in ("total", "created", "skipped")] == [4, 3, 1]
    assert not Send.objects.exists()

    watching = browser.post(url(Send, "add"), BROADCAST | {"send": send_button(preview)}).url
    queue.step()
    assert "2 of 4 recipients" in browser.get(watching).text

    assert "<strong>Cancelled" in act(browser, Send, "cancel", Send.objects.get().pk, confirmed="yes")
    tasks.drain()
    assert Notification.objects.count() == 2


def test_a_broadcast_that_changed_after_its_preview_is_previewed_again(staff, owner):
    browser = staff()
    to_one = BROADCAST | {"audience": "recipients", "recipients": "owner"}
    button = send_button(browser.post(url(Send, "add"), to_one))

    page = browser.post(url(Send, "add"), BROADCAST | {"send": button})

    assert "Nothing has been sent yet" in page.text
    assert not Send.objects.exists()


def test_a_very_large_audience_is_only_counted(staff, owner, member, settings):
    settings.BELFRY_DRY_RUN_RESULTS = 2

    preview = staff().post(url(Send, "add"), BROADCAST).context["preview"]

    assert preview == {"message": BROADCAST["message"], "total": 3}


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"audience": "recipients", "recipients": "nobody"}, "There is no user nobody"),
        ({"audience": "room", "room": "group:404"}, "There is no room"),
        ({"audience": "room", "room": "no room"}, "A room is kind:id"),
        ({"audience": "room"}, "Fill this in"),
        ({"room": "group:1"}, "Empty this"),
        ({"link": "javascript:alert(1)"}, "A link is http(s)"),
        ({"message": "x" * 5000}, "At most 4000"),
    ],
)
def test_a_bad_broadcast_says_why_and_keeps_the_text(staff, fields, error):
    page = staff().post(url(Send, "add"), BROADCAST | fields)

    assert error in page.text
    assert page.context["form"]["message"].value() == (BROADCAST | fields)["message"]
    assert 'name="send"' not in page.text


def broadcast(browser, **fields):
    form = BROADCAST | fields
    button = send_button(browser.post(url(Send, "add"), form))
    return browser.post(url(Send, "add"), form | {"send": button}, follow=True)


def test_staff_who_may_only_broadcast_are_told_that_it_has_gone(staff, owner):
    page = broadcast(staff("add_send"))

    assert (page.status_code, Send.objects.count()) == (200, 1)
    assert "The broadcast is on its way." in page.text


def test_a_scheduled_broadcast_shows_its_time_and_no_false_count(staff, owner):
    browser = staff()

    own = broadcast(browser, send_at="2099-01-01T09:00").text

    assert "Thursday, 1 January 2099, 09:00 UTC" in own
    for page in (own, browser.get(url(Send)).text, browser.get("/admin/").text):
        assert "2099" in page
        assert "0 of 0" not in page


def test_a_broadcast_takes_its_users_addresses(staff, owner, member):
    browser, form = staff(), {"audience": "recipients", "recipients": "OWNER@example.com\nmember"}
    broadcast(browser, **form)
    assert Send.objects.get().recipients == ["member", "owner"]

    User.objects.update(email="owner@example.com")
    assert "Several users have" in browser.post(url(Send, "add"), BROADCAST | form).text


def test_viewers_can_neither_broadcast_nor_cancel(staff, owner):
    send = selectors.send_by_id(services.notify(type="follow", recipients=[owner.id]))
    browser = staff("view_send")

    act(browser, Send, "cancel", send.pk, confirmed="yes")

    assert browser.post(url(Send, "add"), BROADCAST).status_code == 403
    assert Send.objects.get().status == "queued"


def test_a_failed_send_is_replayed(staff, owner, settings, monkeypatch):
    settings.BELFRY_SEND_ATTEMPTS = 1
    services.notify(type="follow", recipients=[owner.id])
    with monkeypatch.context() as patch:
        patch.setattr(planning, "plan", lambda *args, **kwargs: 1 / 0)
        tasks.drain()
    assert Send.objects.get().status == "failed"

    act(staff(), Send, "replay", Send.objects.get().pk)
    tasks.drain()

    assert selectors.unread_count(owner.id) == 1


def test_changes_to_notifications_keep_the_unread_count(staff, world, owner):
    browser = staff()
    for action, count in (("mark_read", 0), ("mark_unread", 1), ("remove", 0)):
        act(browser, Notification, action, world.notification_id, confirmed="yes")

        assert (selectors.unread_count(owner.id), services.miscounted()) == (count, {})


def test_types_are_checked_as_the_api_checks_them(staff):
    browser = staff()
    form = {"key": "shipped", "template": "{actor} shipped {title}", "priority": 2, "channels": ["email"]}

    assert "always critical" in save(browser, NotificationType, "system", priority=1).text
    assert "Braces may hold" in browser.post(url(NotificationType, "add"), form | {"template": "{x.y}"}).text
    assert not NotificationType.objects.exists()
    browser.post(url(NotificationType, "add"), form)
    browser.post(url(NotificationType, "change", "shipped"), form | {"label": "Orders"})

    kind = catalog.all_types()["shipped"]
    assert (kind.label, kind.channels) == ("Orders", {"email"})


def test_the_dashboard_shows_the_backlog_and_outcomes_to_those_who_may_see_them(staff, owner):
    services.notify(type="follow", recipients=[owner.id, "nobody"])
    tasks.drain()
    services.notify(type="like", recipients=[owner.id])

    panels = staff().get("/admin/").context

    assert [(bar.label, bar.value) for bar in panels["backlog"]["bars"] if bar.value] == [("Low", 1)]
    outcomes = {bar.label: bar.value for bar in panels["deliveries"]["bars"]}
    assert outcomes == {"in-app: skipped": 1, "in-app: stored": 1}
    assert "Backlog" not in staff("view_user").get("/admin/").text


@pytest.mark.parametrize(("ticked", "within"), [({}, "team:1"), ({"outlives_access": "on"}, None)])
def test_a_broadcast_to_a_private_room_is_within_it(staff, ticked, within):
    rooms.define_room(room="team:1", visibility="members")
    browser, form = staff(), BROADCAST | {"audience": "room", "room": "team:1"} | ticked
    browser.post(url(Send, "add"), form | {"send": send_button(browser.post(url(Send, "add"), form))})
    assert Send.objects.get().content.within == within
