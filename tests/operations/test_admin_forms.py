"""Every form saves only what its user changed, however long its page has been open."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.test import RequestFactory

from accounts.auth import keys
from accounts.models import ApiKey, User
from core.admin_forms import OnlyChangesAdmin
from notifications import services
from notifications.models import Category, NotificationType, Tenant
from notifications.transports.models import Suppression, Webhook
from pusher_protocol.models import App
from pusher_protocol.services import apps
from realtime.models import Room, RoomKind
from realtime.services import kinds, rooms
from tests.operations.admin_pages import opened, save, url

EMAIL = {"subject": "Paid", "html": "<p>Paid</p>\n"}

# For each model: how to make a row, what happens to it while its page is open, and what is then typed.
CASES = {
    User: (
        lambda: User.objects.create_user("mira", email="old@example.com").pk,
        {"is_active": False, "email": "new@example.com", "timezone": "Asia/Tokyo"},
        {"display_name": "Mira"},
    ),
    Group: (lambda: Group.objects.create(name="Support").pk, {"name": "Helpdesk"}, {}),
    ApiKey: (lambda: keys.create_key(name="A", scopes=None)[0].pk, {"scopes": ["metrics"]}, {"name": "B"}),
    Webhook: (
        lambda: Webhook.objects.create(url="https://hooks.example/a", events=["user.online"]).pk,
        {"enabled": False, "url": "https://hooks.example/b", "events": None},
        {"description": "Orders"},
    ),
    NotificationType: (
        lambda: services.define_type(key="receipt", template="Paid", email=EMAIL)[0].pk,
        {"template": "Two\nlines", "channels": ["push"], "listed": False, "email": EMAIL | {"subject": "B"}},
        {"label": "Receipts"},
    ),
    Category: (
        lambda: services.define_category(key="billing")[0].pk,
        {"translations": {"de": "Geld"}},
        {"label": "Money"},
    ),
    Tenant: (
        lambda: services.define_tenant(tenant_id="acme")[0].pk,
        {"accent": "#c00", "channels": {"like": {"push": True}}},
        {"name": "Acme"},
    ),
    Room: (
        lambda: rooms.define_room(room="team:1", visibility="public") and "team:1",
        {"visibility": "members"},
        {"viewers": True},
    ),
    RoomKind: (
        lambda: (kinds.define_kind(kind="match", visibility="open"), "match:")[1],
        {"visibility": "members"},
        {"viewers": True},
    ),
    Suppression: (
        lambda: Suppression.objects.create(address="a@example.com", reason="manual").pk,
        {"reason": "bounced"},
        {},
    ),
    App: (
        lambda: apps.create_app(name="Shop").pk,
        {"client_events": True, "origins": ["https://shop.example"]},
        {"name": "Store"},
    ),
}


def test_every_editable_model_has_a_case(staff):
    request = RequestFactory().get("/")
    request.user = staff().user

    editable = {
        model
        for model, model_admin in admin.site._registry.items()
        if model_admin.has_change_permission(request) and model._meta.app_label != "axes"
    }

    assert editable == CASES.keys()
    assert all(isinstance(admin.site._registry[model], OnlyChangesAdmin) for model in editable)


@pytest.mark.parametrize("model", CASES, ids=lambda model: model.__name__)
def test_a_page_that_was_opened_earlier_undoes_nothing(staff, model):
    make, meanwhile, typed = CASES[model]
    browser, row = staff(), model.objects.filter(pk=(pk := make()))
    form = opened(browser, model, pk)
    row.update(**meanwhile)
    expected = row.values().get() | typed

    page = browser.post(url(model, "change", pk), form | typed, follow=True)

    assert "was changed successfully" in page.text
    derived = {"folded_name", "revision", "access_version", "family_version"}
    assert {name for name, value in row.values().get().items() if value != expected[name]} <= derived


def test_a_refused_form_still_knows_what_its_page_first_showed(staff, owner):
    browser = staff()
    form = opened(browser, User, owner.id)
    User.objects.filter(id=owner.id).update(is_active=False)

    refused = browser.post(url(User, "change", owner.id), form | {"phone": "none"})

    assert list(refused.context["adminform"].form.errors) == ["phone"]
    assert 'name="initial-is_active" value="True"' in refused.text
    assert not refused.context["adminform"].form.fields["is_active"].disabled
    assert "initial-password" not in refused.text


def test_a_permission_that_was_taken_away_meanwhile_stays_away(staff, owner):
    browser, permission = staff(), Permission.objects.get(codename="view_user")
    save(browser, User, owner.id, user_permissions=[permission.pk])
    assert list(owner.user_permissions.all()) == [permission]
    form = opened(browser, User, owner.id)
    owner.user_permissions.clear()

    browser.post(url(User, "change", owner.id), form | {"display_name": "Olive"})

    assert (User.objects.get(id=owner.id).display_name, owner.user_permissions.count()) == ("Olive", 0)
