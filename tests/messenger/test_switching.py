"""Going from chat to chat, and what the reader takes along."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.messenger.talk import (
    NO_NETWORK,
    box,
    choose,
    confirm,
    go_offline,
    message,
    say,
    start_chat,
    stored,
    texts,
    visit,
    write,
)

pytestmark = pytest.mark.browser

NOTES = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"bring rope"}


def switch_to(page, name, shows=None):
    page.locator("#sidebar .chat-row", has=page.locator(".chat-name", has_text=name)).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(shows or name)


def test_chats_switch_without_a_page_load_and_keep_their_drafts(site, open_chat, ada, ben, chat):
    group = start_chat(ben, ada, title="Ringers")
    start_chat(ben, ada, title="Tower")
    say(ben, chat, "Lunch?")
    regret = say(ben, group, "A regret")
    page = open_chat(ada, chat, allow=NO_NETWORK)
    page.evaluate("window.isSamePage = true")
    choose(page, "Lunch?", "Reply")
    page.get_by_label("Attach files").set_input_files(NOTES)
    box(page).fill("At noon")

    switch_to(page, "Ringers")
    expect(page).to_have_url(re.compile(group))
    expect(page).to_have_title("Ringers · Belfry")
    expect(page.locator("[aria-current] .chat-name bdi")).to_have_text("Ringers")
    expect(box(page)).to_be_focused()
    choose(page, "A regret", "Reply")
    page.go_back()
    expect(page.locator("#subject")).to_contain_text("Lunch?")
    expect(page.locator(".chosen-files")).to_have_text("notes.txt")
    expect(box(page)).to_have_value("At noon")
    box(page).press("Enter")
    expect(message(page, "At noon").locator(".quoted, .file-name")).to_have_text(["Lunch?", "notes.txt"])

    ben.api.delete(f"/messages/{regret['id']}")
    expect(page.locator("#sidebar")).to_contain_text("This message was deleted")
    switch_to(page, "Ringers")
    assert "A regret" not in page.content()

    go_offline(page)
    switch_to(page, "Ben")
    write(page, "From the tunnel")
    expect(texts(page)).to_have_text(["Lunch?", "At noon", "From the tunnel"])
    page.set_viewport_size({"width": 360, "height": 720})
    page.get_by_role("link", name="Back to the chats").click()
    switch_to(page, "Tower", shows="No connection")
    page.context.set_offline(False)
    expect(page.get_by_role("heading", level=1)).to_have_text("Tower")
    eventually(lambda: stored(ben, chat) == ["Lunch?", "At noon", "From the tunnel"])
    assert page.evaluate("window.isSamePage")

    page.get_by_role("link", name="Back to the chats").click()
    switch_to(page, "Ben")
    choose(page, "Lunch?", "Reply")
    page.reload()
    expect(page.locator("#subject")).to_contain_text("Lunch?")


def test_a_waiting_message_can_be_discarded_and_outlives_its_writers_removal(site, open_chat, ada, ben):
    group = start_chat(ben, ada, title="Ringers")
    secret = say(ben, group, "A secret")
    page = open_chat(ada, group, allow=[NO_NETWORK, "404"])
    go_offline(page)
    write(page, "Never mind")
    page.get_by_role("button", name="Discard").click()
    choose(page, "A secret", "Reply")
    write(page, "A long answer")

    ben.api.delete(f"/messages/{secret['id']}")
    ben.api.post(f"/chats/{group}/members", json={"remove": [ada.id]}).raise_for_status()
    page.context.set_offline(False)

    expect(page.locator("#stranded .user-text")).to_have_text(["A long answer"])
    visit(page, "/chat/")
    expect(page.locator("#stranded .user-text")).to_have_text(["A long answer"])
    eventually(lambda: "A secret" not in page.evaluate("JSON.stringify(localStorage)"))
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#stranded")).to_be_hidden()


def test_deleted_words_leave_every_open_page(open_chat, ada, ben, chat):
    page = open_chat(ada, chat)
    insult = say(ben, chat, "An insult")
    expect(page.locator("#announcer")).to_have_text("Ben: An insult")
    paths = [f"/chat/messages/{insult['id']}/", "/chat/search/?q=insult"]
    others = [visit(page.context.new_page(), path) for path in paths]
    ben.api.put(f"/blocks/{ada.id}").raise_for_status()
    choose(page, "An insult", "Reply")
    write(page, "How dare you")
    expect(page.locator("[data-state=failed] .quoted")).to_have_text("An insult")
    for tab in others:
        expect(tab.locator(".sheet")).to_contain_text("An insult")

    ben.api.delete(f"/messages/{insult['id']}").raise_for_status()

    for tab in (page, *others):
        expect(tab.locator("body")).not_to_contain_text("An insult")


def test_requests_blocks_and_the_archive_follow_in_other_tabs(site, new_page, ada, ben):
    cleo, dan = site.new_user("cleo", display_name="Cleo"), site.new_user("dan", display_name="Dan")
    ada.api.patch("/preferences", json={"strangers": "request"}).raise_for_status()
    group, spam = start_chat(ben, ada, cleo), start_chat(dan, ada)
    say(cleo, group, "Rude words")
    offer = say(dan, spam, "Buy my bells")
    page = visit(new_page(site, ada, allow="404"), f"/chat/{spam}/")
    requests = visit(page.context.new_page(), "/chat/requests/")
    watching = visit(page.context.new_page(), f"/chat/{group}/")
    expect(requests.locator("#requests")).to_contain_text("Buy my bells")
    dan.api.delete(f"/messages/{offer['id']}")
    expect(requests.locator("#requests")).not_to_contain_text("Buy my bells")

    page.get_by_role("button", name="Block").click()
    confirm(page)
    expect(requests.locator("#requests .chat-row")).to_have_count(1)
    assert [person["id"] for person in ada.api.get("/blocks").json()["results"]] == [dan.id]
    page.locator("#requests .chat-row").click()
    page.get_by_role("button", name="Accept").click()
    expect(requests.get_by_text("No requests")).to_be_visible()
    expect(box(watching)).to_be_visible()

    page.get_by_role("link", name="Chat details").click()
    page.get_by_label("Actions for Cleo").click()
    page.get_by_role("button", name="Block").click()
    confirm(page)
    expect(watching.locator(".folded")).to_have_count(1)
    page.get_by_label("Actions for Cleo").click()
    page.get_by_role("button", name="Unblock").click()
    expect(message(watching, "Rude words").locator(".text")).to_be_visible()

    page.get_by_role("button", name="Archive").click()
    expect(requests.locator("#sidebar .chat-row")).to_have_count(0)
    requests.get_by_role("link", name="Archived chats").click()
    expect(requests.locator("#archived .chat-name")).to_contain_text("Cleo")
    say(ben, group, "Back again")
    expect(requests.get_by_text("No archived chats")).to_be_visible()
    expect(requests.locator("#sidebar .preview")).to_contain_text("Back again")
    expect(requests.get_by_role("link", name="Archived chats")).to_be_hidden()

    requests.get_by_label("Search chats and messages").fill("cleo")
    requests.keyboard.press("Enter")
    expect(requests.locator(".sheet .chat-name")).to_contain_text("Cleo")
