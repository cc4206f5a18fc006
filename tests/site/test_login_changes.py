"""Changes to a login close its sockets before their answer reaches the browser."""

import copy
import re

import httpx
import pytest
from django.test import Client
from playwright.sync_api import expect

from accounts.services import upsert_user
from tests.harness import eventually
from tests.site.browsing import badge, open_live, tell
from tests.site.people import PASSWORD


def test_a_late_request_with_the_old_cookie_leaves_the_new_one_alone(as_ada, settings):
    late = Client()
    late.cookies = copy.deepcopy(as_ada.cookies)
    as_ada.post("/settings/devices/log-out-others/")

    answer = late.get("/who/")

    assert (answer.status_code, settings.SESSION_COOKIE_NAME in answer.cookies) == (302, False)
    assert as_ada.get("/who/").status_code == 200


def test_only_the_right_password_learns_of_a_suspension(visitor, ada):
    upsert_user(user_id=ada.id, fields={"is_active": False})
    right, wrong = ({"username": "ada", "password": password} for password in (PASSWORD, "guess"))

    assert "suspended" in visitor.post("/login/", right).text
    assert "suspended" not in visitor.post("/login/", wrong).text
    assert "suspended" in visitor.post("/admin/login/", right).text
    answer = visitor.post("/api/v1/auth/token", right, content_type="application/json")
    assert (answer.status_code, "suspended" in answer.text) == (401, True)
    assert visitor.get("/who/").status_code == 302


def test_a_name_is_no_password(visitor, settings):
    settings.BELFRY_SIGNUP = True
    answer = visitor.post("/signup/", {"username": "marigold_77", "password": "Marigold_77"})
    assert "too similar" in answer.text


@pytest.mark.browser
def test_every_tab_outlasts_a_change_of_the_login_until_the_account_is_deleted(site, new_page):
    ada = site.new_user("ada", password=PASSWORD)
    page = new_page(site, ada, allow=["status of 40[13]", "WebSocket"])
    other = open_live(page.context.new_page(), "/inbox/")
    new_password = "a walrus in the attic"

    def answer_late(route):
        if route.request.method != "POST":
            return route.continue_()
        # The browser gets the answer, and its cookie, only once its sockets have closed.
        headers = route.request.all_headers()
        answer = httpx.post(
            route.request.url, headers=headers, content=route.request.post_data_buffer, timeout=60
        )
        expect(other.locator("body")).to_have_attribute("data-connection", "unauthorized")
        cookies = "\n".join(answer.headers.get_list("set-cookie"))
        return route.fulfill(
            status=302, headers={"location": answer.headers["location"], "set-cookie": cookies}
        )

    def confirm(name):
        page.get_by_role("button", name=name).click()
        page.get_by_role("dialog").get_by_role("button", name=name).click()

    def both_are_live(unread):
        tell(site, ada, f"Number {unread}")
        for tab in (page, other):
            expect(badge(tab)).to_have_text(str(unread))

    page.route("**/settings/**", answer_late)
    open_live(page, "/settings/devices/")
    confirm("Log out everywhere else")
    expect(page.get_by_text("Your other devices are logged out")).to_be_visible()
    both_are_live(1)

    open_live(page, "/settings/password/").get_by_label("Current password").fill(PASSWORD)
    for box in page.get_by_label("New password").all():
        box.fill(new_password)
    box.press("Enter")
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    both_are_live(2)

    open_live(page, "/settings/data/").get_by_label("Your password").fill(new_password)
    for tab in (page, other):
        tab.evaluate("sessionStorage.setItem('belfry/ada/drafts/1', 'A secret')")
    confirm("Delete my account")
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
    expect(page).to_have_url(re.compile("/login/$"))
    for tab in (page, other):
        expect(tab.get_by_role("heading", name="Welcome back")).to_be_visible()
        eventually(lambda tab=tab: tab.evaluate("sessionStorage.getItem('belfry/ada/drafts/1')") is None)
