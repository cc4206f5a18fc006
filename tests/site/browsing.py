"""Steps that the site's browser tests share."""

from playwright.sync_api import expect

from tests.harness import eventually


def open_live(page, path):
    page.goto(path)
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    return page


def send(site, person, **fields):
    """Returns the send's id once it is done."""
    answer = site.api.post("/notifications", json={"recipients": [person.id], **fields})
    assert answer.status_code == 202, answer.text
    send_id = answer.json()["id"]
    eventually(lambda: site.api.get(f"/sends/{send_id}").json()["status"] == "done")
    return send_id


def tell(site, person, message, **fields):
    return send(site, person, type="system", message=message, **fields)


def messages(page, within="#inbox"):
    return page.locator(f"{within} .inbox-link > span:last-child")


def row(page, message):
    return page.locator("#inbox .inbox-item", has_text=message)


def badge(page):
    return page.locator("#bell .badge")


def banner(page):
    return page.locator("#connection p:visible")
