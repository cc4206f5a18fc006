"""Working through the inbox: selecting, keys, undo, and finding one's place again."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from notifications import services
from tests.harness import eventually
from tests.messenger.talk import PHONE, start_chat
from tests.site.axe import assert_accessible
from tests.site.browsing import banner, messages, open_live, row, tell

COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((control) => {
    if (!control.checkVisibility()) return false;
    const { x, y, width, height } = control.getBoundingClientRect();
    const isOnTop = (at) => control.contains(document.elementFromPoint(x + width / 2, at));
    return ![y + 2, y + height - 2].every(isOnTop);
}).map((control) => control.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize("action", ["read", "unread", "archive", "restore", "snooze-morning"])
def test_undo_puts_each_row_back_as_it_was(as_ada, ada, member, tell, action):
    for number in range(4):
        tell(f"Number {number}")
    ids = list(ada.notifications.values_list("id", flat=True))
    services.mark_read(user=ada, ids=ids[:1])
    services.archive(user=ada, ids=ids[1:2])
    services.snooze(user=ada, ids=ids[2:3], until=timezone.now() + timedelta(days=3))

    def states():
        return {row.id: (row.state, row.due_at, bool(row.read_at)) for row in ada.notifications.all()}

    before, stranger = states(), Client()
    stranger.force_login(member)
    fields = {"action": action, "selected": [f"{key}:" for key in ids]}
    stranger.post("/inbox/selected/", fields)
    assert states() == before
    token = as_ada.post("/inbox/selected/", fields, headers={"X-Fragment": "1"}).context["undo"]
    assert stranger.post("/inbox/undo/", {"undo": token}).status_code == 400
    assert states() != before

    as_ada.post("/inbox/undo/", {"undo": token})

    assert states() == before


def test_a_selection_has_limits(as_ada):
    for selected, status in [([], 400), (["x"] * 201, 400), (["\x00:"], 302)]:
        assert as_ada.post("/inbox/selected/", {"action": "read", "selected": selected}).status_code == status


@pytest.mark.browser
def test_keys_select_archive_and_undo_and_back_finds_the_row(site, new_page):
    ada = site.new_user("ada")
    link = {"type": "page", "id": "1", "url": "/settings/profile/"}
    sends = [
        {"type": "system", "message": f"Number {n}", "recipients": [ada.id], "entity": link}
        for n in range(50)
    ]
    site.api.post("/notifications/batch", json={"sends": sends})
    eventually(lambda: ada.api.get("/notifications").json()["unread_count"] == 50)
    page = open_live(new_page(site, ada, viewport={"width": 1100, "height": 650}), "/inbox/")
    first, _, third = messages(page).all_inner_texts()[:3]

    for key in "jxjx":
        page.keyboard.press(key)
    assert_accessible(page)
    page.keyboard.press("e")
    expect(page.get_by_role("link", name="Archived 2")).to_be_visible()
    expect(messages(page).first).to_have_text(third)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.keyboard.press("z")
    expect(messages(page).first).to_have_text(first)
    page.keyboard.press("r")
    expect(page.get_by_role("link", name="Unread 49")).to_be_visible()

    messages(page).last.scroll_into_view_if_needed()
    expect(messages(page)).to_have_count(50)
    expect(page.locator(".inbox-day")).to_have_count(len(set(page.locator(".inbox-day").all_inner_texts())))
    expect(page.locator(".inbox-day").first).to_have_text("Today")
    opened = page.locator("#inbox .inbox-link").nth(40)
    opened.scroll_into_view_if_needed()
    place = opened.bounding_box()["y"]
    opened.click()
    expect(page).to_have_url(re.compile("/settings/profile/$"))
    page.go_back()
    expect(opened).to_be_focused()
    assert opened.bounding_box()["y"] == pytest.approx(place, abs=2)


@pytest.mark.browser
def test_on_a_phone_nothing_covers_a_control_or_leaves_the_screen(site, new_page):
    ada = site.new_user("ada")
    for number in range(8):
        tell(site, ada, f"Number {number}", entity={"type": "order", "id": "7", "title": "Order 7"})
    page = open_live(new_page(site, ada, **PHONE, allow=["net::ERR_", "WebSocket"]), "/inbox/")

    row(page, "Number 7").get_by_label("Select").check()
    page.get_by_role("group", name="Selected").get_by_label("Mark as read").click()
    page.locator(".toast").get_by_role("button", name="Undo").focus()
    eventually(
        lambda: page.evaluate("scrollTo(0, 9999)") or not page.evaluate(COVERED, "li:last-child summary")
    )
    row(page, "Number 0").get_by_label("More actions").click()
    expect(page.get_by_role("button", name="Mute “Order 7”")).to_be_visible()
    eventually(lambda: not page.evaluate(COVERED, ".menu[open] button"))

    open_live(page, f"/chat/{start_chat(ada, site.new_user('ben'), title='Ringers')}/")
    tell(site, ada, "A toast")
    page.locator(".toast").get_by_role("link").focus()
    page.context.set_offline(True)
    site.api.delete(f"/users/{ada.id}/connections?reconnect=true")
    expect(banner(page)).to_be_visible()
    eventually(lambda: not page.evaluate(COVERED, "main header :is(a, button), main textarea"))
