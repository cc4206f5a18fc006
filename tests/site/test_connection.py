"""What the page does, and says, when it is not live."""

import pytest
from playwright.sync_api import expect

from tests.realtime.stage import connections_of
from tests.site.browsing import badge, banner, messages, open_live, tell

pytestmark = pytest.mark.browser

NETWORK_ERRORS = ["net::ERR_", "WebSocket connection"]


def test_page_catches_up_after_being_offline(site, new_page):
    ada = site.new_user("ada")
    page = open_live(new_page(site, ada, allow=NETWORK_ERRORS), "/inbox/")
    page.context.set_offline(True)
    # Chromium's offline mode leaves an open socket alone.
    site.api.delete(f"/users/{ada.id}/connections?reconnect=true")
    expect(page.locator("body")).to_have_attribute("data-connection", "reconnecting")
    expect(banner(page)).to_contain_text("Reconnecting")
    tell(site, ada, "One")
    tell(site, ada, "Two")
    expect(messages(page)).to_have_count(0)

    page.context.set_offline(False)

    expect(messages(page)).to_have_text(["Two", "One"])
    expect(badge(page)).to_have_text("2")
    expect(banner(page)).to_have_count(0)


def test_blip_shows_nothing(site, new_page):
    ada = site.new_user("ada")
    page = new_page(site, ada, allow=NETWORK_ERRORS)
    page.clock.install()
    open_live(page, "/inbox/")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)

    site.api.delete(f"/users/{ada.id}/connections?reconnect=true")
    expect(page.locator("body")).to_have_attribute("data-connection", "reconnecting")
    assert banner(page).count() == 0
    page.clock.run_for(1100)
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    page.clock.run_for(5000)

    assert banner(page).count() == 0


def test_polling_takes_over_when_sockets_are_blocked(site, new_page):
    ada = site.new_user("ada")
    page = new_page(site, ada, allow=NETWORK_ERRORS)
    page.route_web_socket("**/ws", lambda socket: None)
    page.add_init_script("WebSocket = class extends WebSocket { send() { this.close(); } };")
    page.goto("/inbox/")
    expect(banner(page)).to_contain_text("every few seconds")

    tell(site, ada, "By polling")

    expect(messages(page)).to_have_text(["By polling"])
    expect(badge(page)).to_have_text("1")


def test_the_sites_tabs_share_a_socket_and_never_show_the_next_user(site, new_page):
    ada, bob = site.new_user("ada"), site.new_user("bob")
    first = open_live(new_page(site, ada, allow="401"), "/inbox/")
    tabs = [first, *(open_live(first.context.new_page(), "/settings/") for _ in range(6))]
    for message in "123":
        tell(site, ada, message)
    for tab in tabs:
        expect(badge(tab)).to_have_text("3")
    assert len(connections_of(site, ada)) == 1

    for tab in tabs[1:]:
        tab.close()
    first.context.add_cookies(new_page(site, bob).context.cookies())
    call = """import("/static/site/page.js")
        .then(({ belfry }) => belfry.api("GET", "/me")).catch(({ code }) => code)"""
    with first.expect_navigation():
        assert first.evaluate(call) == "user_changed"
    expect(first.locator("body")).to_have_attribute("data-user", bob.id)


def test_a_displaced_browser_polls_and_a_restart_loses_nothing(start_site, new_page):
    site = start_site(env={"BELFRY_MAX_CONNECTIONS_PER_USER": "1"})
    ada = site.new_user("ada")
    older = open_live(new_page(site, ada, allow=NETWORK_ERRORS), "/inbox/")
    newer = open_live(new_page(site, ada), "/inbox/")
    expect(banner(older)).to_contain_text("every few seconds")
    tell(site, ada, "While polling")
    expect(messages(older)).to_have_text(["While polling"])
    newer.close()

    older.evaluate("dispatchEvent(new Event('focus'))")
    expect(older.locator("body")).to_have_attribute("data-connection", "connected")

    site.webs[0].kill()
    expect(banner(older)).to_contain_text("Reconnecting")
    site.webs[0].start()
    tell(site, ada, "After the restart")
    expect(messages(older)).to_have_text(["After the restart", "While polling"])
    expect(older.locator("body")).to_have_attribute("data-connection", "connected")
    expect(banner(older)).to_have_count(0)


@pytest.mark.embedded
@pytest.mark.production
def test_another_device_is_listed_and_disconnected(site, new_page):
    ada = site.new_user("ada")
    other = open_live(new_page(site, ada), f"{site.webs[-1].url}/inbox/")
    page = open_live(new_page(site, ada), "/settings/devices/")
    expect(page.locator("#connections").get_by_text("This browser")).to_be_visible()

    page.get_by_role("button", name="Disconnect").click()

    expect(banner(other)).to_contain_text("disconnected")
    expect(page.locator("#connections").get_by_text("This browser")).to_be_visible()
    expect(page.get_by_role("button", name="Disconnect")).to_have_count(0)
