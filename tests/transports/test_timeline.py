"""The admin's timeline says what really happened, for every reason that the code has.

A new reason fails here until it has an explanation and a story.
A provider's reason gets its story by itself.
"""

import re
from datetime import time, timedelta
from html import unescape

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from accounts.services import block, upsert_user
from chat.alerts.jobs import chat_alerts
from notifications import removal, services
from notifications.engine import planning, queue
from notifications.engine.choices import Subscription
from notifications.live.acks import acknowledge
from notifications.models import Delivery, Notification, Send
from notifications.schedules.services import define_schedule
from notifications.schedules.work import schedules
from notifications.services.unsubscribing import unsubscribe
from notifications.tasks import drain
from notifications.transports import suppressions
from notifications.transports.base import GiveUp, Transport
from notifications.transports.channels import sms
from notifications.transports.models import Device
from operations.timeline.explanations import EXPLANATIONS, FAMILIES, explain
from realtime.services import rooms
from tests.operations.conftest import staff  # noqa: F401
from tests.transports.reasons_in_code import EVERY_REASON, FROM_PROVIDERS
from tests.transports.records import prefer

pytestmark = pytest.mark.once

PHONE, LATER, ADDRESS = "+15005550001", 3600, "member@example.com"
ENTITY = {"type": "post", "id": "1"}
ASK = [{"id": "yes", "label": "Yes"}]
_STEP = re.compile(r'<li data-step="(\w+)" data-state="(\w+)" data-reason="(\w*)">(.*?)</li>', re.DOTALL)


class Phone(Transport):
    """It gives the reason that its device's token names."""

    name = "phone"

    def send(self, to, notice):
        if to.token == "transport_fault":
            raise ZeroDivisionError
        if to.token != "works":
            raise GiveUp(to.token)


class Texts(Transport):
    name, channel = "texts", "sms"

    def send(self, to, notice):
        pass


class Stage:
    """`member` is to get an order's notification from `owner`, in the app, by push and by email."""

    def __init__(self, **parts):
        vars(self).update(parts)
        self.person = self.member.id
        self.define()
        self.device("works")
        rooms.define_room(room="team:1", visibility="members")
        rooms.change_members(room="team:1", add=[self.member.id])

    def define(self, **fields):
        services.define_type(
            key="order", **{"template": "Shipped", "channels": ["in_app", "push", "email"]} | fields
        )

    def device(self, token):
        Device.objects.all().delete()
        Device.objects.create(
            user=self.member, transport="phone", provider="phone", token=token, stamp=self.member.stamp
        )

    def accept(self, **fields):
        audience = {} if fields.keys() & {"room", "everyone"} else {"recipients": [self.person]}
        self.send_id = services.notify(
            **{"type": "order", "actor": "owner", "entity": ENTITY} | audience | fields
        )

    def send(self, **fields):
        self.accept(**fields)
        drain()

    def change(self, service, **more):
        service(user=self.member, ids=[Notification.objects.get().id], **more)

    def page(self, **query):
        query = {"person": self.person, "send": self.send_id} | query
        return unescape(self.browser.get("/admin/timeline/", query).text)

    def steps(self, **query):
        return {
            name: (state, reason, text) for name, state, reason, text in _STEP.findall(self.page(**query))
        }


@pytest.fixture
def stage(owner, member, mail, settings, deliver, clock, staff, key_client, client_for, monkeypatch):  # noqa: F811
    settings.BELFRY_TRANSPORTS = [f"{__name__}.Phone", f"{__name__}.Texts"]
    return Stage(browser=staff(), **{name: value for name, value in locals().items() if name != "staff"})


def before(arrange, **fields):
    return lambda stage: (arrange(stage), stage.send(**fields))


def after(act, **fields):
    return lambda stage: (stage.send(**fields), act(stage), drain())


def preferring(**choices):
    return before(lambda stage: prefer(stage.member, **choices))


def with_setting(name, value):
    return before(lambda stage: setattr(stage.settings, name, value))


def in_quiet_hours(stage):
    now = timezone.now()
    start, end = (time((now.hour + hours) % 24) for hours in (-1, 4))
    preferring(quiet_hours_start=start, quiet_hours_end=end)(stage)


def replaced(stage):
    stage.send(actions=ASK, dedupe_key="a")
    first = stage.send_id
    stage.send(actions=ASK, dedupe_key="a", message="Changed")
    stage.change(services.mark_read)
    stage.send_id = first


def throttled(stage):
    stage.define(throttle={"limit": 1, "window": 60}, channels=["in_app"])
    stage.send(dedupe_key="a")
    stage.send(dedupe_key="b")


