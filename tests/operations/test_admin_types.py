from dataclasses import replace

import pytest
from django.core import mail

from accounts.services import upsert_user
from notifications import catalog, services
from notifications.models import Category, NotificationType, Tenant, TypeRevision
from tests.operations.admin_pages import opened, save, url

FORM = {
    "key": "receipt",
    "template": "Paid",
    "priority": 2,
    "channels": ["email"],
    "email_subject": "Order {{ data.id }}",
}
PREVIEW = "/admin/notifications/notificationtype/-/preview/"


def previewed(browser, key, **changes):
    return browser.post(f"{PREVIEW}?key={key}", opened(browser, NotificationType, key) | changes).json()


def test_staff_write_preview_and_test_a_types_email(staff, settings):
    settings.BELFRY_EMAIL_CONFIGURED = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    browser = staff()
    upsert_user(user_id=browser.user.id, fields={"email": "staff@example.com"})
    assert (
        "On line 2" in browser.post(url(NotificationType, "add"), FORM | {"email_html": "Hi\n{% if %}"}).text
    )
    browser.post(url(NotificationType, "add"), FORM | {"email_html": "<b>{{ user.email }}</b>"})
    draft = {"email_html": "<b>{{ user.email }}</b> &lt;img&gt;", "example-send": '{"data": {"id": 7}}'}

    answer = previewed(browser, "receipt", **draft, test="email")

    assert "&lt;b&gt;staff@example.com&lt;/b&gt;" in answer["html"]
    assert "<img" not in answer["html"]
    assert [(sent.to, sent.subject) for sent in mail.outbox] == [(["staff@example.com"], "Order 7")]
    assert "Save the type first" in previewed(browser, "receipt", **draft, test="inbox")["message"]
    assert "on its way" in previewed(browser, "receipt", test="inbox")["message"]
    assert NotificationType.objects.get().email["html"] == "<b>{{ user.email }}</b>"
    assert TypeRevision.objects.count() == 1
    viewer = staff("view_notificationtype")
    assert "Paid" in previewed(viewer, "receipt", template="Not theirs to try")["html"]
    assert viewer.post(f"{PREVIEW}?key=receipt", {"test": "email"}).status_code == 403
    assert viewer.post(PREVIEW, FORM).status_code == 403


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("template", "{x.y}"),
        ("email_html", "{% if %}"),
        ("email_from", "no address"),
        ("translations", '{"de": "{x}"}'),
        ("throttle", '{"limit": 0, "window": 5}'),
        ("batch_key", "{data.project}"),
        ("example-send", '{"entity": 5}'),
        ("example-locale", "not a language"),
    ],
)
def test_an_error_is_shown_at_its_field(staff, field, value):
    services.define_type(key="receipt", template="Paid", email={"subject": "Paid", "html": "Paid"})

    answer = previewed(staff(), "receipt", **{field: value})

    assert (list(answer["errors"]), answer["html"]) == ([field], "")


@pytest.mark.parametrize("key", catalog.BUILT_IN)
def test_a_built_in_type_is_listed_and_changes_only_in_its_label(staff, key):
    browser, before = staff(), catalog.all_types()[key]
    assert url(NotificationType, "change", key) in browser.get(url(NotificationType)).text

    save(browser, NotificationType, key, label="Ours")

    assert replace(catalog.all_types()[key], revision=0) == replace(before, label="Ours")
    browser.post(url(NotificationType, "delete", key), {"post": "yes"})
    assert catalog.all_types()[key] == before


def test_adding_a_built_in_type_changes_only_what_was_filled_in(staff):
    browser, before = staff(), catalog.all_types()["mention"]

    browser.post(
        url(NotificationType, "add"), opened(browser, NotificationType) | {"key": "mention", "label": "Ours"}
    )

    assert replace(catalog.all_types()["mention"], revision=0) == replace(before, label="Ours")


def test_staff_name_a_category_and_read_a_types_history(staff):
    browser, form = staff(), FORM | {"email_subject": ""}
    browser.post(url(NotificationType, "add"), form)
    changes = {"template": "<b>Settled</b>", "category": "billing", "digest": "false"}
    save(browser, NotificationType, "receipt", **changes)
    assert "Use up to 64" in browser.post(url(Category, "add"), {"key": "Billing"}).text
    browser.post(url(Category, "add"), {"key": "billing", "label": "Money"})

    assert "receipt" in browser.get(url(Category, "change", "billing")).text
    history = f"{url(TypeRevision)}?q=receipt"
    assert history in browser.get(url(NotificationType, "change", "receipt")).text
    assert "category, digest, template" in browser.get(history).text
    latest = browser.get(url(TypeRevision, "change", TypeRevision.objects.get(number=2).pk)).text
    assert "<td>&quot;Paid&quot;</td><td>&quot;&lt;b&gt;Settled&lt;/b&gt;&quot;</td>" in latest


def test_staff_describe_a_tenant(staff):
    browser = staff()
    assert "Use a colour" in browser.post(url(Tenant, "add"), {"id": "a", "accent": "red"}).text
    browser.post(url(Tenant, "add"), {"id": "a", "accent": "#c00", "channels": '{"like": {"push": true}}'})
    assert list(Tenant.objects.values_list("accent", "channels")) == [("#c00", {"like": {"push": True}})]


def test_writing_an_email_adds_its_channel_until_staff_choose_the_channels(staff):
    browser, form = staff(), FORM | {"channels": ["in_app"], "email_html": "Paid"}
    browser.post(url(NotificationType, "add"), form)
    assert catalog.all_types()["receipt"].channels == {"in_app", "email"}
    for changes in ({"channels": ["in_app"]}, {"email_html": "Paid in full"}):
        save(browser, NotificationType, "receipt", **changes)
        assert catalog.all_types()["receipt"].channels == {"in_app"}
