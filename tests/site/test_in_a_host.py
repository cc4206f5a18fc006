"""Belfry beside an adopter's own site: under a path, behind nginx, with templates of theirs."""

import re
from html import unescape
from types import SimpleNamespace
from urllib.parse import urldefrag, urljoin

import pytest
from playwright.sync_api import expect

from tests.faults.cluster import Proxy
from tests.harness import Site, commands, eventually
from tests.harness.fixtures.browser import log_in
from tests.harness.machine import scratch_folder
from tests.site.people import PASSWORD
from tests.transports import standins

pytestmark = pytest.mark.once

_ACTION = re.compile(r'(?:action|data-[a-z-]+)="([/?][^"]*)"')  # where a form or a script may post
_ADDRESS = re.compile(r'(?:href|src|action|formaction|data-[a-z-]+)="([/?][^"]*)"')
_ID = re.compile(r"[0-9a-f-]{32,}|\d+")


@pytest.fixture(scope="module")
def host():
    templates, mail = scratch_folder("templates"), standins.MailServer()
    (templates / "parts").mkdir()
    (templates / "parts" / "brand.html").write_text("<b>Ringers</b>")
    (templates / "transports").mkdir()
    (templates / "transports" / "email.txt").write_text(
        "From the Ringers\n{% include 'transports/email.html' %}"
    )
    env = {
        "BELFRY_URL_PREFIX": "/notify/",
        "BELFRY_TEMPLATE_DIR": templates,
        "BELFRY_PUBLIC_URL": "https://www.example.com",
        "BELFRY_COMMUNITY": "true",
        "BELFRY_EMAIL_DELAY": 0,
        "EMAIL_URL": f"smtp://{standins.HOST}:{mail.port}",
    }
    with Site(env=env) as site, Proxy(site, location="/notify/") as proxy:
        yield SimpleNamespace(site=site, origin=proxy.url, url=f"{proxy.url}/notify", mail=mail)
    mail.stop()


def test_no_page_leads_out_of_the_prefix(host):
    ada, ben = host.site.new_user(), host.site.new_user()
    chat = ada.api.post("/chats", json={"members": [ben.id], "title": "Two"}).json()["id"]
    ben.api.post(f"/chats/{chat}/messages", json={"content": f"Hello @{ada.username}"}).raise_for_status()
    eventually(lambda: ada.api.get("/notifications").json()["results"])
    browser = commands.http_client(host.origin)
    browser.cookies["belfry_session"] = log_in(host.site, ada)
    browser.get("/notify/settings/")
    post = {"text": f"Hello @{ben.username}", "csrfmiddlewaretoken": browser.cookies["belfry_csrftoken"]}
    assert browser.post("/notify/posts/", data=post).headers["Location"].startswith("/notify/")
    waiting, kinds = ["/notify/", "/notify/api/docs", "/notify/admin/login/"], set()
    actions = set()

    while waiting:
        answer = browser.get(path := waiting.pop())
        if "GET" not in answer.headers.get("Allow", "GET"):
            assert (answer.status_code, path in actions) == (405, True), path
            continue
        assert answer.status_code == (302 if "Location" in answer.headers else 200), path
        actions.update(urldefrag(urljoin(path, unescape(each))).url for each in _ACTION.findall(answer.text))
        found = [answer.headers["Location"]] if answer.is_redirect else []
        if answer.headers.get("Content-Type", "").startswith("text/html"):
            found += _ADDRESS.findall(answer.text)
        for each in (urldefrag(urljoin(path, unescape(each))).url for each in found):
            assert each.startswith("/notify/"), f"{path} leads to {each}"
            if (kind := _ID.sub("", each.partition("?")[0])) not in kinds:
                kinds.add(kind)
                waiting.append(each)

    assert {"/notify/chat//", "/notify/posts//", "/notify/settings/profile/"} <= kinds
    assert {cookie.path for cookie in browser.cookies.jar if "csrf" in cookie.name} == {"/notify/"}


def test_emails_use_the_adopters_template_and_link_under_the_prefix(host):
    ada, ben = host.site.new_user(), host.site.new_user(email="ben@example.com", password="tolling at nine")
    chat = ada.api.post("/chats", json={"members": [ben.id]}).json()["id"]
    file = ada.api.post(f"/chats/{chat}/attachments", files={"file": ("a.txt", b"A")}).json()
    ada.api.post(f"/chats/{chat}/messages", json={"content": "Lunch?"}).raise_for_status()

    [mail] = eventually(lambda: host.mail.received)

    links = re.findall(r"https://www\.example\.com(/[^\s\"<>]*)", mail.text + mail["List-Unsubscribe"])
    assert mail.text.startswith("From the Ringers")
    assert len(links) > 1
    assert [each for each in [*links, file["url"]] if not each.startswith("/notify/")] == []


@pytest.mark.browser
def test_an_older_login_lasts_and_the_hosts_cookies_are_left_alone(host, new_page):
    ada, ben = host.site.new_user("ada"), host.site.new_user("ben", password=PASSWORD)
    chat = ada.api.post("/chats", json={"members": [ben.id]}).json()["id"]
    page = new_page(host.site, ada, base_url=f"{host.url}/", permissions=["notifications"])
    theirs = {"csrftoken": "t" * 32, "messages": "theirs"}
    page.context.add_cookies(
        [{"name": name, "value": each, "url": host.origin} for name, each in theirs.items()]
    )

    page.goto(f"chat/{chat}/")
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"A"}
    )
    page.get_by_role("textbox", name="Message").fill("Lunch?")
    page.keyboard.press("Enter")
    eventually(lambda: ben.api.get(f"/chats/{chat}/messages").json()["results"])
    page.goto("settings/")
    expect(page.get_by_text("Ringers", exact=True)).to_be_visible()
    page.get_by_role("button", name="Save").first.click()
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    host.site.api.post("/notifications", json={"type": "system", "message": "Live", "recipients": [ada.id]})
    expect(page.locator("#toasts a", has_text="Live")).to_have_attribute(
        "href", re.compile("^/notify/inbox/")
    )

    new_page.allow("401.*/api/v1/")  # A call may cross with the logout.
    page.request.post("logout/", headers={"X-CSRFToken": _cookies(page)["belfry_csrftoken"]}, max_redirects=0)
    page.wait_for_url("**/notify/login/**")
    page.get_by_label("Username").fill(ben.username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()

    expect(page.locator("body")).to_have_attribute("data-user", ben.id)
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    assert _cookies(page).items() >= theirs.items()


def _cookies(page):
    return {each["name"]: each["value"] for each in page.context.cookies()}