def failing(stage):
    stage.settings.BELFRY_SEND_ATTEMPTS = 1
    with stage.monkeypatch.context() as patch:
        patch.setattr(planning, "plan", lambda *args, **options: 1 / 0)
        stage.send()


def by_sms(arrange):
    def story(stage):
        stage.define(channels=["in_app", "sms"])
        upsert_user(user_id="member", fields={"phone": PHONE})
        before(arrange)(stage)

    return story


def flooded(stage):
    stage.define(channels=["in_app", "push"])
    for number in range(stage.settings.BELFRY_SUMMARY_THRESHOLD + 1):
        stage.send(dedupe_key=str(number))


def refusing_a_copy(stage):
    accept = stage.mail.handle_RCPT

    async def handle_RCPT(server, session, envelope, address, options):
        return await accept(server, session, envelope, address, options) if address == ADDRESS else "552 Full"

    stage.mail.handle_RCPT = handle_RCPT
    stage.define(email={"subject": "Shipped", "html": "<p>Shipped</p>"})
    stage.send(email={"cc": ["boss@example.org"]})


def unwritable(stage):
    stage.define(email={"subject": "Order", "html": "{{ 1 | divided_by: data.count }}"})
    stage.send(data={"count": 0})


def for_nobody(stage):
    stage.person = "nobody"
    stage.send()


def removing(reason):
    return after(lambda stage: removal.remove_all(Notification.objects.all(), reason))


def vanished(stage):
    """Its notification goes without a word to the alerts, as when a partition is dropped."""
    stage.monkeypatch.setattr(removal.follow_ups, "on_removed", lambda *args: None)
    removing("expired")(stage)


def left_chat(stage):
    api = stage.client_for(stage.owner)
    chat = api.post("/api/v1/chats", {"members": ["member"], "title": "Plans"}).json()["id"]
    api.post(f"/api/v1/chats/{chat}/messages", {"content": "Hello"})
    chat_alerts.run()
    assert stage.client_for(stage.member).delete(f"/api/v1/chats/{chat}/members/member").status_code == 204
    stage.send_id = ""


def set_up_later(stage):
    Device.objects.all().delete()
    after(lambda stage: stage.device("works"))(stage)


# For each reason: the step that must show it, and how it comes about.
STORIES = {
    "unknown_user": ("decided", for_nobody),
    "inactive": ("decided", before(lambda stage: upsert_user(user_id="member", fields={"is_active": False}))),
    "no_access": (
        "decided",
        before(lambda stage: rooms.change_members(room="team:1", remove=["member"]), within="team:1"),
    ),
    "self": ("decided", lambda stage: stage.send(actor="member")),
    "blocked": ("decided", before(lambda stage: block(blocker=stage.member, blocked=stage.owner))),
    "muted_type": ("decided", preferring(muted_types=["order"])),
    "muted_entity": ("decided", before(lambda stage: services.mute(user=stage.member, entity=ENTITY))),
    "muted_room": (
        "decided",
        before(lambda stage: services.mute(user=stage.member, room="team:1"), room="team:1"),
    ),
    "in_app_disabled": ("in_app", preferring(in_app_enabled=False)),
    "channel_disabled": ("email", preferring(channels={"order": {"email": False}})),
    "quiet_hours": ("in_app", in_quiet_hours),
    "paused": ("in_app", lambda stage: preferring(paused_until=timezone.now() + timedelta(days=1))(stage)),
    "duplicate": ("decided", before(lambda stage: (stage.define(channels=["in_app"]), stage.send()))),
    "replaced": ("in_app", replaced),
    "throttled": ("decided", throttled),
    "retracted": ("in_app", after(lambda stage: services.retract(entity=ENTITY))),
    "cancelled": ("decided", lambda stage: (stage.accept(), services.cancel_send(send_id=stage.send_id))),
    "deleted": ("email", after(lambda stage: stage.change(services.delete))),
    "erased": ("decided", lambda stage: (stage.accept(), erase_user(user=stage.owner))),
    "expired": ("email", removing("expired")),
    "error": ("decided", failing),
    "acknowledged": ("push", after(lambda stage: acknowledge([("member", "user:member", 99)]))),
    "archived": ("email", after(lambda stage: stage.change(services.archive))),
    "read": ("email", after(lambda stage: stage.change(services.mark_read))),
    "snoozed": (
        "email",
        after(lambda stage: stage.change(services.snooze, until=timezone.now() + timedelta(days=1))),
    ),
    "removed": ("email", vanished),
    "left_chat": ("email", left_chat),
    "summary": ("push", flooded),
    "digest": (
        "email",
        lambda stage: preferring(
            email_frequency="daily",
            digest_time=(timezone.now() + timedelta(hours=6)).time().replace(second=0, microsecond=0),
        )(stage),
    ),
    "unsubscribed": ("email", preferring(email_frequency="never")),
    "suppressed": ("email", before(lambda stage: suppressions.suppress(address=ADDRESS, reason="bounced"))),
    "no_address": ("email", before(lambda stage: upsert_user(user_id="member", fields={"email": ""}))),
    "no_device": ("push", before(lambda stage: Device.objects.all().delete())),
    "set_up_later": ("push", set_up_later),
    "daily_cap": ("sms", by_sms(lambda stage: setattr(stage.settings, "BELFRY_SMS_PER_DAY", 0))),
    "stopped": ("sms", by_sms(lambda stage: sms.stop(PHONE))),
    "not_configured": ("push", with_setting("BELFRY_TRANSPORTS", [])),
    "outbound_off": ("email", with_setting("BELFRY_OUTBOUND", False)),
    "template_error": ("email", unwritable),
    "copy_refused": ("email", refusing_a_copy),
    "smtp_550": ("email", before(lambda stage: stage.mail.answer(550))),
}
for code in sorted(FROM_PROVIDERS - {"smtp_"}):
    given = f"{code}400" if code.endswith("_") else code
    STORIES.setdefault(given, ("push", before(lambda stage, token=given: stage.device(token))))


