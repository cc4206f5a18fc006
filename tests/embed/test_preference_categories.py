"""<belfry-preferences> with categories."""

import pytest
from playwright.sync_api import expect

from tests.harness import eventually
from tests.harness.machine import unique
from tests.site.axe import assert_accessible

pytestmark = pytest.mark.browser


def test_a_category_is_one_row_that_opens_to_its_listed_types(belfry, host, new_page, request):
    ada, category = belfry.new_user("ada"), unique("money")
    keys = {label: unique("type") for label in ("Invoices", "Refunds", "Ledger")}
    for label, key in keys.items():
        body = {"template": "x", "label": label, "category": category, "channels": ["email"]}
        belfry.api.put(f"/types/{key}", json=body | {"listed": label != "Ledger"}).raise_for_status()
        request.addfinalizer(lambda key=key: belfry.api.delete(f"/types/{key}"))
    belfry.api.put(f"/categories/{category}", json={"label": "Billing"})
    request.addfinalizer(lambda: belfry.api.delete(f"/categories/{category}"))
    ada.api.patch("/preferences", json={"channels": {keys["Refunds"]: {"email": True}}})
    host.show(belfry, ada, more={"preferences": ""})
    page = new_page(host, bypass_csp=True, viewport={"width": 360, "height": 740})
    page.goto("/")
    whole, one = (page.get_by_role("checkbox", name=f"{name}: Email") for name in ("Billing", "Invoices"))

    def emailed():
        channels = ada.api.get("/preferences").json()["channels"]
        return [label for label, key in keys.items() if channels[key]["email"]]

    whole.uncheck()
    expect(one).to_be_hidden()
    eventually(lambda: emailed() == [])

    page.get_by_text("Billing").click()
    one.check()
    eventually(lambda: emailed() == ["Invoices"])
    expect(whole).to_have_js_property("indeterminate", True)
    expect(page.get_by_text("Ledger")).to_have_count(0)
    assert_accessible(page)
