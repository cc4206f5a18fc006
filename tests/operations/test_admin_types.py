from django.core import mail

from accounts.services import upsert_user
from notifications import catalog
from notifications.models import Category, NotificationType, Tenant, TypeRevision
from tests.operations.admin_pages import url

FORM = {
    "key": "receipt",
    "template": "Paid",
    "priority": 2,
    "channels": ["email"],
    "email_subject": "Order {{ data.id }}",
}


def test_staff_write_preview_and_test_a_types_email(staff, settings):
    settings.BELFRY_EMAIL_CONFIGURED = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    browser = staff()
    upsert_user(user_id=browser.user.id, fields={"email": "staff@example.com"})
    assert (
        "On line 2" in browser.post(url(NotificationType, "add"), FORM | {"email_html": "Hi\n{% if %}"}).text
    )
    browser.post(url(NotificationType, "add"), FORM | {"email_html": "<b>{{ user.email }}</b>"})
    preview = url(NotificationType, "preview", "receipt")
    assert preview in browser.get(url(NotificationType, "change", "receipt")).text

    page = browser.post(preview, {"send": '{"data": {"id": 7}}', "email": "yes"})

    assert "&lt;b&gt;staff@example.com&lt;/b&gt;" in page.text
    assert [(each.to, each.subject) for each in mail.outbox] == [(["staff@example.com"], "Order 7")]
    assert staff("view_notificationtype").post(preview, {"email": "yes"}).status_code == 403


def test_staff_name_a_category_and_read_a_types_history(staff):
    browser, form = staff(), FORM | {"email_subject": ""}
    browser.post(url(NotificationType, "add"), form)
    changes = {"template": "<b>Settled</b>", "category": "billing", "digest": "false"}
    browser.post(url(NotificationType, "change", "receipt"), form | changes)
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
    for _ in range(2):
        browser.post(url(NotificationType, "change", "receipt"), form)
        assert catalog.all_types()["receipt"].channels == {"in_app"}
