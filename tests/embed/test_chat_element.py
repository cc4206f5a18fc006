"""<belfry-chat> and <belfry-preferences>, on another origin and under a strict content policy."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness import eventually
from tests.site.axe import assert_accessible

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 640}}


@pytest.fixture
def ada(belfry):
    return belfry.new_user("ada")


@pytest.fixture
def ben(belfry):
    return belfry.new_user("ben")


@pytest.fixture
def chat(belfry, ada, ben):
    return belfry.api.post("/chats", json={"members": [ada.id, ben.id], "managed": True}).json()["id"]


@pytest.fixture
def visit(belfry, host, ada, chat, new_page):
    def visit(*, lang="en", **context):
        elements = {"chat": f'chat-id="{chat}"', "preferences": 'types="like comment"'}
        host.show(belfry, ada, lang=lang, more=elements)
        page = new_page(host, **context)
        page.sockets = []
        page.on("websocket", lambda socket: page.sockets.append(socket))
        page.goto("/")
        return page

    return visit


def write(person, chat, content, **more):
    answer = person.api.post(f"/chats/{chat}/messages", json={"content": content, **more})
    return answer.raise_for_status().json()


def history(person, chat):
    return [each["content"] for each in person.api.get(f"/chats/{chat}/messages").json()["results"]][::-1]


def box(page):
    return page.get_by_role("textbox", name="Write a message")


def say(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def bubbles(page):
    return page.locator("[part~=bubble]")


def test_a_chat_has_history_typing_receipts_and_files_on_the_pages_one_socket(visit, belfry, ada, ben, chat):
    lines = [write(ben, chat, f"Line {number}") for number in range(55)]
    ada.api.post(f"/chats/{chat}/read", json={"message_id": lines[-1]["id"]})
    page = visit()
    expect(bubbles(page).last).to_be_in_viewport()
    page.get_by_role("button", name="Show older").press("Enter")
    expect(bubbles(page)).to_have_count(55)
    expect(bubbles(page).first).not_to_be_in_viewport()
    page.get_by_role("button", name="Go to the latest").press("Enter")

    socket = belfry.connect(ben)
    socket.send("typing", {"chat_id": chat, "active": True})
    expect(page.get_by_text("Ben is typing")).to_be_visible()
    news = write(ben, chat, "Any **questions**?")
    expect(page.locator("belfry-chat .unseen[aria-live]")).to_have_text("Ben: Any questions?")
    assert socket.expect("chat:read")["data"]["positions"][ada.id] >= lines[-1]["seq"]
    eventually(lambda: ada.api.get(f"/chats/{chat}").json()["read_seq"] == news["seq"])

    picture = io.BytesIO()
    Image.new("RGB", (30, 20)).save(picture, "PNG")
    page.locator("[type=file]").set_input_files(
        [
            {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"my notes"},
            {"name": "bell.png", "mimeType": "image/png", "buffer": picture.getvalue()},
        ]
    )
    say(page, "Just one")
    socket.expect("typing")
    expect(page.locator("[part=receipt]")).to_have_text("Sent")
    [mine] = ben.api.get(f"/chats/{chat}/messages?limit=1").json()["results"]
    socket.send("ack", {"room": f"chat:{chat}", "seq": socket.expect("message", id=mine["id"])["seq"]})
    expect(page.locator("[part=receipt]")).to_have_text("Delivered")
    ben.api.post(f"/chats/{chat}/read", json={"message_id": mine["id"]})
    expect(page.locator("[part=receipt]")).to_have_text("Read")
    expect(page.get_by_role("img", name="bell.png")).to_have_js_property("naturalWidth", 30)
    with page.expect_download() as download:
        page.get_by_role("button", name="notes.txt").press("Enter")
    assert download.value.path().read_bytes() == b"my notes"

    write(ben, chat, "About that", reply_to=lines[-1]["id"])
    ben.api.patch(f"/messages/{news['id']}", json={"content": "Any answers?"})
    ben.api.put(f"/messages/{mine['id']}/reactions/👍")
    ben.api.delete(f"/messages/{lines[-1]['id']}")
    belfry.api.post(f"/chats/{chat}/notices", json={"content": "Your order has shipped"})
    expect(page.locator("[part=notice]").last).to_have_text("Your order has shipped")
    assert len(page.sockets) == 1
    eventually(lambda: ada.api.get(f"/chats/{chat}").json()["unread_count"] == 0)
    live = page.locator("[part~=message]").all_text_contents()[-10:]
    page.reload()
    expect(page.locator("[part=notice]").last).to_be_visible()
    assert page.locator("[part~=message]").all_text_contents()[-10:] == live


def test_a_chat_shows_breaks_refusals_blocks_and_its_end(visit, belfry, ada, ben, chat, new_page):
    new_page.allow("ERR_FAILED", "404.*/read")  # a read may cross with the removal
    page = visit()
    expect(page.get_by_text("No messages yet")).to_be_visible()
    page.route("**/attachments", lambda route: route.abort())
    page.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    say(page, "First")
    say(page, "Second")
    eventually(lambda: history(ben, chat) == ["Second"])  # Text does not wait for an upload.
    expect(page.get_by_text("Waiting for a connection")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Waiting for a connection")).to_be_visible()
    page.unroute_all()
    expect(page.get_by_role("listitem").filter(has_text="First").locator("[part=receipt]")).to_have_text(
        "Sent"
    )
    assert history(ben, chat) == ["Second", "First"]

    ben.api.put(f"/blocks/{ada.id}").raise_for_status()
    say(page, "Third")
    expect(page.get_by_text("Not sent. You cannot write to this person.")).to_be_visible()
    ben.api.delete(f"/blocks/{ada.id}")
    page.get_by_role("button", name="Retry").press("Enter")
    eventually(lambda: history(ben, chat) == ["Second", "First", "Third"])

    eve = belfry.new_user("eve")
    ada.api.put(f"/blocks/{eve.id}").raise_for_status()
    belfry.api.post(f"/chats/{chat}/members", json={"add": [eve.id]}).raise_for_status()
    expect(page.get_by_text("Added: Eve")).to_be_visible()
    rude = write(eve, chat, "Something rude")
    expect(page.get_by_text("From someone you have blocked")).to_be_visible()
    expect(page.get_by_text("Something rude")).to_be_hidden()
    ada.api.post(f"/messages/{rude['id']}/hide")
    expect(page.get_by_text("Something rude")).to_have_count(0)
    write(ben, chat, "Now, now", reply_to=rude["id"])
    expect(page.locator("[part=quote]")).to_have_text("Eve This message was deleted.")

    belfry.api.patch(f"/chats/{chat}", json={"frozen": True}).raise_for_status()
    expect(page.get_by_text("closed for new messages")).to_be_visible()
    expect(box(page)).to_be_hidden()
    belfry.api.delete(f"/chats/{chat}/members/{ada.id}").raise_for_status()
    expect(page.get_by_text("This chat is not available")).to_be_visible()
    expect(bubbles(page)).to_have_count(0)


def test_preferences_are_saved_as_chosen_and_a_new_user_replaces_the_old_everywhere(
    visit, belfry, host, ada, chat, new_page
):
    new_page.allow("500", "404")
    write(ada, chat, "For Ben alone")
    ada.api.patch("/preferences", json={"muted_types": ["like"]})
    page = visit()
    likes = page.get_by_role("checkbox", name=re.compile("^Likes"))
    expect(likes.first).not_to_be_checked()

    page.get_by_role("checkbox", name="Likes: Email").press("Space")
    page.get_by_label("Send emails").select_option("daily")
    page.get_by_label("Quiet hours from").fill("22:00")

    eventually(lambda: ada.api.get("/preferences").json()["quiet_hours_start"] == "22:00")
    saved = ada.api.get("/preferences").json()
    assert (saved["muted_types"], saved["email_frequency"]) == ([], "daily")
    assert saved["channels"]["like"] == {"in_app": False, "push": False, "email": True}

    cors = {"Access-Control-Allow-Origin": host.url}
    page.route("**/preferences", lambda route: route.fulfill(status=500, headers=cors))
    likes.first.click()
    expect(page.get_by_text("That was not saved")).to_be_visible()
    expect(likes.first).not_to_be_checked()
    page.unroute_all()

    form = page.locator("belfry-preferences")
    form.evaluate("(form) => form.setAttribute('tenant', 'acme')")
    page.get_by_role("checkbox", name="Likes: Email").click()
    eventually(lambda: not ada.api.get("/preferences?tenant=acme").json()["channels"]["like"]["email"])
    assert ada.api.get("/preferences").json()["channels"]["like"]["email"]
    form.evaluate("(form) => form.removeAttribute('tenant')")
    expect(page.get_by_label("Send emails")).to_have_value("daily")

    box(page).fill("Ada's draft")
    host.person = belfry.new_user("grace")
    page.locator("belfry-inbox").evaluate("(inbox) => inbox.setAttribute('token-url', '/token')")
    expect(page.get_by_text("This chat is not available")).to_be_visible()
    expect(page.get_by_text("For Ben alone")).to_have_count(0)
    expect(page.locator("textarea")).to_have_value("")
    expect(page.get_by_label("Send emails")).to_have_value("immediate")
    eventually(lambda: page.evaluate("1") and [each.is_closed() for each in page.sockets] == [True, False])


def test_they_are_themed_translated_accessible_and_fit_a_phone(visit, ada, ben, chat):
    markup = "<img src=x onerror=alert(1)>"
    for text in (markup, "W" * 300, "مرحبا بالعالم 🎉", f"```\n{'x' * 200}\n```"):
        write(ben, chat, text)
    write(ada, chat, "See https://example.com")
    # axe reads another origin's stylesheet through a <style> of its own.
    page = visit(lang="de-AT", bypass_csp=True, **PHONE)

    expect(page.get_by_label("Nachricht schreiben")).to_be_visible()
    expect(page.get_by_label("Zeitzone")).to_be_visible()
    expect(bubbles(page).first).to_have_text(markup)
    for part in ("thread", "types"):
        assert page.locator(f"[part={part}]").evaluate("(part) => part.scrollWidth <= part.clientWidth")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)
    page.add_style_tag(content="body { --belfry-accent: rgb(1, 2, 3) } belfry-chat::part(send) { order: 7 }")
    expect(bubbles(page).last).to_have_css("background-color", "rgb(1, 2, 3)")
    expect(page.get_by_role("button", name="Senden")).to_have_css("order", "7")
