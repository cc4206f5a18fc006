"""<belfry-inbox> and <belfry-preferences>, as a user works through them."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.embed.test_push_and_prefix import PUSH_SERVICE, subscription
from tests.harness import Site, eventually
from tests.harness.machine import unique
from tests.site.axe import assert_accessible
from tests.site.browsing import send, tell

pytestmark = pytest.mark.browser

NETWORK_ERRORS = ["net::ERR_", "WebSocket connection"]
RECORD_EVENTS = """
    window.fired = [];
    for (const name of ["action", "open"]) {
      addEventListener(`belfry:${name}`, ({ detail }) => fired.push(detail.action?.id ?? detail.message));
    }"""
BROKEN_WORDS = """(root) => {
    const broken = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const word of walker.currentNode.data.matchAll(/E-Mail|\\p{L}+/gu)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word[0]);
      }
    }
    return broken;
}"""
DISMISS_THEN_ALLOW = """() => {
    const answers = ["default", "granted"];
    Notification.requestPermission = async () => answers.shift();
}"""
ACTIONS = [{"id": "yes", "label": "Approve"}, {"id": "no", "label": "Refuse"}]


@pytest.fixture(scope="module")
def belfry(host):
    env = {
        "BELFRY_CORS_ORIGINS": host.url,
        "BELFRY_ENTITY_LINK": "/{entity_type}/{entity_id}",
        "BELFRY_OUTBOUND": "false",
        "BELFRY_WEB_PUSH_HOSTS": "127.0.0.1",
        "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": "127.0.0.1",
    }
    with Site(env=env) as site:
        category = {"label": "Billing", "translations": {"de": "Abrechnung"}}
        site.api.put("/categories/billing", json=category).raise_for_status()
        invoice = {"template": "An invoice", "label": "Zahlungserinnerungen", "category": "billing"}
        site.api.put("/types/invoice", json=invoice | {"channels": ["in_app", "email"]}).raise_for_status()
        yield site


@pytest.fixture
def ada(belfry):
    return belfry.new_user("ada")


@pytest.fixture
def visit(belfry, host, ada, new_page):
    def visit(attributes="", *, context=None, **options):
        host.show(belfry, ada, attributes=f'token-url="/token" {attributes}', script=RECORD_EVENTS, **options)
        return open_live(new_page(host, **(context or {})))

    return visit


def open_live(page):
    page.goto("/")
    eventually(lambda: page.evaluate("document.querySelector('belfry-inbox').client?.state") == "connected")
    return page


def bell(page):
    return page.locator("[part=bell]")


def rows(page):
    return page.get_by_role("listitem")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, row, option):
    button(rows(page).filter(has_text=row), "Options").click()
    button(page.locator("[part=menu]"), option).click()


def like_three_times(belfry, ada, **fields):
    post = {"type": "post", "id": unique("post")}
    for name in ("Ben", "Cleo", "Dev"):
        actor = belfry.new_user(name.lower(), display_name=name)
        send(belfry, ada, type="like", actor=actor.id, entity=post, **fields)
    return post


def test_a_group_is_one_row_that_is_archived_snoozed_and_read_as_a_whole(belfry, host, ada, visit):
    tell(belfry, ada, "Welcome")
    post = like_three_times(belfry, ada)
    page = visit()
    bell(page).click()
    expect(rows(page)).to_have_text([re.compile("Dev, Cleo and 1 other"), re.compile("Welcome")])
    button(page, "Show all 3").click()
    expect(rows(page)).to_have_text([re.compile(f"^{name} liked") for name in ("Dev", "Cleo", "Ben")])
    button(page, "Back").click()

    choose(page, "Cleo and", "Archive")
    expect(bell(page)).to_have_text("1")
    button(page, "Undo").click()
    expect(bell(page)).to_have_text("4")
    choose(page, "Cleo and", "Snooze for an hour")
    choose(page, "Welcome", "Archive")
    expect(rows(page)).to_have_count(0)
    snoozed = ada.api.get("/notifications?snoozed=true").json()["results"]
    left = [datetime.fromisoformat(row["until"]) - datetime.now(UTC) for row in snoozed]
    assert [timedelta(minutes=55) < span <= timedelta(hours=1) for span in left] == [True] * 3

    button(page, "Archived").click()
    expect(rows(page)).to_have_text([re.compile("Welcome")])
    button(page, "Snoozed").click()
    expect(rows(page)).to_have_text([re.compile("Cleo and.*Until")])
    choose(page, "Cleo and", "Move to inbox")
    expect(page.get_by_text("Nothing snoozed")).to_be_visible()
    button(page, "All").click()
    button(rows(page), "Mark read").click()
    expect(bell(page)).to_have_accessible_name("Notifications")
    expect(button(rows(page), "Mark read")).to_be_hidden()
    choose(page, "Cleo and", "Mark unread")
    expect(bell(page)).to_have_text("1")

    page.get_by_role("link", name="Cleo and").click()
    expect(page).to_have_url(f"{host.url}/post/{post['id']}")


def test_undo_leaves_what_was_archived_of_a_group_before(belfry, ada, visit):
    like_three_times(belfry, ada)
    oldest = ada.api.get("/notifications").json()["results"][2]["id"]
    ada.api.post("/notifications/archive", json={"ids": [oldest]}).raise_for_status()
    page = visit()
    bell(page).click()

    choose(page, "Cleo", "Archive")
    expect(rows(page)).to_have_count(0)
    button(page, "Undo").click()

    expect(button(page, "Show all 2")).to_be_visible()
    assert [row["id"] for row in ada.api.get("/notifications?archived=true").json()["results"]] == [oldest]


def test_a_categorys_tab_lists_and_reads_only_its_own(belfry, ada, visit):
    tell(belfry, ada, "Welcome")
    for number in range(2):
        send(belfry, ada, type="invoice", entity={"type": "invoice", "id": str(number)})
    page = visit()
    bell(page).click()

    button(page, "Billing").click()
    expect(rows(page)).to_have_text([re.compile("An invoice")] * 2)
    button(page, "Mark all read").click()

    expect(button(page, "Mark all read")).to_be_hidden()
    button(page, "Unread").click()
    expect(rows(page)).to_have_text([re.compile("Welcome")])
    page.locator("belfry-inbox").evaluate("(inbox) => inbox.setAttribute('categories', '')")
    expect(page.locator("[part=tab]")).to_have_text(["All", "Unread", "Snoozed", "Archived"])


def test_an_action_is_taken_once_and_a_failed_one_is_sent_again(belfry, ada, visit, new_page):
    new_page.allow(*NETWORK_ERRORS)
    for message in ("A train ticket", "A hotel", "A taxi"):
        tell(belfry, ada, message, actions=ACTIONS)
    page = visit()
    bell(page).click()

    button(rows(page).nth(0), "Approve").dblclick()
    expect(rows(page).nth(0)).to_contain_text("✓ Approve")
    button(rows(page).nth(1), "Approve").evaluate("(button) => [button.click(), button.click()]")
    expect(rows(page).nth(1)).to_contain_text("✓ Approve")
    page.route("**/actions/*", lambda route: route.abort())
    button(page, "Refuse").click()
    expect(page.get_by_text("That did not work")).to_be_visible()
    page.unroute_all()
    button(page, "Try again").click()

    expect(rows(page).nth(2)).to_contain_text("✓ Refuse")
    expect(page.get_by_text("That did not work")).to_be_hidden()
    assert page.evaluate("fired") == ["yes", "yes", "no"]


def test_toasts_are_shown_only_if_asked_for_and_go_with_their_notification(belfry, ada, visit):
    plain, page = visit(), visit("toasts")
    toasts = page.locator("[part=toast]")
    page.clock.install()
    page.clock.pause_at(datetime.now(UTC) + timedelta(seconds=1))
    like_three_times(belfry, ada)
    tell(belfry, ada, "Taken back", entity={"type": "order", "id": ada.id})
    tell(belfry, ada, "Open me")
    expect(toasts).to_have_text([re.compile(text) for text in ("Dev liked", "Taken back", "Open me")])
    expect(bell(plain)).to_have_text("5")
    expect(plain.locator("[part=toast]")).to_have_count(0)

    belfry.api.post("/notifications/retract", json={"entity": {"type": "order", "id": ada.id}})
    expect(toasts).to_have_count(2)
    button(page, "Open me").click()
    expect(bell(page)).to_have_text("3")
    assert page.evaluate("fired") == ["Open me"]
    page.mouse.move(0, 0)
    page.clock.run_for(6000)
    expect(toasts).to_have_count(0)


def test_settings_use_the_devices_zone_outlast_being_offline_and_follow_another_tab(ada, visit, new_page):
    new_page.allow(*NETWORK_ERRORS)
    page = visit(context={"timezone_id": "America/Los_Angeles"})
    other = open_live(page.context.new_page())
    for tab in (page, other):
        bell(tab).click()
        button(tab, "Settings").click()
        expect(button(tab, "Use this device's time zone, America/Los_Angeles")).to_be_visible()

    page.get_by_label("Quiet hours from").fill("22:00")
    expect(other.get_by_label("Quiet hours from")).to_have_value("22:00")
    expect(other.get_by_label("Time zone")).to_have_value("America/Los_Angeles")

    page.context.set_offline(True)
    page.get_by_label("Send emails").select_option("weekly")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    expect(page.get_by_label("Send emails")).to_have_value("weekly")
    page.keyboard.press("Escape")
    page.context.set_offline(False)
    expect(other.get_by_label("Send emails")).to_have_value("weekly")

    ada.api.patch("/preferences", json={"timezone": "UTC"}).raise_for_status()
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.get_by_label("Time zone")).to_have_value("UTC")
    other.get_by_label("Quiet hours until").fill("07:00")
    eventually(lambda: ada.api.get("/preferences").json()["quiet_hours_end"] == "07:00")
    assert ada.api.get("/preferences").json()["timezone"] == "UTC"


def test_choosing_push_asks_for_permission_and_says_when_none_can_arrive(belfry, ada, visit):
    like_three_times(belfry, ada)  # This puts likes on the form.
    off = {key: {"push": False} for key in ("like", "system", "message")}
    ada.api.patch("/preferences", json={"channels": off}).raise_for_status()
    page = visit(more={"preferences": ""}, context={"permissions": ["notifications"]})
    form = page.locator("belfry-preferences")
    form.get_by_role("checkbox", name="Likes: Push").check()
    expect(form.get_by_role("status")).to_contain_text("none of your devices is set up")

    page.evaluate(PUSH_SERVICE, subscription())
    page.evaluate(DISMISS_THEN_ALLOW)
    form.evaluate("(form) => form.setAttribute('push-worker', '/belfry-worker.js')")
    expect(button(form, "Turn on")).to_be_visible()
    form.get_by_role("checkbox", name="Announcements: Push").check()
    expect(form.get_by_role("status")).to_have_text("Push is not on in this browser.")
    form.get_by_role("checkbox", name="Chat messages: Push").check()

    expect(form.get_by_role("status")).to_have_text("Saved.")
    expect(button(form, "Turn on")).to_be_hidden()
    assert len(ada.api.get("/devices").json()["results"]) == 1


@pytest.mark.parametrize(("scheme", "accent"), [("dark", "#001a4d"), ("light", "#fe0")])
def test_any_accent_is_readable_and_german_words_stay_whole_on_a_phone(belfry, ada, visit, scheme, accent):
    tenant = unique("tenant")
    belfry.api.put(f"/tenants/{tenant}", json={"accent": accent}).raise_for_status()
    ada.api.patch("/me", json={"locale": "de"}).raise_for_status()
    like_three_times(belfry, ada, tenant=tenant)
    tell(belfry, ada, "Eine Fahrkarte nach Hamburg", title="Reisekosten", actions=ACTIONS, tenant=tenant)
    # axe reads another origin's stylesheet through a <style> of its own.
    phone = {"color_scheme": scheme, "viewport": {"width": 360, "height": 640}, "bypass_csp": True}
    page = visit(f'tenant="{tenant}" toasts', context=phone | {"timezone_id": "Europe/Berlin"})
    panel = page.get_by_role("dialog")

    def check(part):
        box = part.bounding_box()
        assert min(box["x"], box["y"], 360 - box["x"] - box["width"], 640 - box["y"] - box["height"]) >= 0
        assert part.evaluate(BROKEN_WORDS) == []
        assert_accessible(page)

    tell(belfry, ada, "Deine Bestellung ist unterwegs", tenant=tenant)
    page.locator("[part=toast]").hover()
    check(page.locator("[part=toast]"))
    bell(page).click()
    expect(button(page, "Abrechnung")).to_be_visible()
    expect(rows(page)).to_have_count(3)
    check(panel)
    button(rows(page).last, "Optionen").click()
    check(page.locator("[part=menu]"))
    page.keyboard.press("Escape")
    expect(button(rows(page).last, "Optionen")).to_be_focused()
    page.locator("belfry-inbox").evaluate("(inbox) => inbox.removeAttribute('tenant')")
    button(page, "Einstellungen").click()
    page.locator("summary").click()
    assert panel.locator("[part=frame]").evaluate(BROKEN_WORDS) == []
    assert panel.locator("[part=types]").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    check(panel)
    page.get_by_label("Ruhezeit bis").scroll_into_view_if_needed()
    check(panel)
