"""One rule for failure, shown for every kind of work that the runner knows."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from chat.alerts import jobs
from chat.models import AlertJob
from chat.services import chats, messages
from core.background import bulk, runner
from core.db import sql, timeouts
from core.errors import RateLimited, Unavailable
from core.models import BulkJob, Failure
from notifications import services
from notifications.engine import store
from notifications.engine.retract import retracted_among
from notifications.models import AccessLoss, Notification, Retraction
from notifications.schedules.services import define_schedule
from notifications.tasks import drain
from notifications.transports import alerts
from notifications.transports.models import WebhookCall
from notifications.transports.webhooks import events
from operations.doctor import data
from operations.metrics import state
from realtime.services import rooms
from tests.notifications.acting import POST, Reader
from tests.operations.admin_pages import act, url
from tests.transports.conftest import clock, fresh_transports, mail, new_receiver, running  # noqa: F401

SECRET = "the spare key is under the mat"
pytestmark = pytest.mark.usefixtures("owner", "member")


class Stage:
    """Each method that is named after a kind makes three due rows of it. `broken` has the keys that raise."""

    def __init__(self, request):
        self.fixture = request.getfixturevalue
        self.broken, self.error = set(), RuntimeError(SECRET)

    def prepare(self, name):
        work = runner.kinds[name]
        if isinstance(work, runner.LockedWork):
            self.break_after(work, "step", lambda rows, limit: [row.pk for row in rows])
        getattr(self, name)()
        first, *others = work.due().order_by("due_at", "pk").values_list("pk", flat=True)
        assert len(others) == 2
        self.broken.add(first)
        return first

    def break_after(self, owner, name, keys_of):
        self.fixture("monkeypatch").setattr(owner, name, self.breaking(getattr(owner, name), keys_of))

    def breaking(self, function, keys_of):
        def run(*arguments):
            keys, result = keys_of(*arguments), function(*arguments)
            if self.broken & {*keys}:
                raise self.error
            return result

        return run

    def like_three_posts(self):
        for number in range(3):
            services.notify(type="like", entity=POST | {"id": str(number)}, recipients=["owner"])

    def say_three_things(self):
        owner = self.fixture("owner")
        chat, _ = chats.create_chat(creator=owner, member_ids=["member"], title="Plans")
        for _ in range(3):
            messages.send_message(sender=owner, chat=chat, content=SECRET)

    def sends(self):
        self.break_after(store, "deliver", lambda parts: [part.send.pk for part in parts])
        # Later sends to the same user would rightly wait their turn behind the broken one.
        for user in ("owner", "member", "outsider"):
            services.notify(type="like", entity=POST, recipients=[self.fixture(user).id])

    def retractions(self):
        self.like_three_posts()
        drain()
        for number in range(3):
            services.retract(entity=POST | {"id": str(number)})

    def expiries(self):
        soon = timezone.now() + timedelta(minutes=1)
        for number in range(3):
            services.notify(type="like", entity=POST | {"id": number}, recipients=["owner"], expires_at=soon)
        drain()
        self.fixture("clock").shift(timedelta(minutes=2))

    def schedules(self):
        start = (timezone.now() + timedelta(minutes=1)).replace(tzinfo=None).isoformat()
        for key in "abc":
            send = {"type": "system", "message": SECRET, "recipients": ["owner"]}
            define_schedule(key, {"send": send, "start": start, "timezone": "UTC"})
        self.fixture("clock").shift(timedelta(minutes=2))

    def access_losses(self):
        AccessLoss.objects.bulk_create(AccessLoss(rooms=[f"group:{number}"]) for number in range(3))

    def releases(self):
        Reader(self.fixture("owner")).prefer(paused_until=(timezone.now() + timedelta(hours=1)).isoformat())
        self.like_three_posts()
        drain()
        self.fixture("clock").shift(timedelta(hours=2))

    def chat_alerts(self):
        self.say_three_things()

    def large_chat_alerts(self):
        self.fixture("settings").BELFRY_FIRST_PART_SIZE = 1
        self.say_three_things()

    def silent_streams(self):
        owner = self.fixture("owner")
        chat, _ = chats.create_chat(creator=owner, member_ids=["member"], title="Plans")
        for _ in range(3):
            messages.send_message(sender=owner, chat=chat, content=SECRET, by_backend=True, streaming=True)
        self.fixture("clock").shift(timedelta(minutes=2))

    def bulk_jobs(self):
        self.fixture("monkeypatch").setitem(bulk._part_makers, "twice", lambda left: left - 1 or None)
        for subject in "abc":
            BulkJob.objects.create(kind="twice", subject=subject, state=2, due_at=timezone.now())

    def alerts(self):
        self.fixture("mail")
        self.fixture("settings").BELFRY_EMAIL_DELAY = 0
        describe = self.breaking(alerts.sources["notification"], lambda rows: [row.pk for row in rows])
        self.fixture("monkeypatch").setitem(alerts.sources, "notification", describe)
        for number in range(3):
            services.notify(type="mention", entity=POST | {"id": str(number)}, recipients=["member"])
        drain()

    def webhook_calls(self):
        def keys_of(refs):
            return WebhookCall.objects.filter(user_id__in=[ref["user_id"] for ref in refs]).values_list(
                "pk", flat=True
            )

        self.fixture("new_receiver")()
        self.fixture("monkeypatch").setitem(events.renderers, "user.online", self.breaking(list, keys_of))
        for user_id in "abc":
            events.on_presence_changed([user_id], online=True)


@pytest.fixture
def stage(request, clock):  # noqa: F811
    return Stage(request)


def work_off(work, traveller, *, rounds=runner.ATTEMPTS + 5):
    for _ in range(rounds):
        runner.retry_failures()
        (work.sweep if isinstance(work, runner.LockedWork) else work.run)()
        traveller.shift(timedelta(days=1))


def failed_by_the_metrics():
    [gauge] = [gauge for gauge in state.read() if gauge.name == "belfry_work_failed"]
    return {sample.labels["kind"]: sample.value for sample in gauge.samples if sample.value}


def failed_by_the_doctor():
    return [finding.problem for finding in data.stuck_work() if "have failed" in finding.problem]


@pytest.mark.parametrize("name", runner.kinds)
def test_a_row_that_always_raises_fails_alone_is_shown_and_is_replayed(name, stage, staff):
    work, traveller, broken = runner.kinds[name], stage.fixture("clock"), stage.prepare(name)

    work_off(work, traveller, rounds=2)  # A loss of access takes two passes.
    assert {*work.due().values_list("pk", flat=True)} == {broken}
    assert not work.failed().exists()
    work_off(work, traveller)

    [failed] = work.failed()
    browser = staff()
    page = browser.get(url(type(failed), "change", failed.pk)).text
    assert not work.waiting().exists()
    assert "RuntimeError" in page
    assert SECRET not in page + str(work.failed().values())
    assert failed_by_the_metrics() == {name: 1}
    assert failed_by_the_doctor() == [f"{work.title} that have failed: 1."]

    stage.broken.clear()
    assert "Replayed: 1" in act(browser, type(failed), "replay", failed.pk)
    work_off(work, traveller)

    assert not work.due().exists()
    assert (failed_by_the_metrics(), failed_by_the_doctor(), Failure.objects.count()) == ({}, [], 0)


def test_an_outage_costs_no_attempt_at_first_or_in_a_retry(stage):
    work, traveller = runner.kinds["retractions"], stage.fixture("clock")
    stage.prepare("retractions")
    for attempts in ([], [1]):
        stage.error = OperationalError("the connection is lost")
        with pytest.raises(OperationalError):
            work_off(work, traveller)
        assert [failure.attempts for failure in Failure.objects.all()] == attempts
        stage.error = RuntimeError()
        work_off(work, traveller, rounds=1)


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
def test_a_row_whose_query_always_times_out_holds_up_no_other_and_fails(stage, monkeypatch):
    work, slow = runner.kinds["chat_alerts"], stage.prepare("chat_alerts")
    stage.broken.clear()

    def step(rows, limit, step=work.step):
        if slow in {row.pk for row in rows}:
            with monkeypatch.context() as patch:
                patch.setattr(timeouts, "_limit", 0.05)
                sql.execute("SELECT pg_sleep(30)")
        return step(rows, limit)

    monkeypatch.setattr(work, "step", step)
    work_off(work, stage.fixture("clock"))

    assert [job.pk for job in AlertJob.objects.all()] == [slow]
    assert [(failure.key, failure.error) for failure in work.failed()] == [(str(slow), "OperationalError")]


def test_overload_puts_a_row_off_and_never_fails_it(stage):
    stage.prepare("chat_alerts")
    stage.error = RateLimited(retry_after=5)
    work_off(jobs.chat_alerts, stage.fixture("clock"))
    assert (AlertJob.objects.count(), Failure.objects.get().attempts) == (1, 0)

    stage.broken.clear()
    runner.retry_failures()
    assert (AlertJob.objects.count(), Failure.objects.count()) == (0, 0)


def test_a_failed_retraction_goes_on_stopping_alerts(stage):
    stage.prepare("retractions")
    work_off(runner.kinds["retractions"], stage.fixture("clock"))
    runner.forget_settled_failures()

    left = Notification.objects.get()
    assert (retracted_among([left.id]), Retraction.objects.count()) == ({left.id}, 1)
    assert Failure.objects.get().retry_at is None


def test_a_failed_loss_of_access_goes_on_hiding(stage, owner, settings):
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=["owner", "member"])
    rooms.define_room(room="post:1", parent="group:1")
    for room in ("group:1", "post:1"):
        services.notify(type="system", message=SECRET, within=room, recipients=["owner"])
    drain()
    work, settings.BELFRY_CHUNK_SIZE = runner.kinds["access_losses"], 1
    stage.break_after(work, "step", lambda rows, limit: [row.pk for row in rows])
    rooms.change_members(room="group:1", remove=["owner"])
    stage.broken.update(AccessLoss.objects.values_list("pk", flat=True))

    work_off(work, stage.fixture("clock"))

    assert (work.failed().count(), Notification.objects.count(), Reader(owner).items()) == (1, 1, [])


def test_later_changes_neither_overtake_a_failed_bulk_job_nor_pile_up_behind_it(stage):
    first = stage.prepare("bulk_jobs")
    later = BulkJob.objects.create(kind="twice", subject="a", state=1, due_at=timezone.now())
    work_off(bulk.jobs, stage.fixture("clock"))

    assert [*BulkJob.objects.order_by("id").values_list("id", "state")] == [(first, 2), (later.id, 1)]
    with pytest.raises(Unavailable, match="earlier change has failed"):
        bulk.Kind("twice").begin_in_turn("a", 1)


def test_a_failure_is_forgotten_once_its_row_has_gone(stage):
    stage.prepare("releases")
    work_off(runner.kinds["releases"], stage.fixture("clock"))
    runner.forget_settled_failures()
    assert Failure.objects.count() == 1

    services.retract(entity=POST | {"id": Notification.objects.get(state="held").content.entity_id})
    drain()
    runner.forget_settled_failures()
    assert Failure.objects.count() == 0
