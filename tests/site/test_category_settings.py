"""The settings page, with categories and with many types."""

import pytest
from playwright.sync_api import expect

from notifications import selectors, services
from notifications.models import NotificationType
from tests.harness.machine import unique
from tests.site.axe import assert_accessible
from tests.site.test_settings import as_shown


@pytest.fixture
def billing(db):
    for key in ("invoice", "refund", "dunning"):
        services.define_type(key=key, template=key, category="billing", channels=["in_app", "email"])


def test_a_categorys_box_replaces_the_choices_for_its_types(as_ada, ada, billing):
    services.update_preferences(user=ada, changes={"channels": {"invoice": {"email": True, "push": True}}})
    fields = as_shown(as_ada)
    del fields["email@billing"]

    assert as_ada.post("/settings/", fields).status_code == 302

    saved = selectors.preference_of(ada)
    assert (saved.categories, saved.channels) == ({"billing": {"email": False}}, {"invoice": {"push": True}})


def test_a_category_is_chosen_for_one_tenant(as_ada, ada, billing):
    path = "/settings/?tenant=acme"
    as_ada.post(path, as_shown(as_ada, path) | {"push@billing": "on"})

    assert selectors.describe_preferences(ada, tenant="acme")["channels"]["refund"]["push"]
    assert not selectors.describe_preferences(ada)["channels"]["refund"]["push"]


def test_unlisted_types_are_left_out_and_left_alone(as_ada, ada, settings):
    settings.BELFRY_COMMUNITY = False
    services.define_type(key="secret", template="x", label="Hush", listed=False, category="hidden")
    services.update_preferences(user=ada, changes={"muted_types": ["secret"]})

    page = as_ada.get("/settings/").text
    as_ada.post("/settings/", as_shown(as_ada) | {"muted:system": "on"})

    assert [words in page for words in ("Announcements", "Hush", "Hidden", "Likes")] == [True, *[False] * 3]
    assert selectors.preference_of(ada).muted_types == ["secret", "system"]


@pytest.mark.once
def test_it_is_saved_with_a_thousand_types(as_ada, ada, client_for):
    keys = [f"{'t' * 60}{number:04}" for number in range(1000)]
    NotificationType.objects.bulk_create(
        NotificationType(key=key, template="x", channels=["in_app", "push", "email"]) for key in keys
    )
    fields = as_shown(as_ada) | {f"muted:{key}": "on" for key in keys}
    del fields[f"email:{keys[-1]}"]

    assert as_ada.post("/settings/", fields).status_code == 302

    saved = selectors.preference_of(ada)
    assert (saved.channels, saved.muted_types) == ({keys[-1]: {"email": False}}, keys)
    api = client_for(ada)
    assert api.patch("/api/v1/preferences", api.get("/api/v1/preferences").json()).status_code == 200


def test_a_mute_shows_its_exceptions(as_ada, ada):
    services.mute(user=ada, room="project:1", except_types=["mention", "reply"])
    assert "Except: Mentions, Replies" in as_ada.get("/settings/quiet/").text


@pytest.mark.browser
def test_a_category_is_switched_off_but_for_one_type(site, new_page, request):
    ada, category = site.new_user("ada"), unique("money")
    invoice, refund = keys = unique("invoice"), unique("refund")
    for key in keys:
        site.api.put(f"/types/{key}", json={"template": "x", "category": category, "channels": ["email"]})
        request.addfinalizer(lambda key=key: site.api.delete(f"/types/{key}"))
    page = new_page(site, ada, viewport={"width": 360, "height": 740})
    page.goto("/settings/")
    whole, one = (page.locator(f'[name="{name}"]') for name in (f"email@{category}", f"email:{invoice}"))

    expect(one).to_be_hidden()
    whole.uncheck()
    page.locator("summary", has_text=category.replace("_", " ")).click()
    expect(one).not_to_be_checked()
    one.check()
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()

    expect(whole).to_have_js_property("indeterminate", True)
    saved = ada.api.get("/preferences").json()
    assert saved["categories"][category]["email"] is False
    assert [saved["channels"][key]["email"] for key in (invoice, refund)] == [True, False]