def test_every_reason_in_the_code_has_an_explanation_and_a_story():
    told = {*STORIES, *(start for start in FAMILIES if any(reason.startswith(start) for reason in STORIES))}

    assert {
        reason for reason in EVERY_REASON - EXPLANATIONS.keys() if not reason.startswith((*FAMILIES,))
    } == set()
    assert EVERY_REASON - told == set()
    assert EXPLANATIONS.keys() - EVERY_REASON == set()


@pytest.mark.parametrize("reason", STORIES)
def test_the_timeline_says_what_happened(stage, reason):
    name, story = STORIES[reason]
    story(stage)
    stage.deliver(after=LATER)

    steps = stage.steps()

    assert steps[name][1] == reason
    assert explain(reason).meaning in steps[name][2]
    assert (steps.get("email", [""])[0] == "sent") == bool(stage.mail.received)
    listed = stage.member.notifications.filter(content=stage.send_id or None, seq__gt=0).exists()
    is_shown = steps.get("in_app", [""])[0] in {"stored", "acknowledged"} and steps["read"][0] != "gone"
    assert listed == (is_shown or reason == "duplicate")
    query = {"user": stage.person} | ({"send": stage.send_id} if stage.send_id else {})
    rows = stage.key_client.get("/api/v1/deliveries", query).json()["results"]
    recorded = {row["channel"]: (row["state"], row["reason"] or "") for row in rows}
    if name == "decided":
        assert list(recorded.values()) == [steps["decided"][:2]]
    else:
        recorded |= {
            channel: ("skipped", why) for row in rows for channel, why in row.get("not_sent", {}).items()
        }
        shown = {
            step: said[:2]
            for step, said in steps.items()
            if step not in {"accepted", "decided", "read", "acted"}
        }
        assert shown == recorded


def test_a_notification_is_followed_to_its_reading_and_its_answer(stage):
    stage.send(actions=ASK, message="A private word")
    assert [(name, said[0]) for name, said in stage.steps().items()] == [
        *[
            ("accepted", "done"),
            ("decided", "done"),
            ("in_app", "stored"),
            ("push", "stored"),
            ("email", "stored"),
        ],
        *[("read", "waiting"), ("acted", "waiting")],
    ]
    stage.deliver(after=LATER)
    services.take_action(user=stage.member, notification_id=Notification.objects.get().id, action="yes")

    steps = stage.steps()

    assert [steps[name][0] for name in ("push", "email", "read", "acted")] == ["sent", "sent", "done", "done"]
    assert stage.steps(send="", person=ADDRESS.upper()) == steps
    assert "A private word" not in stage.page()


AUDIENCES = [{"recipients": ["member", "owner"]}, {"room": "team:1"}, {"everyone": True}]


@pytest.mark.parametrize("audience", AUDIENCES, ids=lambda audience: next(iter(audience)))
@pytest.mark.parametrize("end", ["scheduled", "done", "cancelled"])
def test_someone_in_except_is_said_to_be_left_out(stage, audience, end):
    stage.accept(**audience, **{"except": ["member"]}, send_at=timezone.now() + timedelta(seconds=60))
    if end == "cancelled":
        services.cancel_send(send_id=stage.send_id)
    elif end == "done":
        stage.clock.shift(61)
        drain()

    assert stage.steps()["decided"][:2] == ("skipped", "left_out")
    assert stage.steps(person="owner")["decided"][1] != "left_out"
    assert "member" not in Send.objects.get().excepted


