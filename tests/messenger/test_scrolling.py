"""Keeping the reader's place in a long chat."""

import pytest
from playwright.sync_api import expect

from chat.models import Chat
from chat.services.messages import send_message
from tests.messenger.talk import NO_NETWORK, go_offline, message, say, texts, visit, write

pytestmark = pytest.mark.browser


def fill(site, ben, chat, count):
    with site.orm():
        found = Chat.objects.get(id=chat)
        sender = found.members.get(user=ben.id).user
        return [
            send_message(sender=sender, chat=found, content=f"Line {n}.").shown["id"] for n in range(count)
        ]


@pytest.fixture
def lines(site, ben, chat):
    return fill(site, ben, chat, 130)


def top_of(locator):
    return locator.bounding_box()["y"]


def test_a_chat_opens_at_its_first_unread_and_reads_only_what_is_in_view(open_chat, ada, chat, lines):
    ada.api.post(f"/chats/{chat}/read", json={"message_id": lines[39]})
    page = open_chat(ada, chat)

    expect(message(page, "Line 40.").get_by_text("New messages")).to_be_in_viewport()
    expect(page.locator(".chat-row .badge")).not_to_have_text("90")
    assert 65 < ada.api.get(f"/chats/{chat}").json()["unread_count"] < 90

    page.get_by_role("link", name="Jump to the latest messages").click()
    expect(message(page, "Line 129.")).to_be_in_viewport()
    expect(page.locator("#jump")).to_be_hidden()
    expect(page.locator(".chat-row .badge")).to_have_count(0)


def test_history_and_news_keep_the_place_and_only_the_bottom_follows(open_chat, ada, ben, chat, lines):
    ada.api.post(f"/chats/{chat}/read", json={"message_id": lines[-1]})
    page = open_chat(ada, chat)
    say(ben, chat, "Followed")
    expect(message(page, "Followed")).to_be_in_viewport()

    # Measured in the same step as the scroll, before any history can have arrived.
    watched = message(page, "Line 82.")
    top = watched.evaluate("(it) => (it.closest('#thread').scrollTop = -1e6, it.getBoundingClientRect().y)")
    expect(texts(page)).to_have_count(101)
    assert top_of(watched) == pytest.approx(top, abs=1)

    say(ben, chat, "Not followed")
    expect(page.locator("#jump .badge")).to_be_visible()
    expect(message(page, "Not followed")).not_to_be_in_viewport()
    assert top_of(watched) == pytest.approx(top, abs=1)

    write(page, "Mine")
    expect(message(page, "Mine")).to_be_in_viewport()


def test_a_search_result_and_a_quote_lead_to_their_message(site, new_page, ada, ben, chat, lines):
    say(ben, chat, "About the belfry", reply_to=lines[3])
    page = visit(new_page(site, ada), "/chat/")
    page.get_by_label("Search chats and messages").fill("BELFRY")
    page.keyboard.press("Enter")
    page.locator(".hits mark", has_text="belfry").click()
    expect(message(page, "belfry")).to_be_in_viewport()

    message(page, "belfry").locator(".quote").click()
    expect(message(page, "Line 3.")).to_be_in_viewport()

    write(page, "From the past")
    expect(message(page, "From the past")).to_be_in_viewport()
    expect(page.locator("#outgoing .message")).to_have_count(0)


@pytest.mark.parametrize("count", [30, 70])
def test_a_long_absence_is_caught_up_from_its_start(site, open_chat, ada, ben, chat, count):
    say(ada, chat, "Back soon")
    page = open_chat(ada, chat, allow=NO_NETWORK)
    go_offline(page)
    fill(site, ben, chat, count)
    page.context.set_offline(False)

    expect(message(page, "Line 0.")).to_be_in_viewport()
    expect(page.locator("#jump .badge")).to_be_visible()
    page.locator("#thread").evaluate("(it) => (it.scrollTop = 0)")
    expect(texts(page)).to_have_text(["Back soon", *(f"Line {n}." for n in range(count))])
