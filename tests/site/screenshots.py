"""The README's pictures. Run it with scripts/screenshots."""

import json
import os
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.harness import Site, require_program
from tests.harness.commands import OPEN_SITE
from tests.harness.waiting import TIMEOUT
from tests.site.browsing import messages, open_live

IMAGES = Path(__file__).parents[2] / "docs" / "images"
WINDOW = {"width": 1120, "height": 700}


def take_pictures(page, password):
    page.goto("/login/")
    page.get_by_label("Username or email").fill("mira")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/inbox/")

    open_live(page, "/").locator("#bell > summary").click()
    expect(messages(page, "#bell").first).to_be_visible()
    page.screenshot(path=IMAGES / "community.png")

    page.emulate_media(color_scheme="dark")
    open_live(page, "/chat/").get_by_role("link", name="Repair café crew").click()
    expect(page.get_by_text("I can open at half past nine")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-connection", "connected")
    page.screenshot(path=IMAGES / "chat.png")


def main():
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    expect.set_options(timeout=TIMEOUT * 1000)
    with Site(env=OPEN_SITE) as site, sync_playwright() as playwright:
        site.manage("demo")
        password = json.loads((site.data_dir / "demo.json").read_text())["mira"]
        browser = playwright.chromium.launch(executable_path=require_program("chromium"))
        page = browser.new_page(
            base_url=site.url, viewport=WINDOW, device_scale_factor=1.5, reduced_motion="reduce"
        )
        take_pictures(page, password)
    print(f"Wrote community.png and chat.png in {IMAGES}")


if __name__ == "__main__":
    main()
