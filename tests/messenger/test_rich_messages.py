"""Pictures, uploads, emoji, mentions, buttons and streams."""

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.messenger.talk import (
    NO_NETWORK,
    Stream,
    as_bot,
    box,
    go_offline,
    message,
    say,
    send_picture,
    stored,
    texts,
    visit,
    write,
)
from tests.site.axe import assert_accessible

pytestmark = pytest.mark.browser

TABLE = "\n\n## Prices\n\n| Bell | Cost |\n|---|--:|\n| Tenor | 9 |"


def test_a_picture_is_whole_loads_after_a_failure_and_opens_in_the_viewer(site, new_page, ada, ben, chat):
    send_picture(ben, chat, "wide.png", (1600, 400))
    tall = send_picture(ben, chat, "tall.png", (300, 900))
    page = new_page(site, ada, allow=NO_NETWORK)
    page.route("**/thumbnail", lambda route: route.abort(), times=2)
    visit(page, f"/chat/{chat}/")
    wide = page.locator(".picture img").first
    expect(wide).to_have_js_property("naturalWidth", 768)
    expect(wide).to_have_css("object-fit", "contain")

    wide.click()
    viewer = page.get_by_role("dialog", name="Picture")
    expect(viewer.get_by_role("img")).to_have_js_property("naturalWidth", 1600)
    assert_accessible(page)
    page.keyboard.press("ArrowRight")
    expect(viewer.get_by_role("img", name="tall.png")).to_have_js_property("naturalWidth", 300)
    ben.api.delete(f"/messages/{tall['id']}")
    expect(viewer).to_be_hidden()


def test_an_upload_shows_its_progress_holds_up_no_text_and_can_be_cancelled(open_chat, ada, ben, chat):
    page = open_chat(ada, chat, allow=NO_NETWORK)
    network = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 40_000}
    network.send("Network.emulateNetworkConditions", slow)
    film = {"name": "film.bin", "mimeType": "text/plain", "buffer": bytes(4_000_000)}
    page.get_by_label("Attach files").set_input_files(film)
    write(page, "The film")
    write(page, "It is large")

    expect(message(page, "It is large")).to_be_visible()
    progress = page.get_by_role("progressbar", name="Uploading")
    eventually(lambda: 0 < progress.evaluate("(bar) => bar.value") < 100)
    with page.expect_event("requestfailed"):
        page.locator("#outgoing").get_by_role("button", name="Cancel").click()
    write(page, "Too large")
    expect(message(page, "Too large")).to_be_visible()
    assert stored(ben, chat) == ["It is large", "Too large"]


def test_emoji_are_picked_and_mentions_and_indentation_show(open_chat, ada, ben, chat):
    say(
        ben,
        chat,
        f"@{ada.username}, ask @{ben.username.upper()}. Not `@{ada.username}`, @nobody or @{ada.username}x",
    )
    page = open_chat(ada, chat)
    expect(page.locator(".mention")).to_have_text([f"@{ada.username}", f"@{ben.username.upper()}"])
    expect(page.locator(".mention.me")).to_have_count(1)

    box(page).fill("Ring ")
    page.get_by_role("button", name="Add an emoji").click()
    page.get_by_label("Find an emoji").fill("bell")
    expect(page.locator(".emoji-grid button").first).to_have_text("🔔")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(box(page)).to_have_value("Ring 🔔")

    message(page, "ask").get_by_role("button", name="Message actions").click()
    page.get_by_role("button", name="More emoji").click()
    page.get_by_label("Find an emoji").fill("rocket")
    page.locator(".emoji-grid").get_by_role("button", name="rocket", exact=True).click()
    expect(page.locator(".reaction")).to_have_text("🚀 1")
    expect(page.locator(".mention")).to_have_count(2)

    write(page, "\n    if late:\n        ring()\n")
    eventually(lambda: stored(ben, chat)[-1] == "    if late:\n        ring()")


def test_a_button_is_chosen_once_for_all_tabs(site, open_chat, ada, ben, chat):
    actions = [{"id": "yes", "label": "Take it"}, {"id": "no", "label": "Leave it", "url": "/inbox/"}]
    offer = as_bot(site, ben, chat, "An offer", data={"price": 9}, actions=actions)
    page = open_chat(ada, chat)
    other_tab = visit(page.context.new_page(), f"/chat/{chat}/")

    page.get_by_role("button", name="Leave it").click()

    page.wait_for_url("**/inbox/")
    expect(other_tab.locator(".message-actions")).to_have_text("You chose: Leave it")
    assert ada.api.get(f"/messages/{offer['id']}").json()["action_taken"]["id"] == "no"


def test_a_stream_is_whole_midway_after_a_reload_and_by_polling(site, new_page, open_chat, ada, ben, chat):
    early = open_chat(ada, chat, allow=NO_NETWORK)
    stream = Stream(site, ben, chat)
    stream.append("One 🔔 <b>")
    late, polling = open_chat(ada, chat), new_page(site, ada)
    polling.route_web_socket("**/ws", lambda socket: socket.close())
    visit(polling, f"/chat/{chat}/", "polling")
    go_offline(early)
    stream.append(" two")
    early.context.set_offline(False)
    late.reload()
    for number in range(20):
        stream.append(f" {number}")
    for page in (early, late, polling):
        expect(page.locator(".streaming")).to_have_text(stream.text)

    stream.append(TABLE)
    for page in (early, polling):
        expect(page.locator(".streaming").get_by_role("cell", name="Tenor")).to_be_visible()
    stream.append("\n\nThat is all", done=True).raise_for_status()
    expect(early.get_by_role("cell", name="9")).to_have_css("text-align", "right")
    expect(texts(early).locator("p").last).to_have_text("That is all")
    expect(late.locator("#announcer")).to_contain_text("Prices")

    endless = Stream(site, ben, chat)
    endless.append("On and on")
    late.get_by_role("button", name="Stop").click()
    expect(message(early, "On and on").locator(".meta")).to_contain_text("Stopped")
    assert endless.append(" and on").json()["error"]["code"] == "stream_stopped"
    expect(texts(late).last).to_have_text("On and on")
