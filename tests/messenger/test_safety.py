from playwright.sync_api import expect

from tests.messenger.talk import Stream, box, choose, message, say, start_chat, visit
from tests.site.axe import assert_accessible
from tests.site.browsing import send


def test_a_request_is_read_accepted_reported_and_its_sender_folded_away(site, ada, ben, new_page):
    page = visit(new_page(site, ada), "/settings/privacy/")
    page.get_by_label("Chats from strangers").select_option("request")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your changes are saved.")).to_be_visible()
    visit(page, "/chat/")
    chat = start_chat(ben, ada, site.new_user("cy"), title="Bargains")
    say(ben, chat, "Buy my bells")

    page.get_by_role("link", name="Chat requests 1").click()
    expect(page.locator("#sidebar .chat-row")).to_have_count(0)
    page.locator("#requests .chat-row").click()
    expect(message(page, "Buy my bells")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Accept").click()
    expect(box(page)).to_be_visible()
    expect(page.locator("#sidebar .chat-row")).to_have_count(1)

    choose(page, "Buy my bells", "Report")
    page.get_by_label("Also block this person").check()
    assert_accessible(page)
    page.get_by_role("button", name="Send the report").click()
    expect(page.get_by_text("The moderators have your report.")).to_be_visible()
    expect(page.get_by_text("Buy my bells")).to_be_hidden()
    expect(page.locator(".folded .text")).to_have_css("display", "none")
    page.locator(".folded summary").click()
    expect(page.get_by_text("Buy my bells")).to_be_visible()
    assert "Buy my bells" in site.api.get("/reports?state=open").text


def test_text_leaves_the_screen_with_its_reason(site, ada, ben, chat, open_chat):
    insult = say(ben, chat, "An insult")
    say(ben, chat, "As I said", reply_to=insult["id"])
    mine = say(ada, chat, "A regret")
    page = open_chat(ada, chat, allow="401.*/api/v1/")  # A call may cross with the logout.
    other_tab = visit(page.context.new_page(), f"/chat/{chat}/")

    choose(page, "A regret", "Edit")
    expect(box(page)).to_have_value("A regret")
    ada.api.delete(f"/messages/{mine['id']}")
    expect(box(page)).to_have_value("")
    ada.api.post(f"/messages/{insult['id']}/hide")
    expect(page.get_by_text("An insult")).to_have_count(0)

    post = {"type": "post", "id": chat}
    send(site, ada, type="like", actor=ben.id, entity=post)
    page.locator(".toast").hover()  # which keeps it from going by itself
    site.api.post("/notifications/retract", json={"entity": post})
    expect(page.locator(".toast")).to_have_count(0)

    page.get_by_label("Your account").click()
    page.get_by_role("button", name="Log out").click()
    expect(other_tab.get_by_role("button", name="Log in")).to_be_visible()
    expect(other_tab.get_by_text("As I said")).to_have_count(0)
    for tab in (page, other_tab):  # Chromium can hang when it closes a tab that is still loading
        expect(tab.get_by_role("button", name="Log in")).to_be_visible()
        tab.wait_for_load_state("networkidle")


def test_a_blocked_persons_words_are_neither_announced_nor_quoted(site, ada, ben, open_chat):
    group = start_chat(ben, ada, site.new_user("cleo"))
    ada.api.put(f"/blocks/{ben.id}").raise_for_status()
    stream = Stream(site, ben, group)
    page = open_chat(ada, group)
    stream.append("Venom", done=True).raise_for_status()
    expect(page.locator(".folded")).to_have_attribute("data-stream", "done")

    expect(page.locator("#announcer")).to_be_empty()
    choose(page, "Venom", "Reply")
    expect(page.locator("#subject .quoted")).to_have_text("A message from someone you block")
