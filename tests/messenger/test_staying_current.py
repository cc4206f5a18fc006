"""An open chat keeps up without a reload, and loses nothing to one."""

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.messenger.talk import NO_NETWORK, go_offline, message, say, start_chat, texts, visit, write

pytestmark = pytest.mark.browser


def test_a_file_and_its_caption_written_offline_outlive_the_page(open_chat, ada, ben, chat):
    page, bens = open_chat(ada, chat, allow=NO_NETWORK), open_chat(ben, chat)
    go_offline(page)
    file = {"name": "rota.txt", "mimeType": "text/plain", "buffer": b"Sunday"}
    page.get_by_label("Attach files").set_input_files([file])
    write(page, "The rota")
    expect(page.locator("#outgoing .message")).to_have_attribute("data-state", "waiting")
    # Leaving is safe once the page no longer objects to it.
    eventually(lambda: page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))"))

    page.close()
    page.context.set_offline(False)
    visit(page.context.new_page(), "/inbox/")

    with bens.expect_download() as download:
        message(bens, "The rota").locator(".file").click()
    assert download.value.path().read_bytes() == b"Sunday"


def test_details_and_a_lost_chat_follow_the_membership(site, new_page, open_chat, ada, ben):
    chat = start_chat(ada, ben, title="Ringers")
    say(ada, chat, "Hello")
    page = open_chat(ben, chat, allow="404")
    details = visit(page.context.new_page(), f"/chat/{chat}/details/")

    def change(**members):
        ada.api.post(f"/chats/{chat}/members", json=members).raise_for_status()

    ada.api.patch(f"/chats/{chat}", json={"title": "Tower"})
    change(add=[site.new_user("cleo").id])
    expect(details.locator("#details h2")).to_have_text(["Tower", "3 members"])

    change(remove=[ben.id])
    for each in (page, details):
        expect(each.get_by_text("You are no longer in this chat")).to_be_visible()

    change(add=[ben.id])
    expect(texts(page)).to_have_text(["Hello"])
    expect(details.get_by_text("3 members")).to_be_visible()


def test_the_jump_button_counts_what_is_not_loaded_too(open_chat, ada, ben, chat):
    for number in range(90):
        say(ada, chat, f"Line {number}")
    page = open_chat(ben, chat)
    say(ada, chat, "One more")
    above = """() => {
        const {bottom} = document.querySelector("#thread").getBoundingClientRect();
        const shown = [...document.querySelectorAll("#messages .message")];
        return shown.filter((each) => each.getBoundingClientRect().top < bottom).length;
    }"""

    expect(page.locator("#thread .newer")).not_to_have_attribute("hidden", "")
    expect(page.locator("#jump .badge")).to_have_text(str(91 - page.evaluate(above)))


def test_someone_whose_sockets_are_blocked_shows_as_online(site, new_page, open_chat, ada, ben, chat):
    adas, bens = open_chat(ada, chat), new_page(site, ben)
    bens.route_web_socket("**/*", lambda socket: socket.close())

    visit(bens, "/chat/", state="polling")

    expect(adas.locator("#chat-header .status")).to_have_text("Online")
