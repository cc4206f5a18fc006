"""Every pane with awkward content, and a browser without scripts."""

import pytest
from playwright.sync_api import expect

from tests.messenger.talk import (
    PHONE,
    PNG,
    box,
    choose,
    message,
    say,
    start_chat,
    stored,
    texts,
    visit,
    write,
)
from tests.site.axe import assert_accessible
from tests.site.people import MARKUP

pytestmark = pytest.mark.browser

SPILLING = """() => [...document.querySelectorAll(".sheet, .thread, .chat-scroll, .bubble, .bar, .composer")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className)"""


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "dark phone"])
def test_awkward_text_stays_text_and_in_its_place(site, new_page, ada, options):
    awkward = f"{MARKUP}{'W' * 80}"
    mallory = site.new_user("mallory", display_name=awkward)
    stranger = site.new_user("stranger", display_name=awkward)
    group = start_chat(ada, mallory, title=awkward)
    page = visit(new_page(site, ada, **options), f"/chat/{group}/")

    def check():
        assert_accessible(page)
        assert page.evaluate(SPILLING) == []
        expect(page.locator("img[src=x]")).to_have_count(0)

    first = say(mallory, group, awkward)
    files = {"file": (f"<i>{'W' * 100}.txt", b"text")}
    upload = mallory.api.post(f"/chats/{group}/attachments", files=files).json()
    say(mallory, group, "مرحبا بالعالم 👩🏽‍🚀", reply_to=first["id"], attachments=[upload["id"]])
    mine = say(ada, group, f"```\n{'x' * 200}\n```\n> https://example.com/{'a' * 200}", reply_to=first["id"])
    ada.api.put(f"/messages/{mine['id']}/reactions/👍")
    expect(page.locator(".reaction")).to_be_visible()
    expect(texts(page).first).to_have_text(awkward)
    expect(message(page, "مرحبا").locator(".text")).to_have_css("direction", "rtl")
    choose(page, "bold", "Reply")
    check()
    page.get_by_role("button", name="Message actions").last.click()
    expect(page.locator(":popover-open")).to_be_in_viewport(ratio=1)
    page.wait_for_function("() => document.getAnimations().length === 0")
    check()

    for path in (
        "",
        "new/",
        f"?with={stranger.id}",
        "search/?q=bold",
        f"messages/{first['id']}/",
        f"{group}/details/",
    ):
        page.goto(f"/chat/{path}")
        check()


def test_a_chat_works_without_scripts(site, new_page, ada, ben):
    page = new_page(site, ada, java_script_enabled=False)
    page.goto("/chat/new/")
    page.get_by_label("Find people").fill(ben.username)
    page.keyboard.press("Enter")
    page.get_by_role("checkbox", name=ben.username).check()
    page.get_by_role("button", name="Start the chat").click()

    page.get_by_label("Attach files").set_input_files(
        {"name": "dot.png", "mimeType": "image/png", "buffer": PNG}
    )
    write(page, "Helo")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_alt_text("dot.png")).to_be_visible()
    choose(page, "Helo", "Edit")
    expect(page.get_by_text("Editing your message")).to_be_visible()
    box(page).fill("Hello")
    page.get_by_role("button", name="Save").click()
    choose(page, "Hello", "❤️")
    expect(page.locator(".reaction")).to_have_text("❤️ 1")

    chat = start_chat(ben, ada)
    say(ben, chat, "Hi")
    page.reload()
    page.get_by_role("button", name="Mark as read").click()
    expect(page.locator(".chat-row .badge")).to_have_count(0)
    choose(page, "Hi", "Reply")
    expect(page.locator("#subject")).to_contain_text("Replying to Ben")
    box(page).fill("How are you?")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(message(page, "How are you?").locator(".quoted")).to_have_text("Hi")
    choose(page, "Hello", "Delete for everyone")
    expect(message(page, "was deleted")).to_be_visible()
    assert stored(ben, chat) == ["", "Hi", "How are you?"]
