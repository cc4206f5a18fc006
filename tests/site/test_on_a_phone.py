"""The inbox and the settings under a finger."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.messenger.talk import PHONE, say, set_hidden, start_chat
from tests.site.browsing import badge, open_live, row, send, tell

pytestmark = pytest.mark.browser

TOO_SMALL = """() => [...document.querySelectorAll("button, summary, .button, .icon-button, nav a, td label")]
    .filter((each) => each.checkVisibility())
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML.slice(0, 120))"""


def test_every_control_is_large_enough_to_touch(site, new_page):
    ada, ben = site.new_user("ada"), site.new_user("ben")
    tell(site, ada, "Hello")
    line = say(ben, chat := start_chat(ben, ada, title="Ringers"), "Hello")
    ben.api.put(f"/messages/{line['id']}/reactions/👍").raise_for_status()
    page = new_page(site, ada, **PHONE)

    for path in ("/inbox/", "/settings/", "/settings/quiet/", f"/chat/{chat}/", f"/chat/{chat}/details/"):
        page.goto(path)
        assert page.evaluate(TOO_SMALL) == [], path


def test_unreading_a_group_gives_back_what_reading_it_took_and_deleting_asks(site, new_page):
    ada = site.new_user("ada")
    for number in range(4):
        send(site, ada, type="like", actor=site.new_user("fan").id, entity={"type": "post", "id": "1"})
        if number == 0:
            ada.api.post("/notifications/read", json={"all": True}).raise_for_status()
    page = open_live(new_page(site, ada, **PHONE), "/inbox/")

    for label, count in [("Mark as read", "0"), ("Mark as unread", "3")]:
        row(page, "liked").get_by_label(label).click()
        expect(badge(page)).to_have_text(count)
    expect(row(page, "liked").get_by_label("Mark as read")).to_be_visible()

    for answer, left in [("Cancel", 1), ("Delete", 0)]:
        row(page, "liked").get_by_label("More actions").click()
        row(page, "liked").get_by_role("button", name="Delete").click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(row(page, "liked")).to_have_count(left)


def test_the_held_banner_comes_and_goes_without_a_reload(site, new_page):
    ada = site.new_user("ada")
    page = open_live(new_page(site, ada, **PHONE), "/inbox/")

    until = datetime.now(UTC) + timedelta(seconds=2)
    ada.api.patch("/preferences", json={"paused_until": until.isoformat()}).raise_for_status()
    set_hidden(page, False)

    expect(page.locator("#quiet")).to_contain_text("held until")
    expect(page.locator("#quiet")).to_be_hidden()


def test_mark_all_read_keeps_to_the_filter(site, new_page):
    ada = site.new_user("ada")
    tell(site, ada, "Hello")
    send(site, ada, type="follow", actor=site.new_user("fan").id)
    page = open_live(new_page(site, ada, **PHONE), "/inbox/?type=follow")

    page.locator("#inbox").get_by_role("button", name="Mark all as read").click()

    expect(badge(page)).to_have_text("1")
    assert [each["read"] for each in ada.api.get("/notifications").json()["results"]] == [True, False]