@pytest.mark.parametrize("audience", AUDIENCES[:2], ids=lambda audience: next(iter(audience)))
def test_a_scheduled_send_is_promised_only_to_its_audience(stage, outsider, audience):
    stage.accept(**audience, send_at=timezone.now() + timedelta(days=1))

    assert stage.steps()["decided"][:2] == ("waiting", "")
    assert stage.steps(person="outsider")["decided"][:2] == ("skipped", "not_in_audience")
    assert "scheduled" not in stage.steps(person="outsider")["decided"][2]
    prefer(stage.member, muted_types=["order"])
    assert stage.steps()["decided"][:2] == ("waiting", "muted_type")


def test_a_long_send_waits_only_for_those_it_has_not_passed(stage, outsider):
    stage.settings.BELFRY_CHUNK_SIZE = 1
    stage.accept(recipients=["member", "outsider", "zoe"])
    queue.step()

    states = [stage.steps(person=person)["decided"][0] for person in ("member", "outsider", "zoe", "owner")]

    assert states == ["done", "waiting", "waiting", "skipped"]


def test_a_schedule_is_named_with_whom_it_leaves_out(stage):
    start = f"{timezone.now() + timedelta(minutes=5):%Y-%m-%dT%H:%M}"
    send = {"type": "order", "everyone": True, "except": ["member"]}
    define_schedule("weekly", {"send": send, "start": start, "timezone": "recipient"})
    stage.clock.shift(600)
    schedules.run()
    drain()
    stage.send_id = Send.objects.get().id

    assert stage.steps()["decided"][1] == "left_out"
    assert "The schedule weekly made" in stage.steps(person="owner")["accepted"][2]


def test_nothing_is_made_up_about_a_newcomer_or_an_old_send(stage):
    stage.send(everyone=True)
    stage.clock.shift(60)
    User.objects.create_user("newcomer")
    assert "account was made after" in stage.steps(person="newcomer")["decided"][2]

    stage.settings.BELFRY_DELIVERY_RETENTION = 1
    Delivery.objects.all().delete()
    assert stage.steps()["decided"][:2] == ("gone", "too_old")
    erase_user(user=stage.member)
    assert stage.steps()["decided"][1] == "user_erased"
    assert "no such send" in stage.page(send="nonsense")


def test_an_address_that_is_no_users_has_a_timeline(stage):
    stage.person = "guest@example.com"
    stage.mail.answer(550)
    stage.send(recipients=[{"email": stage.person}])
    stage.deliver()

    steps = stage.steps()

    assert list(steps) == ["accepted", "decided", "email"]
    assert steps["email"][:2] == ("failed", "smtp_550")


@pytest.mark.parametrize(
    ("arrange", "said"),
    [
        (lambda stage: stage.define(channels=["in_app"]), "The type does not have it on"),
        (
            lambda stage: services.define_tenant(tenant_id="acme", channels={"order": {"email": False}}),
            "The tenant has it off",
        ),
        (
            lambda stage: (
                stage.define(category="shop"),
                unsubscribe(user=stage.member, subscriptions=[Subscription("categories", "shop")]),
            ),
            "or unsubscribed",
        ),
    ],
)
def test_it_says_who_turned_a_channel_off(stage, arrange, said):
    before(arrange, tenant="acme")(stage)

    assert said in stage.steps()["email"][2]


@pytest.mark.parametrize("reason", ["unsubscribed", "suppressed"])
def test_today_an_email_that_would_not_go_is_not_said_to_work(stage, reason):
    STORIES[reason][1](stage)

    today = stage.browser.get("/admin/timeline/", {"person": "member"}).context

    assert [channel.reason for channel in today["channels"] if channel.label == "Email"] == [reason]
    assert dict(today["matrix"])["order"][:3] == ["on", "on", reason]
    assert "doctor" not in stage.page()


@pytest.mark.parametrize(("listed_as", "cell"), [("complained", "on"), ("bounced", "suppressed")])
def test_today_agrees_with_what_a_required_email_then_does(stage, listed_as, cell):
    stage.define(required=True)
    suppressions.suppress(address=ADDRESS, reason=listed_as)

    matrix = dict(stage.browser.get("/admin/timeline/", {"person": "member"}).context["matrix"])
    stage.send()
    stage.deliver()

    assert (matrix["order"][2], bool(stage.mail.received)) == (cell, cell == "on")
