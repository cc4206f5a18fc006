"""What holds for every model's admin."""

import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import ApiKey, User
from chat.models import Message
from community.models import Post
from community.services import posts
from core.admin import LargeTableAdmin
from notifications.implied_rows import all_deliveries
from notifications.models import Delivery
from notifications.transports.models import Webhook
from tests.operations.admin_pages import act, found, url

OURS = [
    model
    for model in apps.get_models()
    if not model._meta.app_config.name.startswith(("django.", "axes")) and not model._meta.proxy
]
ADDED_BY_STAFF = {
    "transports.Suppression",
    "accounts.ApiKey",
    "accounts.User",
    "notifications.Category",
    "notifications.NotificationType",
    "notifications.Send",
    "notifications.Tenant",
    "pusher_protocol.App",
    "realtime.Membership",
    "realtime.Room",
    "transports.Webhook",
}


def test_every_model_has_a_searchable_admin_for_large_tables():
    admins = {model: admin.site._registry.get(model) for model in OURS}

    assert len(admins) > 30
    lacking = [
        m for m, each in admins.items() if not (isinstance(each, LargeTableAdmin) and each.search_fields)
    ]
    assert lacking == []


def test_every_page_opens_with_no_full_count_and_no_dropdown_of_users(staff, world, outsider):
    browser = staff()
    for model in OURS:
        row = model.objects.first()
        pages = [url(model), *([url(model, "change", row.pk)] if row else [])]
        with CaptureQueriesContext(connection) as queries:
            responses = [browser.get(page) for page in pages]
        assert [response.status_code for response in responses] == [200] * len(pages), model
        responses.append(browser.get(url(model, "add")))
        assert responses[-1].status_code == (200 if model._meta.label in ADDED_BY_STAFF else 403), model
        assert not any(f'<option value="{outsider.id}"' in response.text for response in responses), model
        full_count = re.compile(r'SELECT COUNT\(\*\) AS "__count" FROM "\w+"')
        assert not [query for query in queries if full_count.fullmatch(query["sql"])], model


@pytest.mark.parametrize("term", ["owner", "9" * 30, "%_\\'\"<b>", "0199c8a0-0000-7000-8000-000000000000"])
def test_any_search_term_is_answered(staff, world, term):
    browser = staff()

    assert [model for model in OURS if browser.get(url(model), {"q": term}).status_code != 200] == []


def test_staff_without_permissions_see_no_list(staff, world):
    browser = staff("view_periodictask")

    assert [model._meta.model_name for model in OURS if browser.get(url(model)).status_code != 403] == [
        "periodictask"
    ]


def test_rows_are_found_by_a_users_id_username_or_email(staff, world):
    User.objects.filter(id="owner").update(username="olive")
    expected = list(all_deliveries().filter(user="owner").order_by("-id").values_list("id", flat=True))

    assert expected
    for term in ("owner", "olive", "OWNER@example.com"):
        assert found(staff(), Delivery, term) == expected
    assert found(staff(), Delivery, "member") == []


def test_counting_and_text_search_stop_at_their_limits_and_exact_search_does_not(staff, settings):
    settings.BELFRY_ADMIN_LIST_ROWS, settings.BELFRY_ADMIN_SEARCH_ROWS = 250, 100
    User.objects.bulk_create(
        User(id=f"{n}", username=f"a{n:04}", display_name=f"Name {n}.") for n in range(1001)
    )
    browser = staff()

    page = browser.get(url(User))

    assert page.context["cl"].result_count == 250
    assert "Counting stops here" in page.text
    assert found(browser, User, "name 99.") == ["99"]
    assert found(browser, User, "name 900.") == []
    assert found(browser, User, "a0900") == ["900"]
    assert "Select at most 1000" in act(browser, User, "deactivate", "1", select_across="1", index="0")
    assert not User.objects.filter(is_active=False).exists()


def test_a_list_is_filtered_only_by_the_filters_that_it_offers(staff, world):
    browser = staff()

    assert browser.get(url(Message), {"content__contains": "spare key"}).status_code == 400
    assert browser.get(url(Webhook), {"secret__startswith": "whsec_a"}).status_code == 400
    for model in (User, ApiKey, Delivery, LogEntry):
        changes = browser.get(url(model)).context["cl"]
        links = [choice["query_string"] for each in changes.filter_specs for choice in each.choices(changes)]
        assert {browser.get(url(model) + link).status_code for link in links} == {200}


def test_the_log_of_an_action_keeps_nobodys_words(staff, owner):
    post = posts.create_post(author=owner, text="Words to forget")

    act(staff(), Post, "remove", post.pk, confirmed="yes")

    assert list(LogEntry.objects.values_list("object_repr", "change_message")) == [
        (f"post {post.pk}", "Removed")
    ]


def test_as_many_rows_as_may_be_selected_can_be_confirmed(staff):
    assert act(staff(), ApiKey, "revoke", *(uuid4() for _ in range(1000)), confirmed="yes").count(
        "Revoked: 0"
    )
