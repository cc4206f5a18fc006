"""The messenger when the network, the socket or the server fails."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.harness import eventually
from tests.harness.fixtures.browser import log_in
from tests.messenger.talk import NO_NETWORK, go_offline, message, say, start_chat, stored, texts, visit, write

pytestmark = pytest.mark.browser


def test_offline_messages_are_sent_once_and_missed_changes_arrive(open_chat, ada, ben, chat):
    edited, deleted = say(ben, chat, "At six"), say(ben, chat, "Oops")
    adas = open_chat(ada, chat, allow=NO_NETWORK)
    other_tab = visit(adas.context.new_page(), f"/chat/{chat}/")
    go_offline(adas)

    write(adas, "From the tunnel")
    write(adas, "Still in it")
    expect(adas.get_by_text("Will be sent when you are connected.").first).to_be_visible()
    expect(other_tab.locator("#outgoing .text")).to_have_text(["From the tunnel", "Still in it"])
    ben.api.patch(f"/messages/{edited['id']}", json={"content": "At seven"})
    ben.api.delete(f"/messages/{deleted['id']}")
    say(ben, chat, "Hello?")
    adas.context.set_offline(False)

    for page in (adas, other_tab):
        expect(texts(page)).to_have_text(
            ["At seven", "This message was deleted", "Hello?", "From the tunnel", "Still in it"]
        )
        expect(page.locator("#outgoing .message")).to_have_count(0)
    assert stored(ben, chat) == ["At seven", "", "Hello?", "From the tunnel", "Still in it"]


def test_a_message_written_offline_outlives_its_tab(open_chat, ada, ben, chat):
    page = open_chat(ada, chat, allow=NO_NETWORK)
    context = page.context
    go_offline(page)
    write(page, "Before the battery died")
    expect(page.locator("#outgoing .message")).to_have_attribute("data-state", "waiting")
    page.close()

    context.set_offline(False)
    visit(context.new_page(), "/chat/")

    eventually(lambda: stored(ben, chat) == ["Before the battery died"])


def test_polling_carries_a_chat_and_a_lost_answer_repeats_nothing(site, new_page, ada, ben, chat):
    page = new_page(site, ada, allow=NO_NETWORK)
    page.route_web_socket("**/ws", lambda socket: socket.close())
    visit(page, f"/chat/{chat}/", "polling")
    page.route(f"**/api/v1/chats/{chat}/messages", lambda route: (route.fetch(), route.abort()), times=1)

    write(page, "Can you hear me?")
    expect(message(page, "Can you hear me?")).to_be_visible()
    answer = say(ben, chat, "Loud and clear")
    ben.api.post(f"/chats/{chat}/read", json={"message_id": answer["id"]})

    expect(texts(page)).to_have_text(["Can you hear me?", "Loud and clear"])
    expect(message(page, "Can you hear me?")).to_have_attribute("data-state", "read")
    assert stored(ben, chat) == ["Can you hear me?", "Loud and clear"]


@pytest.mark.embedded
@pytest.mark.production
def test_a_chat_goes_on_after_the_server_is_killed(start_site, new_page):
    site = start_site()
    ada, ben = site.new_user("ada"), site.new_user("ben")
    chat = start_chat(ada, ben)
    adas, bens = (visit(new_page(site, each, allow=NO_NETWORK), f"/chat/{chat}/") for each in (ada, ben))
    write(adas, "Before")
    expect(message(bens, "Before")).to_be_visible()

    site.webs[0].kill()
    write(adas, "During")
    expect(adas.locator("#outgoing .message", has_text="During")).to_have_attribute("data-state", "waiting")
    site.webs[0].start()
    expect(message(bens, "During")).to_be_visible()
    write(bens, "After")

    for page in (adas, bens):
        expect(page.locator("#messages .text")).to_have_text(["Before", "During", "After"])
        expect(page.locator("#outgoing .message")).to_have_count(0)


def test_a_refused_message_stays_with_its_reason_until_retried_or_discarded(open_chat, ada, ben, chat):
    page = open_chat(ada, chat)
    ben.api.put(f"/blocks/{ada.id}").raise_for_status()
    write(page, "Sorry")
    write(page, "Never mind")
    failed = page.locator("[data-state=failed]")
    expect(failed.locator(".why")).to_have_text(["Not sent. You cannot message this person."] * 2)

    ben.api.delete(f"/blocks/{ada.id}").raise_for_status()
    visit(page, page.url)
    failed.last.get_by_role("button", name="Discard").click()
    failed.get_by_role("button", name="Retry").click()

    expect(message(page, "Sorry")).to_be_visible()
    expect(texts(page)).to_have_count(1)
    assert stored(ben, chat) == ["Sorry"]


def test_a_waiting_message_is_never_sent_as_the_next_person_to_log_in(site, open_chat, ada, ben, chat):
    page = open_chat(ada, chat, allow=[NO_NETWORK, "40[13]"])
    go_offline(page)
    write(page, "Ada's words")
    page.context.add_cookies(
        [{"name": settings.SESSION_COOKIE_NAME, "value": log_in(site, ben), "url": site.url}]
    )
    page.context.set_offline(False)

    expect(page.locator("body")).to_have_attribute("data-user", ben.id)
    write(page, "Ben's words")

    eventually(lambda: stored(ben, chat) == ["Ben's words"])
    expect(texts(page)).to_have_text(["Ben's words"])


def test_a_refusal_is_in_the_readers_language_and_logging_out_forgets_it(site, open_chat, ada, ben, chat):
    site.api.put(f"/users/{ada.id}", json={"locale": "de"})
    page = open_chat(ada, chat, allow="401.*/api/v1/")  # A call may cross with the logout.
    ben.api.put(f"/blocks/{ada.id}").raise_for_status()
    page.locator("#message-text").fill("Verzeihung")
    page.keyboard.press("Enter")
    page.keyboard.type("Ein Entwurf")
    expect(page.locator("[data-state=failed] .why")).to_contain_text("dieser Person")
    assert page.evaluate("[localStorage.length, sessionStorage.length]") == [1, 1]

    # Without the answer's Clear-Site-Data, which a browser ignores on plain HTTP.
    token = page.locator("#act input").input_value()
    page.request.post("/logout/", form={"csrfmiddlewaretoken": token}, max_redirects=0)
    page.wait_for_url("**/login/**")

    assert page.evaluate("[localStorage.length, sessionStorage.length]") == [0, 0]
