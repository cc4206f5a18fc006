"""The admin's arrangement, its first steps, and the pages that help with an integration."""

import json
import re
import shlex

import pytest
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from accounts.personal_data.privacy import erase_user
from chat.models import Message
from chat.services.messages import delete_message
from notifications import tasks
from notifications.models import Notification
from notifications.transports.models import Webhook, WebhookCall
from operations.sections import SECTIONS
from reports import services as reports
from reports.models import Report
from tests.operations.admin_pages import act, found, url

pytestmark = pytest.mark.once


def test_every_model_has_exactly_one_place():
    placed = sorted(label for section in SECTIONS for label in section.names)

    assert placed == sorted(model._meta.label for model in admin.site._registry)


def test_the_first_page_lists_jobs_and_every_table_is_reachable(staff):
    browser = staff()

    first, internals = browser.get("/admin/"), browser.get("/admin/section/internals/")

    assert [section["name"] for section in first.context["app_list"]] == [
        section.name for section in SECTIONS
    ]
    assert "Epochs" not in first.text
    assert [
        model for model in admin.site._registry if f'"{url(model)}"' not in first.text + internals.text
    ] == []


def test_staff_see_only_the_sections_that_they_may_use(staff):
    browser = staff("view_report")

    assert [section["name"] for section in browser.get("/admin/").context["app_list"]] == ["Moderation"]
    assert browser.get("/admin/section/internals/").status_code == 404
    assert "first notification" not in browser.get("/admin/").text


def test_the_first_steps_work_as_written_and_then_go(staff, key_client):
    browser = staff()
    steps = browser.get("/admin/").context["steps"]
    assert (steps["has_key"], steps["has_sent"]) == (True, False)
    _, address, *_, body = shlex.split(steps["command"])

    assert key_client.post(address, json.loads(body)).status_code in {201, 202}
    tasks.drain()

    assert browser.get("/admin/").context["steps"]["has_sent"]
    Notification.objects.update(seen_at=timezone.now())
    assert "first notification" not in browser.get("/admin/").text


def test_a_webhook_calls_payload_is_shown_to_those_who_may_read_its_text(staff, request):
    Webhook.objects.create(url="https://hooks.example/", events=["message.sent", "notification.created"])
    world = request.getfixturevalue("world")
    pages = {call.event: url(WebhookCall, "change", call.pk) for call in WebhookCall.objects.all()}
    support, reader = (
        staff("view_webhookcall"),
        staff("view_webhookcall", "view_message", "view_notification"),
    )

    for event, text in {
        "message.sent": world.private_text,
        "notification.created": str(world.notification_id),
    }.items():
        LogEntry.objects.all().delete()
        assert "payload" not in support.get(pages[event]).context
        assert not LogEntry.objects.exists()
        payload = reader.get(pages[event]).context["payload"]
        assert (json.loads(payload)["type"], text in payload, LogEntry.objects.count()) == (event, True, 1)

    delete_message(actor=None, message=Message.objects.get(id=world.message_id))
    assert "has been removed" in reader.get(pages["message.sent"]).text


def test_a_payload_does_not_show_staff_a_report_about_themselves(staff, member):
    Webhook.objects.create(url="https://hooks.example/", events=["report.created"])
    reported, colleague = staff(), staff()
    reports.create_report(reporter=member, entity={"type": "user", "id": reported.user.id}, reason="spam")
    page = url(WebhookCall, "change", WebhookCall.objects.get().pk)

    assert [browser.get(page).status_code for browser in (reported, colleague)] == [403, 200]
    assert "field-user_id" not in staff("view_webhookcall").get(page).text
    assert [found(reported, WebhookCall, term) for term in (member.id, member.username)] == [[], []]
    assert len(found(reported, WebhookCall, "report.created")) == 1


@pytest.mark.parametrize(
    ("entity", "is_erased", "offered"),
    [
        ("user", False, {"dismiss", "suspend"}),
        ("listing", False, {"dismiss"}),
        ("message", False, {"dismiss", "remove", "suspend", "remove_and_suspend"}),
        ("message", True, {"dismiss", "remove"}),
    ],
)
def test_a_report_is_not_closed_by_an_action_that_would_do_nothing(
    staff, world, owner, member, entity, is_erased, offered
):
    about = {"type": entity, "id": world.message_id if entity == "message" else owner.id}
    report, browser = reports.create_report(reporter=member, entity=about, reason="spam"), staff()
    if is_erased:
        erase_user(user=owner)

    page = browser.get(url(Report, "change", report.pk)).text

    assert set(re.findall(r'name="action" value="(\w+)"', page)) == offered
    for action in {"remove", "suspend", "remove_and_suspend"} - offered:
        assert "No report was resolved" in act(browser, Report, action, report.pk, confirmed="yes")
    assert Report.objects.get().state == "open"
