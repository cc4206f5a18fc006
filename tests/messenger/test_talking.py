"""Two people in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.messenger.talk import (
    PHONE,
    PNG,
    box,
    choose,
    confirm,
    message,
    say,
    set_hidden,
    start_chat,
    stored,
    texts,
    visit,
    write,
)

pytestmark = pytest.mark.browser

SHOWN = """() => [...document.querySelectorAll(".message, #sidebar li")]
    .map((each) => [each.dataset.state, [...each.classList].sort(), each.innerText])"""


@pytest.mark.embedded
@pytest.mark.production
def test_ticks_go_from_sent_to_delivered_to_read(site, new_page, open_chat, ada, ben, chat):
    adas = open_chat(ada, chat)
    write(adas, "Lunch?")
    expect(message(adas, "Lunch?").get_by_role("img", name="Sent")).to_be_visible()

    bens = visit(new_page(site, ben), "/chat/")
    expect(adas.locator("#chat-header .status")).to_have_text("Online")
    expect(message(adas, "Lunch?").get_by_role("img", name="Delivered")).to_be_visible()
    write(adas, "At noon?")
    expect(message(adas, "At noon?").get_by_role("img", name="Delivered")).to_be_visible()
    expect(bens.locator(".chat-row .badge")).to_have_text("2")
    expect(bens.locator(".chat-row .preview")).to_have_text("At noon?")
    expect(bens.locator("#chat-count")).to_have_text("1")
    expect(bens.locator("link[rel=icon]")).to_have_attribute("href", re.compile("unread"))

    bens.locator(".chat-row").click()
    expect(adas.get_by_role("img", name="Read")).to_have_count(2)
    expect(bens.locator(".chat-row .badge")).to_have_count(0)
    expect(bens.locator("#chat-count")).to_be_hidden()


def test_reading_takes_two_seconds_in_a_visible_tab(site, new_page, ada, ben, chat):
    def unread():
        return ben.api.get(f"/chats/{chat}").json()["unread_count"]

    bens = new_page(site, ben)
    bens.clock.install()
    visit(bens, f"/chat/{chat}/")
    set_hidden(bens, True)
    say(ada, chat, "Are you there?")
    expect(message(bens, "Are you there?").get_by_text("New messages")).to_be_visible()
    bens.clock.run_for(5000)
    bens.clock.pause_at(bens.evaluate("Date.now()") / 1000 + 3)
    assert unread() == 1

    set_hidden(bens, False)
    bens.clock.run_for(1900)
    assert unread() == 1
    bens.clock.run_for(200)
    eventually(lambda: unread() == 0)


def test_answering_reads_what_is_in_view_at_once(open_chat, ada, ben, chat):
    bens = open_chat(ben, chat)
    set_hidden(bens, True)  # so that no time in view counts
    say(ada, chat, "Lunch?")
    expect(message(bens, "Lunch?")).to_be_in_viewport()

    write(bens, "Yes")

    eventually(lambda: ben.api.get(f"/chats/{chat}").json()["unread_count"] == 0)


def test_typing_shows_and_clears(open_chat, ada, ben, chat):
    adas, bens = open_chat(ada, chat), open_chat(ben, chat)
    typing = bens.locator("#chat-header .typing")

    box(adas).press_sequentially("Hm")

    expect(typing).to_have_text(re.compile("Ada.? is typing…"))
    expect(bens.locator(".chat-row .typing")).to_be_visible()
    expect(typing).to_be_hidden()
    expect(adas.locator("#chat-header .typing")).to_be_hidden()


@pytest.mark.embedded
@pytest.mark.production
def test_replies_reactions_edits_and_deletes_leave_what_a_reload_shows(open_chat, ada, ben, chat):
    adas, bens = open_chat(ada, chat), open_chat(ben, chat)
    write(adas, "See you at **six**")
    expect(message(bens, "six").locator("strong")).to_have_text("six")
    choose(bens, "six", "Reply")
    write(bens, "Fine")
    expect(message(adas, "Fine").locator(".quoted")).to_have_text("See you at six")
    choose(adas, "Fine", "👍")
    message(bens, "Fine").locator(".reaction").click()
    expect(message(adas, "Fine").locator(".reaction")).to_have_text("👍 2")

    box(adas).fill("half a thought")
    choose(adas, "six", "Edit")
    expect(box(adas)).to_have_value("See you at **six**")
    write(adas, "See you at seven")
    expect(box(adas)).to_have_value("half a thought")
    expect(message(bens, "seven").locator(".meta")).to_contain_text("edited")
    expect(message(bens, "Fine").locator(".quote")).to_contain_text("seven")

    choose(adas, "seven", "Delete for everyone")
    confirm(adas)
    expect(texts(bens)).to_have_text(["This message was deleted", "Fine"])
    assert "seven" not in bens.content()

    write(adas, "Only for a moment")
    choose(bens, "moment", "Delete for me")
    confirm(bens)
    expect(texts(bens)).to_have_count(2)
    write(adas, "Bye")
    expect(message(adas, "Bye")).to_have_attribute("data-state", "read")
    expect(message(bens, "Fine")).to_have_attribute("data-state", "read")
    for page in (adas, bens):
        expect(page.locator(".chat-row:not(.unread) .preview")).to_contain_text("Bye")
        live = page.evaluate(SHOWN)
        page.reload()
        assert page.evaluate(SHOWN) == live


def test_enter_sends_except_with_shift_during_composition_or_on_a_touch_screen(open_chat, ada, ben, chat):
    adas = open_chat(ada, chat)
    expect(box(adas)).to_be_focused()
    adas.keyboard.type("one")
    adas.keyboard.press("Shift+Enter")
    adas.keyboard.type("two")
    box(adas).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(box(adas)).to_have_value("one\ntwo")
    adas.keyboard.press("Enter")
    expect(message(adas, "two")).to_be_visible()

    bens = open_chat(ben, chat, **PHONE)
    write(bens, "three")
    expect(box(bens)).to_have_value("three\n")
    bens.get_by_role("button", name="Send", exact=True).tap()
    expect(message(adas, "three")).to_be_visible()
    assert stored(ada, chat) == ["one\ntwo", "three"]

    message(bens, "two").locator(".text").tap()
    expect(bens.locator(":popover-open")).to_be_visible()
    bens.touchscreen.tap(180, 200)
    expect(bens.locator(":popover-open")).to_have_count(0)
    message(bens, "two").locator(".text").tap()
    bens.get_by_role("link", name="Reply").tap()
    expect(bens.locator("#subject")).to_contain_text("Replying to Ada")


def test_the_keyboard_alone_answers_and_edits(open_chat, ada, ben, chat):
    say(ben, chat, "First")
    say(ada, chat, "Secnod")
    page = open_chat(ada, chat)

    page.keyboard.press("ArrowUp")
    expect(box(page)).to_have_value("Secnod")
    write(page, "Second")
    expect(texts(page)).to_have_text(["First", "Second"])

    page.locator("#thread").focus()
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(message(page, "First").get_by_role("button", name="👍")).to_be_focused()
    for key in [*["ArrowDown"] * 7, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#subject")).to_contain_text("First")
    expect(box(page)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#subject")).to_be_hidden()

    say(ben, chat, "Third")
    expect(page.locator("#announcer")).to_have_text("Ben: Third")


def test_a_messages_menu_has_the_focus_before_another_key_can_arrive(open_chat, ada, ben, chat):
    say(ben, chat, "First")
    page = open_chat(ada, chat)
    button = message(page, "First").get_by_label("Message actions")

    assert button.evaluate("button => (button.click(), document.activeElement.textContent.trim())") == "👍"

    button.click()
    expect(message(page, "First").locator(".message-menu")).to_be_hidden()
    button.press("Enter")
    page.keyboard.press("Escape")
    expect(button).to_be_focused()


@pytest.mark.embedded
@pytest.mark.production
def test_files_are_sent_with_a_message(open_chat, ada, ben, chat):
    adas, bens = open_chat(ada, chat), open_chat(ben, chat)
    files = {"dot.png": PNG, "notes.txt": b"bring rope", "wrong.txt": b"no", "empty.txt": b""}
    adas.get_by_label("Attach files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(adas.locator("#composer-error")).to_contain_text("empty.txt")
    adas.get_by_role("button", name=re.compile("Remove .?wrong")).click()
    write(adas, "Here")

    expect(bens.get_by_alt_text("dot.png")).to_have_js_property("naturalWidth", 1)
    with bens.expect_download() as download:
        bens.locator(".file").click()
    assert download.value.path().read_bytes() == b"bring rope"


def test_a_group_is_started_changed_and_lost_live(site, new_page, ada, ben):
    cleo = site.new_user("cleo", display_name="Cleo")
    adas, bens = visit(new_page(site, ada), "/chat/"), visit(new_page(site, ben), "/chat/")
    expect(bens.get_by_role("strong").filter(has_text="No chats yet")).to_be_visible()

    adas.get_by_role("link", name="New chat").click()
    for person in (ben, cleo):
        adas.get_by_label("Find people").fill(person.username)
        adas.get_by_role("checkbox", name=person.username).check()
    adas.get_by_label("Group name").fill("Ringers")
    adas.get_by_role("button", name="Start the chat").click()
    bens.get_by_role("link", name="Ringers").click()
    expect(bens.locator("#chat-header")).to_contain_text("3 members")

    adas.get_by_role("link", name="Chat details").click()
    adas.get_by_label("Group name").fill("Sunday ringers")
    adas.get_by_role("button", name="Rename").click()
    expect(bens.get_by_role("heading", level=1)).to_have_text("Sunday ringers")

    adas.get_by_label("Actions for Ben").click()
    adas.get_by_role("button", name="Remove").click()
    # Ben's page may be asking for the chat at the moment he loses it.
    new_page.allow(r"404 .*/chat/")
    confirm(adas)
    expect(bens.get_by_text("You are no longer in this chat")).to_be_visible()
    expect(bens.locator(".chat-row")).to_have_count(0)
    expect(adas.get_by_role("heading", name="2 members")).to_be_visible()


def test_the_list_puts_the_latest_first_and_keeps_a_draft(open_chat, ada, ben, chat):
    group = start_chat(ben, ada, title="Ringers")
    page = open_chat(ada, group)
    box(page).fill("unfinished")
    expect(page.locator(".chat-name bdi")).to_have_text(["Ringers", "Ben"])

    say(ben, chat, "Psst")
    expect(page.locator(".chat-name bdi")).to_have_text(["Ben", "Ringers"])
    page.get_by_role("link", name="Psst").click()
    expect(box(page)).to_have_value("")
    page.get_by_role("link", name="Ringers").click()
    expect(box(page)).to_have_value("unfinished")
