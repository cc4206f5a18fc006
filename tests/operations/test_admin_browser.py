import pytest
from playwright.sync_api import expect

from accounts.models import ApiKey, User
from notifications.models import Send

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


def test_a_double_click_and_a_reload_make_one_key(site, page):
    page.goto("/admin/accounts/apikey/add/")
    page.get_by_label("Name").fill("clicked twice")
    page.get_by_role("button", name="Save", exact=True).dblclick()
    expect(page.locator(".secret")).to_be_visible()

    page.reload()

    expect(page.locator(".messagelist")).to_contain_text("That key was made already")
    with site.orm():
        assert ApiKey.objects.filter(name="clicked twice").count() == 1


def test_a_broadcast_names_its_zone_its_moment_and_its_link(site, page):
    ada = site.new_user("ada")
    page.goto("/settings/profile/")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    page.get_by_role("button", name="Save").click()
    page.goto("/admin/notifications/send/add/")
    expect(page.locator("#id_send_at_helptext")).to_contain_text("in Asia/Tokyo")

    def preview(**fields):
        for label, value in fields.items():
            page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Preview").click()

    preview(Message="Doors open", Users=ada.username, Link="news", Send="2020-01-01T09:00")
    expect(page.locator(".errorlist")).to_contain_text(["Start it with https://", "That time has passed"])
    preview(Link="www.example.com/news", Send="2099-01-01T09:00")
    expect(page.locator(".panels")).to_contain_text("Thursday, 1 January 2099, 09:00 Asia/Tokyo")
    page.get_by_role("button", name="Schedule for 1").dblclick()

    expect(page.locator("#live")).to_contain_text("Scheduled for Thursday, 1 January 2099, 09:00 Asia/Tokyo")
    with site.orm():
        send = Send.objects.get(content__message="Doors open")
        assert (send.send_at.hour, send.content.entity_url) == (0, "https://www.example.com/news")


def test_a_type_is_written_beside_its_preview_and_followed_to_its_reader(site, page):
    ada = site.new_user("ada", email="ada@example.com")
    key = f"order.{ada.id[-8:]}".lower()
    page.locator("#content-main").get_by_role("link", name="Notification types").click()
    expect(page.locator(".built-in")).to_contain_text("Mentions")
    page.get_by_role("link", name="Add notification type").click()
    page.locator("#id_key").fill(key)

    page.locator("#id_template").fill("Shipped {nonsense}")
    expect(page.locator(".field-template .errorlist")).to_contain_text("Braces may hold only")
    page.locator("#id_template").fill("Shipped {title}")
    page.locator("#id_email_subject").fill("On its way")
    page.locator("#id_email_html").fill("<h1>Thanks</h1>\n<p>&lt;u&gt;plain&lt;/u&gt;</p>")

    expect(page.locator("#shown")).to_contain_text("Shipped An example")
    expect(page.frame_locator("#shown iframe").locator("h1", has_text="Thanks")).to_be_visible()
    expect(page.locator("#shown pre")).to_contain_text("<u>plain</u>")
    expect(page.locator(".errorlist")).to_have_count(0)
    assert site.api.get(f"/types/{key}").status_code == 404

    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.locator("#shown")).to_contain_text("Shipped An example")
    stored = site.api.get(f"/types/{key}").json()
    meanwhile = {"template": "Sent {title}", "email": stored["email"] | {"html": "<p>New</p>\n"}}
    site.api.put(f"/types/{key}", json=meanwhile).raise_for_status()
    page.locator("#id_label").fill("Orders")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    saved = site.api.get(f"/types/{key}").json()
    assert (saved["label"], saved["template"], saved["email"]["html"]) == (
        "Orders",
        "Sent {title}",
        "<p>New</p>\n",
    )

    site.api.post("/notifications", json={"type": key, "recipients": [ada.id], "except": [ada.id]})
    page.goto("/admin/")
    page.locator("#live").get_by_role("link", name=key).click()
    page.get_by_label("A user or an address").fill(ada.username)
    page.get_by_role("button", name="they get it?").click()
    expect(page.locator("[data-step=decided]")).to_contain_text("leaves them out")


def test_a_users_page_that_was_left_open_undoes_no_suspension(site, page):
    ada = site.new_user("ada", email="old@example.com")
    page.goto(f"/admin/accounts/user/?q={ada.username}")
    page.get_by_role("link", name=ada.username).click()
    site.api.put(f"/users/{ada.id}", json={"is_active": False, "email": "new@example.com"}).raise_for_status()

    page.get_by_label("Display name").fill("Ada L.")
    page.get_by_role("button", name="Save", exact=True).click()

    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    saved = site.api.get(f"/users/{ada.id}").json()
    assert (saved["display_name"], saved["is_active"], saved["email"]) == ("Ada L.", False, "new@example.com")
