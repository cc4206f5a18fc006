"""Steps that the messenger's browser tests share."""

import io
from base64 import b64decode

from PIL import Image
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
NO_NETWORK = r"net::ERR_|WebSocket connection to"
PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def start_chat(creator, *others, **fields):
    answer = creator.api.post("/chats", json={"members": [each.id for each in others], **fields})
    return answer.raise_for_status().json()["id"]


def say(person, chat, content, **fields):
    answer = person.api.post(f"/chats/{chat}/messages", json={"content": content, **fields})
    return answer.raise_for_status().json()


def send_picture(person, chat, name, size):
    content = io.BytesIO()
    Image.linear_gradient("L").resize(size).save(content, "PNG")
    upload = person.api.post(f"/chats/{chat}/attachments", files={"file": (name, content.getvalue())})
    return say(person, chat, "", attachments=[upload.raise_for_status().json()["id"]])


def as_bot(site, bot, chat, content="", **fields):
    """A key writes for a member."""
    return say(site, chat, content, sender=bot.id, **fields)


class Stream:
    def __init__(self, site, bot, chat):
        self.site, self.text = site, ""
        self.id = as_bot(site, bot, chat, streaming=True)["id"]

    def append(self, text, **fields):
        body = {"offset": len(self.text), "text": text, **fields}
        self.text += text
        return self.site.api.post(f"/messages/{self.id}/append", json=body)


def stored(person, chat):
    return [each["content"] for each in reversed(person.api.get(f"/chats/{chat}/messages").json()["results"])]


def visit(page, path, state="connected"):
    page.goto(path)
    expect(page.locator("body")).to_have_attribute("data-connection", state)
    return page


def go_offline(page):
    page.context.set_offline(True)
    expect(page.locator("body")).to_have_attribute("data-connection", "reconnecting")


def box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def write(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def texts(page):
    return page.locator(".message .text")


def message(page, text):
    return page.locator("#messages .message").filter(has=page.locator(".text", has_text=text))


def choose(page, text, action):
    message(page, text).get_by_role("button", name="Message actions").click()
    page.locator(":popover-open").get_by_text(action, exact=True).click()


def confirm(page):
    page.locator("#confirm [value=yes]").click()


def set_hidden(page, hidden):
    """Headless Chromium never hides a tab by itself."""
    page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
