"""An adopter's pages in many tabs of one browser."""

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.realtime.stage import connections_of
from tests.site.browsing import tell

pytestmark = pytest.mark.browser

NETWORK_ERRORS = ["net::ERR_", "WebSocket connection"]
CLIENT = "document.querySelector('belfry-inbox').client"
FOR_ANOTHER_SERVER = """() => {
    const key = Object.keys(localStorage).find((name) => name.includes("/outbox/"));
    const changes = { id: "other", at: 0, content: "Not for this server", server: location.origin };
    const letter = { ...JSON.parse(localStorage[key]), ...changes };
    localStorage[key.replace(/[^/]+$/, "other")] = JSON.stringify(letter);
}"""


def bell(page):
    return page.locator("[part=bell]")


def open_live(page):
    page.goto("/")
    eventually(lambda: page.evaluate(f"{CLIENT}?.state") == "connected")
    return page


def test_twenty_tabs_stay_live_when_the_sockets_holder_closes_or_freezes(belfry, host, new_page):
    ada, holders, sent = belfry.new_user("ada"), [], []
    host.show(belfry, ada)
    context = new_page(host, allow=NETWORK_ERRORS).context
    tabs = [*context.pages, *(context.new_page() for _ in range(19))]
    for tab in tabs:
        tab.on("websocket", lambda _, tab=tab: holders.append(tab))
        open_live(tab)

    def expect_live(pages):
        sent.append(tell(belfry, ada, f"Number {len(sent)}"))
        for page in pages:
            expect(bell(page)).to_have_accessible_name(f"Notifications, {len(sent)} unread")
        eventually(lambda: len(connections_of(belfry, ada)) == 1)
        return holders[-1]

    closed = expect_live(tabs)
    tabs.remove(closed)
    closed.close()
    frozen = expect_live(tabs)

    # The debugger stops a page without telling it, as a phone does.
    debugger = context.new_cdp_session(frozen)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    assert expect_live([tab for tab in tabs if tab is not frozen]) not in (closed, frozen)
    debugger.send("Debugger.disable")
    expect_live(tabs)


def test_a_displaced_tab_is_signed_out_when_someone_else_has_logged_in(belfry, host, new_page):
    ada, bob = belfry.new_user("ada"), belfry.new_user("bob")
    host.show(belfry, ada)
    page = open_live(new_page(host, allow="401"))
    for _ in range(5):
        belfry.connect(ada)
    tell(belfry, ada, "For Ada")
    expect(bell(page)).to_have_accessible_name("Notifications, 1 unread")
    assert page.evaluate(f"{CLIENT}.state") == "polling"

    host.show(belfry, bob)
    for message in ("For Bob", "For Bob too"):
        tell(belfry, bob, message)
    page.evaluate("dispatchEvent(new Event('focus'))")

    eventually(lambda: page.evaluate(f"{CLIENT}.state") == "unauthorized")
    expect(bell(page)).to_have_accessible_name("Notifications")
    assert (
        page.evaluate(f"{CLIENT}.api('GET', '/notifications').catch(({{ code }}) => code)") == "user_changed"
    )


def test_a_message_written_offline_is_sent_by_a_page_with_only_the_bell(belfry, host, new_page):
    ada, bob = belfry.new_user("ada"), belfry.new_user("bob")
    chat = belfry.api.post("/chats", json={"members": [ada.id, bob.id]}).json()["id"]
    host.show(belfry, ada, more={"chat": f'chat-id="{chat}"'})
    page = open_live(new_page(host, allow=NETWORK_ERRORS))
    box = page.locator("belfry-chat textarea")
    expect(box).to_be_visible()
    page.context.set_offline(True)
    belfry.api.delete(f"/users/{ada.id}/connections?reconnect=true")
    eventually(lambda: page.evaluate(f"{CLIENT}.state") == "reconnecting")
    box.fill("From the train")
    box.press("Enter")
    expect(page.locator("belfry-chat")).to_contain_text("From the train")
    page.evaluate(FOR_ANOTHER_SERVER)
    later = page.context.new_page()
    page.close()

    later.context.set_offline(False)
    host.show(belfry, ada)
    open_live(later)

    [message] = eventually(lambda: bob.api.get(f"/chats/{chat}/messages").json()["results"])
    assert message["content"] == "From the train"
