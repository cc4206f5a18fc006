"""Sharing a transaction does not show. Calls that start in one turn of the loop are sure to share one."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

import httpx
import psycopg
import pytest
from django.db import OperationalError, connection

from accounts.auth.keys import create_key, revoke_key
from accounts.auth.revocation import revoke_all
from accounts.auth.tokens import issue_tokens
from chat.services import chats, messages
from config.runtime.frequent_calls.handler import FrequentCalls
from config.runtime.http_threads import ThreadedHandler
from core import security_log
from core.db import group_commit, timeouts
from core.http import request_id
from notifications import services
from notifications.models import Send
from notifications.tasks import drain
from realtime.events import layer, log
from realtime.gateway import call_queue
from realtime.models import Event
from realtime.services import rooms

pytestmark = pytest.mark.django_db(transaction=True)

SAID = {"event": "said"}
SEND = {"type": "system", "message": "Hello", "recipients": ["owner"]}


class Api:
    def __init__(self):
        self.key = create_key(name="backend")[1]

    def run(self, scenario):
        async def main():
            transport = httpx.ASGITransport(FrequentCalls(ThreadedHandler()), raise_app_exceptions=False)
            async with httpx.AsyncClient(
                transport=transport, base_url="http://localhost/api/v1"
            ) as self._client:
                return await asyncio.wait_for(scenario(), 60)

        with ThreadPoolExecutor(1) as own_thread:  # The browser fixture may have a loop running on this one.
            return own_thread.submit(asyncio.run, main()).result()

    def together(self, *calls):
        return self.run(lambda: asyncio.gather(*calls))

    async def call(self, method, path, body=None, *, secret=None, headers=()):
        headers = {"Authorization": f"Bearer {secret or self.key}", **dict(headers)}
        return await self._client.request(method, path, json=body, headers=headers)

    def publish(self, room="post:1", body=SAID, **options):
        return self.call("POST", f"/rooms/{room}/events", body, **options)


@pytest.fixture
def api(owner):
    for number in range(1, 5):
        rooms.define_room(room=f"post:{number}", visibility="public")
    return Api()


def statuses(answers):
    return [answer.status_code for answer in answers]


def stored():
    return list(Event.objects.order_by("id").values_list("room", "seq", "name"))


def transactions():
    """The events of one transaction have the same time."""
    return Event.objects.values("created_at").distinct().count()


@asynccontextmanager
async def locked(room):
    """On SQLite it locks the whole database."""
    if connection.vendor == "sqlite":
        other, locking = sqlite3.connect(connection.settings_dict["NAME"]), ["BEGIN IMMEDIATE"]
    else:
        other = psycopg.connect(**connection.get_connection_params())
        locking = ["SELECT FROM realtime_room WHERE key = %s FOR UPDATE", [room]]
    with closing(other):
        other.execute(*locking)
        yield


def test_single_calls_and_batches_share_a_transaction_and_a_message(api, monkeypatch):
    groups = []
    monkeypatch.setattr(layer, "send", lambda group, message: groups.append(group))
    batch = {"events": [{"room": f"post:{number}", **SAID} for number in (1, 3, 1)]}

    answers = api.together(api.publish(), api.call("POST", "/events", batch), api.publish("post:2"))

    assert [answer.json() for answer in answers] == [{"seq": 1}, {"seqs": [2, 1, 3]}, {"seq": 1}]
    assert (transactions(), groups) == (1, [layer.ALL_SERVERS])


def test_nobody_is_answered_unless_the_commit_succeeds(api, monkeypatch):
    def lose_the_database(self):
        raise OperationalError("the connection is lost")

    with monkeypatch.context() as patch:
        patch.setattr("django.db.backends.base.base.BaseDatabaseWrapper.commit", lose_the_database)
        answers = api.together(api.publish(), api.publish("post:2", headers={"Idempotency-Key": "1"}))

    assert statuses(answers) == [503, 503]
    assert {(answer.json()["error"]["code"], answer.headers["Retry-After"]) for answer in answers} == {
        ("unavailable", "2")
    }
    assert stored() == []
    assert api.together(api.publish("post:2", headers={"Idempotency-Key": "1"}))[0].json() == {"seq": 1}


def test_calls_that_queued_behind_a_frozen_database_do_not_wait_for_it_again(api, monkeypatch):
    monkeypatch.setattr(timeouts, "_gave_up_at", 0)
    entered, frozen = threading.Semaphore(0), threading.Semaphore(0)

    def wait_in_vain(secrets):
        entered.release()
        assert frozen.acquire(timeout=30)
        timeouts.note_giving_up()
        raise OperationalError("PostgreSQL did not answer")

    async def scenario():
        first = asyncio.create_task(api.publish())
        await asyncio.to_thread(entered.acquire)
        second = asyncio.create_task(api.publish())
        await asyncio.sleep(0)
        frozen.release(2)
        return await asyncio.gather(first, second)

    monkeypatch.setattr("accounts.auth.keys.valid_among", wait_in_vain)

    assert statuses(api.run(scenario)) == [503, 503]
    assert not entered.acquire(blocking=False)


@pytest.mark.once
def test_an_outage_does_not_hide_what_was_committed_before_it():
    def service(numbers):
        if len(numbers) == 4:
            raise ValueError
        if 3 in numbers:
            raise OperationalError
        return numbers

    outcomes = group_commit.run(service, [1, 2, 3, 4], patience=1)

    assert outcomes[:2] == [1, 2]
    assert [type(outcome) for outcome in outcomes[2:]] == [OperationalError] * 2


def test_a_refused_call_fails_alone(api):
    partly_bad = {"events": [{"room": "post:2", **SAID}, {"room": "post:9", **SAID}]}

    answers = api.together(
        api.publish(),
        api.publish("post:9"),
        api.publish(body={"event": "ping"}),
        api.publish(body={"event": 7}),
        api.call("POST", "/events", partly_bad),
        api.publish(),
    )

    assert statuses(answers) == [200, 404, 400, 400, 404, 200]
    assert list(answers[4].json()["error"]["fields"]) == ["events.1.room"]
    assert (stored(), transactions()) == ([("post:1", 1, "said"), ("post:1", 2, "said")], 1)


def test_a_call_that_meets_a_fault_fails_alone(api, monkeypatch):
    def insert(events, insert=log.insert):
        insert(events)
        assert all(event.name != "poison" for event in events)

    monkeypatch.setattr(log, "insert", insert)

    answers = api.together(*(api.publish(body={"event": name}) for name in ("a", "b", "poison", "c")))

    assert statuses(answers) == [200, 200, 500, 200]
    assert stored() == [("post:1", 1, "a"), ("post:1", 2, "b"), ("post:1", 3, "c")]


def test_changes_to_users_count_in_turn_and_a_conflict_fails_alone(api):
    changes = [("ada", {"display_name": "A"}), ("bob", {"username": "owner"}), ("ada", {"locale": "de"})]

    answers = api.together(*(api.call("PUT", f"/users/{user_id}", fields) for user_id, fields in changes))

    assert statuses(answers) == [201, 409, 200]
    assert [(answer.json()["display_name"], answer.json()["locale"]) for answer in answers[::2]] == [
        ("A", "en"),
        ("A", "de"),
    ]


@pytest.mark.production
def test_a_locked_room_holds_up_only_its_own_calls_and_each_counts_once(api, settings):
    settings.BELFRY_DATABASE_TIMEOUT, settings.BELFRY_KEY_BURST, settings.BELFRY_KEY_RATE = 60, 7, 0.001

    async def scenario():
        async with locked("post:1"):
            batch = {"events": [{"room": "post:3", **SAID}, {"room": "post:1", **SAID}]}
            held = [asyncio.create_task(call) for call in (api.publish(), api.call("POST", "/events", batch))]
            free = await asyncio.gather(api.publish("post:2"), api.publish("post:3"))
            held.append(asyncio.create_task(api.publish()))
            free += [await api.publish("post:2"), await api.publish("post:4")]
            assert not any(call.done() for call in held)
        return free, await asyncio.gather(*held)

    free, held = api.run(scenario)

    assert [answer.json()["seq"] for answer in free] == [1, 1, 2, 1]
    assert statuses(held) == [200, 200, 200]
    assert [seq for room, seq, _ in stored() if room == "post:1"] == [1, 2, 3]


@pytest.mark.production
def test_a_room_that_stays_locked_gives_503(api, settings):
    settings.BELFRY_DATABASE_TIMEOUT = 0.2

    async def scenario():
        async with locked("post:1"):
            return await api.publish()

    assert (api.run(scenario).status_code, stored()) == (503, [])


def test_each_call_has_its_own_key_and_scope_checked(api):
    revoked, revoked_secret = create_key(name="revoked")
    assert statuses(api.together(api.publish(secret=revoked_secret))) == [200]
    revoke_key(key=revoked)
    secrets = [api.key, revoked_secret, create_key(name="users only", scopes=["users"])[1], api.key]

    assert statuses(api.together(*(api.publish(secret=secret) for secret in secrets))) == [200, 401, 403, 200]


def test_each_user_gets_their_own_count_by_their_own_login_and_memberships(api, owner, member, outsider):
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=[owner.id, member.id])
    services.notify(type="system", message="Hello", room="group:1")
    drain()
    tokens = [issue_tokens(user)["access"] for user in (owner, member, outsider)]

    def counts():
        calls = (api.call("GET", "/notifications/unread_count", secret=token) for token in tokens)
        return [answer.json().get("unread_count", answer.status_code) for answer in api.together(*calls)]

    assert counts() == [1, 1, 0]
    rooms.change_members(room="group:1", remove=[member.id])
    revoke_all(user_ids=[outsider.id])
    assert counts() == [1, 0, 401]


def test_a_rate_limit_refuses_only_the_calls_beyond_it(api, settings):
    settings.BELFRY_KEY_BURST, settings.BELFRY_KEY_RATE = 2, 0.01
    other = create_key(name="other")[1]

    answers = api.together(api.publish(), api.publish(), api.publish(), api.publish(secret=other))

    assert statuses(answers) == [200, 200, 429, 200]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 101
    assert len(stored()) == 3


@pytest.mark.parametrize("limit", ["KEY", "USER", "COMMAND"])
def test_a_call_that_is_handed_on_to_django_counts_once(api, owner, member, settings, limit):
    chat, _ = chats.create_chat(creator=owner, member_ids=[member.id])
    setattr(settings, f"BELFRY_{limit}_BURST", 3)
    setattr(settings, f"BELFRY_{limit}_RATE", 0.001)
    secret, sender = (
        (api.key, {"sender": owner.id}) if limit == "KEY" else (issue_tokens(owner)["access"], {})
    )

    async def repeats():
        send = ("POST", f"/chats/{chat.id}/messages", {"content": "Hello", **sender})
        return [await api.call(*send, secret=secret, headers={"Idempotency-Key": "1"}) for _ in range(4)]

    assert statuses(api.run(repeats)) == [201, 201, 201, 429]


def test_a_private_read_is_logged_with_its_own_request_id(api, owner, member, monkeypatch):
    chat, _ = chats.create_chat(creator=owner, member_ids=[member.id])
    quoted = messages.send_message(sender=member, chat=chat, content="Private").message
    reply, logged = {"content": "Hello", "sender": owner.id, "reply_to": str(quoted.id)}, []
    monkeypatch.setattr(security_log.logger, "warning", lambda *line: logged.append(request_id.current()))
    calls = (api.call("POST", f"/chats/{chat.id}/messages", reply, headers={"X-Request-ID": n}) for n in "ab")

    assert statuses(api.together(*calls)) == [201, 201]
    assert logged == ["a", "b"]


def test_each_send_keeps_its_own_request_id(api):
    calls = (api.call("POST", "/notifications", SEND, headers={"X-Request-ID": name}) for name in "ab")

    answers = api.together(*calls, api.call("POST", "/notifications", SEND | {"type": "unheard_of"}))

    assert statuses(answers) == [202, 202, 400]
    assert [answer.headers["X-Request-ID"] for answer in answers[:2]] == ["a", "b"]
    assert [Send.objects.get(id=answer.json()["id"]).request_id for answer in answers[:2]] == ["a", "b"]
    assert Send.objects.values("created_at").distinct().count() == 1


def test_overload_refuses_only_the_less_urgent_sends(api, settings):
    settings.BELFRY_OVERLOAD_SHED = 1
    like = {"type": "like", "recipients": ["owner"], "entity": {"type": "post", "id": 1}}
    services.notify(**like)

    assert statuses(api.together(*(api.call("POST", "/notifications", body) for body in (like, SEND)))) == [
        429,
        202,
    ]


def test_calls_with_one_idempotency_key_take_effect_once(api):
    key = {"Idempotency-Key": "1"}

    answers = api.together(
        api.publish(body={"event": "ping"}, headers=key),  # A failure gives the key back.
        api.publish(headers=key),
        api.publish(headers=key),
        api.publish(body={"event": "other"}, headers=key),
        api.publish("post:2", headers=key),
    )

    assert statuses(answers) == [400, 200, 200, 409, 200]
    assert [answer.headers.get("Idempotent-Replayed") for answer in answers[1:3]] == [None, "true"]
    assert sorted(stored()) == [("post:1", 1, "said"), ("post:2", 1, "said")]


def test_calls_with_one_idempotency_key_on_two_servers_take_effect_once(site):
    room = site.new_user().room

    def publish(number):
        headers = {"Idempotency-Key": str(number // 4)}
        with site.client(site.key, web=number % 2) as client:
            return client.post(f"/rooms/{room}/events", json=SAID, headers=headers).json()["seq"]

    with ThreadPoolExecutor(8) as threads:
        seqs = list(threads.map(publish, range(40)))

    assert sorted(seqs[::4]) == list(range(1, 11))
    assert seqs == [seq for seq in seqs[::4] for _ in range(4)]


def test_a_full_queue_refuses_at_once_and_users_have_their_own(api, owner, monkeypatch):
    monkeypatch.setattr(call_queue, "MAX_WAITING", 2)
    counting = api.call("GET", "/notifications/unread_count", secret=issue_tokens(owner)["access"])

    answers = api.together(api.publish(), api.publish(), api.publish(), counting)

    assert statuses(answers) == [200, 200, 503, 200]
    assert (answers[2].json()["error"]["code"], answers[2].headers["Retry-After"]) == ("busy", "1")


def test_users_are_served_while_a_backend_has_256_calls_waiting(api, owner):
    token = issue_tokens(owner)["access"]

    async def scenario():
        poll = ("POST", "/sync", {"cursors": {"post:2": 0}})
        await api.call(*poll, secret=token)  # The first one has to write.
        async with locked("post:1"):
            changes = (api.call("PUT", "/rooms/post:1", {"visibility": "public"}) for _ in range(256))
            waiting = [asyncio.create_task(change) for change in changes]
            await asyncio.sleep(0)
            answers = [await api.call(*poll, secret=token), await api.call("GET", "/me", secret=token)]
            assert not any(change.done() for change in waiting)
        return answers + await asyncio.gather(*waiting)

    assert set(statuses(api.run(scenario))) == {200}
