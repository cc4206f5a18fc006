import asyncio

import pytest
from django.contrib.auth import get_user_model


@pytest.mark.parametrize("script", ["console.error('cracked')", "throw new Error('cracked')"])
def test_error_in_a_page_fails_unless_allowed(site, new_page, eventually, script):
    page = new_page(site)

    def provoke():
        page.set_content(f"<script>{script}</script>")
        eventually(lambda: page.evaluate("true") and new_page.errors)

    provoke()
    with pytest.raises(AssertionError, match="cracked"):
        new_page.check()

    new_page.allow("crack")
    provoke()


def test_page_is_logged_in_as_its_person(site, new_page):
    ada = site.new_user()
    with site.orm():
        get_user_model().objects.filter(pk=ada.id).update(is_staff=True)

    assert new_page(site, ada).request.get("/admin/", max_redirects=0).status == 200
    assert new_page(site).request.get("/admin/", max_redirects=0).status == 302


@pytest.mark.browser
def test_idle_browser_leaves_this_thread_free_for_another_event_loop(_chromium):  # noqa: PT019
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
