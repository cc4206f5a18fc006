"""<belfry-chats> beside <belfry-chat>, as a seller's page would have them."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.embed.test_chat_element import box, bubbles, history, say, write
from tests.harness import Site, eventually
from tests.messenger.talk import NO_NETWORK, Stream, as_bot, send_picture, start_chat
from tests.site.axe import assert_accessible

pytestmark = pytest.mark.browser

CARDS = """document.querySelector("belfry-chat").renderCard = ({data}) =>
    data.price && Object.assign(document.createElement("output"), {textContent: `Offer: ${data.price}`});"""


@pytest.fixture(scope="module")
def belfry(host):
    """Strangers can reach each other here, so there are requests."""
    with Site(env={"BELFRY_CORS_ORIGINS": host.url, "BELFRY_DIRECTORY": "everyone"}) as site:
        yield site


@pytest.fixture
def ada(belfry):
    return belfry.new_user("ada", display_name="Ada")


@pytest.fixture
def ben(belfry):
    return belfry.new_user("ben", display_name="Ben")


@pytest.fixture
def chat(belfry, ada, ben):
    return belfry.api.post("/chats", json={"members": [ada.id, ben.id]}).json()["id"]


@pytest.fixture
def visit(belfry, host, ada, new_page):
    def visit(*, script="", context=None, **elements):
        host.show(belfry, ada, script=script, more=elements)
        page = new_page(host, **{"viewport": {"width": 800, "height": 1100}, **(context or {})})
        page.goto("/")
        return page

    return visit


def choose(page, text, *actions):
    row = page.locator("[part~=message]", has=page.locator("[part~=text]", has_text=text))
    row.get_by_role("button", name="Message actions").click()
    for action in actions:
        page.locator("[part=menu]").get_by_role("button", name=action, exact=True).click()


def unread(person, chat):
    return person.api.get(f"/chats/{chat}").json()["unread_count"]


def test_the_list_counts_opens_finds_and_archives(visit, belfry, ada, ben, chat):
    cleo = belfry.new_user("cleo", display_name="Cleo")
    group = belfry.api.post("/chats", json={"members": [ada.id, ben.id, cleo.id]}).json()["id"]
    page = visit(chats='for="open"', chat='id="open"', context={"bypass_csp": True})
    page.evaluate("""document.querySelector("h1").insertAdjacentHTML("beforeend",
        '<belfry-chats badge token-url="/token"></belfry-chats>')""")
    badge, chats = page.locator("belfry-chats[badge] [part=count]"), page.locator("belfry-chats:not([badge])")
    expect(page.get_by_text("Choose a chat.")).to_be_visible()
    expect(chats.locator("[part=name]")).to_have_text(["Ben, Cleo", "Ben"])

    write(ben, chat, "Is it **sold**?")
    expect(badge).to_have_text("1")
    expect(chats.locator("[part=preview]")).to_have_text(["Is it sold?", "No messages yet"])
    chats.get_by_text("Is it sold?").click()
    expect(page.locator("belfry-chat [part=title]")).to_have_text("Ben")
    expect(badge).to_be_hidden()
    expect(page.locator("[part=divider]")).to_have_text("New messages")
    belfry.connect(ben)
    expect(page.locator("[part=presence]")).to_have_text("Online")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)

    choose(page, "sold", "Reply")
    box(page).fill("Not yet")
    page.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    chats.get_by_label("Find a chat").fill("cleo")
    expect(chats.locator("[part=name]")).to_have_text(["Ben, Cleo"])
    chats.get_by_text("Ben, Cleo").click()
    expect(page.locator("[part=presence]")).to_have_text("3 members")
    expect(box(page)).to_have_value("")
    chats.get_by_label("Find a chat").fill("")
    page.get_by_role("button", name="Chat actions").click()
    page.get_by_role("button", name="Archive", exact=True).click()
    expect(chats.locator("[part=name]")).to_have_text(["Ben"])

    chats.get_by_text("Is it sold?").click()
    expect(page.locator("[part=quoted], [part=chip]")).to_have_text(["Replying to Ben: Is it sold?", "a.txt"])
    expect(box(page)).to_have_value("Not yet")
    box(page).press("Enter")
    expect(chats.locator("[part=preview]")).to_have_text("You: Not yet")
    chats.get_by_role("button", name="Archived").click()
    expect(chats.locator("[part=name]")).to_have_text(["Ben, Cleo"])
    write(cleo, group, "Back again")
    expect(chats.get_by_text("No chats here yet.")).to_be_visible()


def test_a_request_is_accepted_or_its_sender_blocked(visit, belfry, ada, ben):
    spammer = belfry.new_user("dan", display_name="Dan")
    ada.api.patch("/preferences", json={"strangers": "request"}).raise_for_status()
    page = visit(chats='for="open"', chat='id="open"', context={"allow": "404"})
    write(spammer, start_chat(spammer, ada, title="Bargains"), "Buy my bells")
    write(ben, start_chat(ben, ada), "Hello")
    chats = page.locator("belfry-chats")

    chats.get_by_role("button", name="Requests (2)").click()
    chats.get_by_text("Bargains").click()
    page.get_by_role("button", name="Block Dan").click()
    page.locator("[part=menu]").get_by_role("button", name="Block Dan").click()
    expect(page.get_by_text("This chat is not available")).to_be_visible()
    assert [person["id"] for person in ada.api.get("/blocks").json()["results"]] == [spammer.id]

    chats.get_by_text("Hello").click()
    page.get_by_role("button", name="Accept").click()
    expect(box(page)).to_be_visible()
    expect(chats.get_by_text("No chats here yet.")).to_be_visible()


def test_messages_are_reacted_to_edited_deleted_and_folded(visit, belfry, ada, ben, chat):
    hello = write(ben, chat, f"Hello @{ada.username}")
    page = visit(chat=f'chat-id="{chat}"', context={"allow": NO_NETWORK})
    expect(page.locator("[part~=mention]")).to_have_text(f"@{ada.username}")
    choose(page, "Hello", "👍")
    choose(page, "Hello", "More emoji")
    page.get_by_label("Find an emoji").fill("rocket")
    page.locator("[part=emoji-grid]").get_by_role("button", name="rocket", exact=True).click()
    expect(page.locator("[part=reaction]")).to_have_text(["👍 1", "🚀 1"])
    page.get_by_role("button", name="👍 1").click()
    expect(page.locator("[part=reaction]")).to_have_text(["🚀 1"])

    say(page, "Helo")
    box(page).fill("A draft")
    choose(page, "Helo", "Edit")
    say(page, "Good day")
    expect(box(page)).to_have_value("A draft")
    for minutes, offered in [(16, ["Delete for everyone"]), (61, []), (0, ["Edit", "Delete for everyone"])]:
        page.clock.set_system_time(time.time() + minutes * 60)
        choose(page, "Good day")
        expect(page.locator("[part=menu] button", has_text=re.compile("Edit|everyone"))).to_have_text(offered)
        page.keyboard.press("Escape")
    choose(page, "Good day", "Delete for everyone", "Delete for everyone")
    expect(bubbles(page).last).to_have_text("This message was deleted.")
    assert history(ben, chat)[-1] == ""

    page.route("**/link", lambda route: route.abort(), times=1)
    page.route("**/file?*", lambda route: route.abort(), times=1)
    send_picture(ben, chat, "wide.png", (1600, 400))
    expect(page.locator("[part=image]")).to_have_js_property("naturalWidth", 768)
    page.locator("[part=image]").click()
    expect(page.locator("[part=viewer-image]")).to_have_js_property("naturalWidth", 1600)
    page.keyboard.press("Escape")

    ada.api.put(f"/blocks/{ben.id}").raise_for_status()
    expect(page.get_by_text("From someone you have blocked")).to_have_count(2)
    expect(box(page)).to_be_hidden()
    expect(page.get_by_text("Hello")).to_have_count(0)
    page.get_by_text("From someone you have blocked").first.click()
    expect(page.get_by_text("Hello")).to_be_visible()
    ada.api.delete(f"/blocks/{ben.id}").raise_for_status()
    expect(box(page)).to_be_visible()
    choose(page, "Hello", "Reply")
    ben.api.delete(f"/messages/{hello['id']}")
    expect(page.locator("belfry-chat [part=frame]")).not_to_contain_text("Hello")


def test_only_what_the_user_can_see_is_read_from_the_first_unread_on(visit, ada, ben, chat):
    for number in range(80):
        write(ben, chat, f"Line {number}.")
    hide = "document.querySelector('belfry-chat').style.display = 'none';"
    page = visit(chat=f'chat-id="{chat}"', script=hide)
    page.clock.install()
    page.reload()
    reads = []
    page.on("request", lambda request: request.url.endswith("/read") and reads.append(request))
    expect(page.locator("[part=divider]")).to_be_attached()

    for closed in (
        "visibility: hidden",
        "opacity: 0",
        "position: fixed; left: 100%",
        "clip-path: inset(50%)",
    ):
        page.locator("belfry-chat").evaluate("(chat, style) => (chat.style.cssText = style)", closed)
        page.clock.run_for(3000)
    assert (reads, unread(ada, chat)) == ([], 80)

    page.locator("belfry-chat").evaluate("(chat) => (chat.style.cssText = '')")
    eventually(lambda: unread(ada, chat) < 80)
    expect(page.get_by_text("Line 0.")).to_be_in_viewport()
    assert unread(ada, chat) > 65
    write(ben, chat, "Line 80.")
    page.locator("[part=thread]").evaluate("(thread) => (thread.scrollTop = 0)")
    expect(bubbles(page)).to_have_text([f"Line {number}." for number in range(81)])
    page.get_by_role("button", name="Go to the latest").click()
    eventually(lambda: unread(ada, chat) == 0)


def test_the_host_draws_cards_and_a_bot_streams(visit, belfry, ada, ben, chat):
    actions = [{"id": "yes", "label": "Take it"}, {"id": "no", "label": "Leave it"}]
    offer = as_bot(belfry, ben, chat, "An offer of 9", data={"price": 9}, actions=actions)
    as_bot(belfry, ben, chat, "No card for this", data={"other": 1})
    stream = Stream(belfry, ben, chat)
    stream.append("One 🔔 <b>")
    page = visit(chat=f'chat-id="{chat}"', script=CARDS, context={"allow": NO_NETWORK})

    expect(page.locator("belfry-chat > div > output")).to_be_visible()
    expect(page.locator("[part~=text]")).to_have_text(["No card for this", stream.text])
    page.evaluate("fired = 0; addEventListener('belfry:message-action', () => fired++)")
    page.get_by_role("button", name="Take it").evaluate("(button) => [button.click(), button.click()]")
    expect(page.get_by_text("You chose: Take it")).to_be_visible()
    expect(page.locator("output")).to_have_text(["Offer: 9"])
    belfry.api.delete(f"/messages/{offer['id']}").raise_for_status()
    expect(page.locator("output")).to_have_count(0)
    assert page.evaluate("fired") == 1

    page.route_web_socket("**/ws", lambda socket: socket.close())
    for carrier in ("socket", "polls"):
        for number in range(10):
            stream.append(f" {carrier} {number}")
        expect(page.locator("[part~=streaming]")).to_have_text(stream.text)
        page.reload()
    plain = stream.text
    expect(page.locator("[part~=streaming]")).to_have_text(plain)
    stream.append(" **loud** and")
    expect(page.locator("[part~=streaming] strong")).to_have_text("loud")
    stream.append(" clear")
    expect(page.locator("[part~=streaming] p")).to_have_text([f"{plain} loud and clear"])
    page.get_by_role("button", name="Stop").click()
    expect(bubbles(page).last).to_have_text(f"{plain} loud and clearStopped")
    assert stream.append("!").status_code == 409


def test_a_removed_user_keeps_what_they_had_not_sent(visit, belfry, ada, ben):
    group = belfry.api.post("/chats", json={"members": [ben.id, ada.id], "title": "Ringers"}).json()["id"]
    page = visit(chat=f'chat-id="{group}"', context={"allow": [NO_NETWORK, "404"]})
    expect(box(page)).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("belfry-chat").get_by_text("Reconnecting")).to_be_visible()
    say(page, "A long answer")
    belfry.api.delete(f"/chats/{group}/members/{ada.id}").raise_for_status()
    page.context.set_offline(False)

    expect(page.get_by_text("Not sent. You are no longer in this chat.")).to_be_visible()
    page.reload()
    expect(bubbles(page)).to_have_text(["A long answer"])
    page.get_by_role("button", name="Discard").click()
    expect(bubbles(page)).to_have_count(0)
