import pytest
from playwright.sync_api import expect

from accounts.models import User

pytestmark = pytest.mark.browser


@pytest.fixture
def page(site, new_page):
    person = site.new_user("admin", password="a long enough phrase")
    with site.orm():
        User.objects.filter(id=person.id).update(is_staff=True, is_superuser=True)
    page = new_page(site, person)
    page.goto(f"{site.url}/admin/")
    return page


def test_an_admin_broadcasts_watches_it_arrive_and_disconnects_the_user(site, page):
    ada = site.new_user("ada")
    socket = site.connect(ada, web=1)
    expect(page.locator("section", has_text="Connections by server").locator("rect").first).to_be_attached()

    page.get_by_role("link", name="Compose a broadcast").click()
    page.get_by_label("Message").fill("Back at noon")
    page.get_by_label("Users").fill(ada.username)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Send to 1").click()

    assert socket.expect("notification")["data"]["message"] == "Back at noon"
    expect(page.locator("#live strong")).to_have_text("Done", timeout=20_000)

    page.goto(f"{site.url}/admin/")
    page.get_by_label("Find a user").fill(ada.username)
    page.get_by_role("button", name="Find a user").click()
    page.get_by_role("link", name=ada.username).click()
    page.set_viewport_size({"width": 1100, "height": 700})
    page.get_by_role("button", name="Erase").click(trial=True)  # nothing lies over it
    page.get_by_role("button", name="Disconnect").click()

    assert socket.expect_close() == 4502
