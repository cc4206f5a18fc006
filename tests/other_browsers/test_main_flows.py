import pytest

from tests.harness import eventually
from tests.harness.machine import unique
from tests.messenger.talk import say, start_chat, stored
from tests.other_browsers.webdriver import ENTER, ESCAPE
from tests.realtime.stage import connections_of
from tests.site.browsing import send, tell

pytestmark = pytest.mark.once

CLIENT = "document.querySelector('belfry-inbox').client"
RECORD_SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
      constructor(url) { super(url); sockets.push(this); }
    };"""
PASSWORD = "three blind herons"


def test_the_site_logs_in_notifies_posts_and_chats(driver, site):
    ada, ben = site.new_user("ada", password=PASSWORD), site.new_user("ben")
    chat = start_chat(ben, ada)

    def visit(path):
        driver.visit(site.url + path)
        driver.see("body[data-connection=connected]")

    driver.visit(f"{site.url}/login/?next=/inbox/")
    driver.type("[name=username]", ada.username)
    driver.type("[name=password]", PASSWORD + ENTER)
    driver.see("#inbox")
    visit("/inbox/")
    tell(site, ada, "Your order has shipped")
    driver.see("#bell .badge", "1")
    driver.see("#inbox .inbox-item", "Your order has shipped")
    driver.click("#inbox .inbox-toggle")
    eventually(lambda: not driver.texts("#bell .badge", "1"))
    driver.see("#inbox .inbox-item:not(.unread)")
    driver.click("#inbox [data-control=more]")
    driver.click("#inbox [value=archive]")
    eventually(lambda: ada.api.get("/notifications?archived=true").json()["results"])

    visit("/")
    text = unique("A post")
    driver.type(".composer textarea", text)
    driver.click(".composer .primary")
    driver.see(".post", text)
    driver.click(".post .like")
    driver.see(".post .like[aria-pressed=true]")
    tell(site, ada, "Under the bell")
    driver.see("#bell .badge", "1")
    driver.click("#bell .badge")
    driver.see("#bell .inbox-item", "Under the bell")

    visit(f"/chat/{chat}/")
    driver.type("#message-text", "Hello Ben" + ENTER)
    eventually(lambda: stored(ben, chat) == ["Hello Ben"])
    say(ben, chat, "Hello **Ada**")
    driver.see(".message strong", "Ada")
    eventually(lambda: ada.api.get(f"/chats/{chat}").json()["unread_count"] == 0)


def test_the_bell_groups_acts_archives_and_saves_settings(driver, belfry, host):
    ada = belfry.new_user("ada")
    for name in ("ben", "cleo"):
        actor = belfry.new_user(name)
        send(belfry, ada, type="like", actor=actor.id, entity={"type": "post", "id": "1", "url": "/posts/1"})
    count_actions = "addEventListener('belfry:action', () => (document.title += '!'))"
    host.show(belfry, ada, attributes='token-url="/token" toasts', script=count_actions)
    driver.visit(host.url)
    driver.see("belfry-inbox >> .count", "2")
    tell(belfry, ada, "A train ticket", actions=[{"id": "yes", "label": "Approve"}])
    driver.see("belfry-inbox >> .toast", "A train ticket")

    driver.click("belfry-inbox >> .bell")
    driver.see("belfry-inbox >> li", "Cleo and Ben")
    driver.click("belfry-inbox >> .action", times=2)
    driver.see("belfry-inbox >> .chosen", "Approve")
    assert driver.run("return document.title") == "A product!"
    driver.click("belfry-inbox >> .options")
    driver.click("belfry-inbox >> .menu button", "Archive")
    eventually(lambda: len(driver.texts("belfry-inbox >> li")) == 1)
    driver.click("belfry-inbox >> .options")
    driver.type("belfry-inbox >> .menu button", ESCAPE)
    eventually(lambda: not driver.texts("belfry-inbox >> .menu"))

    driver.click("belfry-inbox >> .settings")
    driver.see("belfry-inbox >> belfry-preferences >> .push")
    driver.click("belfry-inbox >> belfry-preferences >> .zone", "America/Los_Angeles")
    eventually(lambda: ada.api.get("/preferences").json()["timezone"] == "America/Los_Angeles")
    driver.click("belfry-inbox >> .back")
    driver.click("belfry-inbox >> a.open", "Cleo and Ben")
    eventually(lambda: driver.run("return location.pathname") == "/posts/1")
    eventually(lambda: ada.api.get("/notifications").json()["unread_count"] == 0)
    driver.click("belfry-inbox >> .bell")


def test_a_chat_is_chosen_from_the_list_read_answered_and_reacted_to(driver, belfry, host):
    ada, ben = belfry.new_user("ada"), belfry.new_user("ben")
    chat = belfry.api.post("/chats", json={"members": [ada.id, ben.id]}).json()["id"]
    say(ben, chat, "Are you there?")
    host.show(belfry, ada, more={"chats": 'for="open"', "chat": 'id="open"'})
    driver.visit(host.url)

    driver.click("belfry-chats >> [part~=chat]", "Are you there?")
    driver.type("belfry-chat >> textarea", "I am" + ENTER)
    eventually(lambda: stored(ben, chat) == ["Are you there?", "I am"])
    say(ben, chat, "Good")
    driver.see("belfry-chat >> .bubble", "Good")
    eventually(lambda: ada.api.get(f"/chats/{chat}").json()["unread_count"] == 0)
    driver.click("belfry-chat >> .bubble", "Are you there?")
    driver.click("belfry-chat >> .message .round")
    driver.click("belfry-chat >> .menu button", "👍")
    driver.see("belfry-chat >> .reaction", "👍")


def test_seven_tabs_share_one_socket_when_its_holder_leaves_or_closes(driver, belfry, host):
    ada, sent = belfry.new_user("ada"), []
    host.show(belfry, ada, script=RECORD_SOCKETS)
    tabs = []
    for _ in range(7):
        tabs.append(driver.new_tab(host.url))
        eventually(lambda: driver.run(f"return {CLIENT}?.state") == "connected")

    def expect_live():
        sent.append(tell(belfry, ada, f"Number {len(sent)}"))
        for tab in tabs:
            driver.switch_to(tab)
            driver.see("belfry-inbox >> .count", str(len(sent)))
            eventually(lambda: driver.run(f"return {CLIENT}.state") == "connected")
        eventually(lambda: len(connections_of(belfry, ada)) == 1)

    def switch_to_holder():
        for tab in tabs:
            driver.switch_to(tab)
            if driver.run("return window.sockets.some((socket) => socket.readyState === WebSocket.OPEN)"):
                return tab
        raise AssertionError("No tab has a socket.")

    expect_live()
    tabs.remove(switch_to_holder())
    driver.close_tab()
    expect_live()

    # The browser may keep the page that was left, frozen, for the Back button.
    away = switch_to_holder()
    tabs.remove(away)
    driver.visit(f"{host.url}/setup.js")
    expect_live()
    driver.switch_to(away)
    driver.run("history.back()")
    tabs.append(away)
    expect_live()
