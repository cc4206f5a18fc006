"""After any operations the count equals a recount, and a device that follows the events agrees."""

from datetime import timedelta

import orjson
import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from core.background import bulk
from core.text.jsontext import dumps
from notifications import services
from notifications.engine import queue, release, retract
from notifications.models import Notification
from notifications.selectors import inbox_page, unread_count
from notifications.tasks import drain
from tests.notifications.acting import Reader

people = st.sampled_from(["owner", "member"])
actors = st.sampled_from(["member", "outsider"])
entities = st.sampled_from([{"type": "post", "id": number} for number in "12"])
ACTIONS = ["mark_read", "mark_unread", "mark_seen", "archive", "unarchive", "delete", "snooze"]


class Device:
    """What a client does: one snapshot, then every event after its seq."""

    def __init__(self, user):
        self.reader, self.seq, self.count, self.items = Reader(user), 0, 0, {}
        self.tenants = {"a": 0, "b": 0}

    def catch_up(self):
        for frame in self.reader.frames(self.seq):
            self.seq, data = frame["seq"], frame["data"]
            self.count = data.get("unread_count", self.count)
            self.tenants |= data.get("tenant_counts", {})
            if frame["event"] in {"notification", "notification:updated"}:
                self.items[data["id"]] = data
            elif frame["event"] != "noop":
                self._apply(frame["event"], data)

    def _apply(self, event, data):
        for key, item in list(self.items.items()):
            if key in data.get("ids", ()) or item["seq"] <= data.get("up_to_seq", -1):
                if event == "notifications:removed":
                    del self.items[key]
                else:
                    item.update(seen=True, read=item["read"] or event == "notifications:read")

    def check(self):
        self.catch_up()
        page = inbox_page(self.reader.user, limit=1000)
        fresh = orjson.loads(dumps(page.results))
        assert _view(self.items.values()) == _view(fresh)
        assert self.count == page.unread_count == sum(not each["read"] for each in fresh)
        assert self.seq == page.seq
        unread = [each["tenant"] for each in fresh if not each["read"]]
        assert self.tenants == {each: unread.count(each) for each in "ab"}


def _view(items):
    return {each["id"]: [each[name] for name in ("read", "seen", "data", "message", "seq")] for each in items}


@pytest.fixture(params=[1000, 1], ids=["whole", "in parts"])
def chunk_size(request, settings):
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_MAX_BULK_JOBS = request.param, 1000
    return request.param


def test_the_count_is_never_wrong(owner, member, outsider, clock, chunk_size):
    users = {"owner": owner, "member": member}

    def act(who, change, **arguments):
        """It answers for the whole change, although only its first part is made by then."""
        answered = change(user=users[who], **arguments)
        assert services.miscounted() == {}
        bulk.finish(f"user:{who}")
        assert answered == unread_count(who)

    class Inboxes(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.transaction = transaction.atomic()
            self.transaction.__enter__()
            self.devices = [Device(user) for user in users.values()]

        def teardown(self):
            try:
                for user in users.values():
                    Device(user).check()  # one that was away all along
            finally:
                transaction.set_rollback(True)
                self.transaction.__exit__(None, None, None)

        @rule(
            sends=st.lists(
                st.tuples(st.sampled_from(["like", "mention"]), actors, entities), min_size=1, max_size=4
            ),
            at_once=st.booleans(),
            n=st.integers(0, 9),
        )
        def send(self, sends, at_once, n):
            for kind, actor, entity in sends:
                tenant = [None, "a", "b"][n % 3]
                services.notify(
                    type=kind,
                    actor=actor,
                    entity=entity,
                    recipients=list(users),
                    data={"n": n},
                    tenant=tenant,
                    actions=[{"id": "yes", "label": "Yes"}] if n % 2 else None,  # These may replace others.
                )
            if at_once:
                drain()

        @rule(entity=entities, actor=st.none() | actors)
        def take_back(self, entity, actor):
            services.retract(entity=entity, **({"actor": actor} if actor else {}))

        @rule(step=st.sampled_from([queue.step, release.releases.take, retract.retractions.take]))
        def work(self, step):
            step()

        @rule(
            who=people,
            actions=st.lists(st.sampled_from(ACTIONS), min_size=1, max_size=3),
            stride=st.integers(1, 3),
            whole=st.none() | st.sampled_from(["visible", "archived", "snoozed", "held"]),
        )
        def act(self, who, actions, stride, whole):
            rows = list(Notification.objects.order_by("created_at", "id"))[::stride]
            chosen = {"ids": [each.id for each in rows]}
            if whole:
                chosen = {"groups": [each.group for each in rows], "state": whole}
            for action in actions:
                more = {"until": timezone.now() + timedelta(minutes=3)} if action == "snooze" else {}
                act(who, getattr(services, action), **chosen, **more)

        @rule(
            who=people,
            seq=st.none() | st.integers(0, 12),
            change=st.sampled_from([services.mark_all_read, services.mark_seen]),
        )
        def act_on_all(self, who, seq, change):
            act(who, change, up_to_seq=seq)

        @rule(who=people, pause=st.booleans(), in_app=st.sampled_from([True, True, False]))
        def prefer(self, who, pause, in_app):
            until = timezone.now() + timedelta(minutes=3) if pause else None
            services.update_preferences(
                user=users[who], changes={"paused_until": until, "in_app_enabled": in_app}
            )

        @rule()
        def wait(self):
            clock.shift(200)
            drain()

        @invariant()
        def counts_are_right(self):
            assert services.miscounted() == {}
            for device in self.devices:
                device.check()

    limits = settings(
        max_examples=25 if chunk_size > 1 else 10,
        stateful_step_count=25,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(2031)(Inboxes), settings=limits)
