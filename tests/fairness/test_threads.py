"""Which threads run what."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest
from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.utils import timezone

from accounts.personal_data import exporting
from chat.alerts import jobs
from chat.models import AlertJob
from chat.services import chats, messages
from config.settings import accounts
from core.db import batches
from core.errors import Busy
from core.http import thread_pools
from core.ids import rising_ids
from notifications import services
from notifications.models import Send
from notifications.tasks import drain
from realtime.gateway import shapes
from tests.harness import commands, eventually
from tests.harness.exports import export_of
from tests.notifications.acting import make_users
from tests.notifications.old_rows import store_old
from tests.realtime.in_process import Client, new_person, run, until


@pytest.mark.once
def test_callers_take_turns_and_none_fills_the_queue(settings):
    settings.BELFRY_SLOW_THREADS, settings.BELFRY_SLOW_QUEUE = 1, 6
    pool = thread_pools.Pool("passwords")
    assert pool.ask("noisy", is_inside=False).is_set()
    turns = {f"{name} {n}": pool.ask(name, is_inside=False) for name in ("noisy", "quiet") for n in (1, 2, 3)}

    for name in ("noisy", "third"):
        with pytest.raises(Busy):
            pool.ask(name, is_inside=False)
    assert pool.withdraw("quiet", turns.pop("quiet 3"))
    order = []
    while turns:
        pool.leave()
        order += [turns.pop(name) and name for name in [*turns] if turns[name].is_set()]

    assert order == ["noisy 1", "quiet 1", "noisy 2", "quiet 2", "noisy 3"]


@pytest.mark.once
@pytest.mark.django_db(transaction=True)
def test_hashing_moves_to_its_pool_unless_that_would_hold_up_a_transaction(settings, monkeypatch):
    settings.PASSWORD_HASHERS = accounts.PASSWORD_HASHERS
    monkeypatch.setattr("accounts.auth.hashers.PBKDF2PasswordHasher.iterations", 1)
    moves = []

    with thread_pools.request("127.0.0.1", on_moving=lambda: moves.append("moved")):
        with transaction.atomic():
            stored = make_password("secret")
        assert moves == []
        assert check_password("secret", stored)
        assert check_password("secret", stored)
        assert (moves, thread_pools.PASSWORDS._working) == (["moved"], 1)

    assert (stored.split("$")[0], thread_pools.PASSWORDS._working) == ("pbkdf2_sha256", 0)


def test_resets_that_wait_for_a_hung_mail_server_leave_the_one_http_thread_free(start_site):
    with socket.create_server(("127.0.0.1", 0)) as hung, ThreadPoolExecutor(3) as visitors:
        env = {
            "EMAIL_URL": f"smtp://127.0.0.1:{hung.getsockname()[1]}",
            "BELFRY_OUTBOUND_TIMEOUT": 120,
            "BELFRY_HTTP_THREADS": 1,
            "BELFRY_SLOW_THREADS": 1,
            "BELFRY_SLOW_QUEUE": 2,
        }
        site = start_site(workers=0, env=env)
        ada = site.new_user(email="ada@example.com", password="a long password")

        def ask_for_reset():
            with commands.http_client(site.url) as browser:
                token = browser.get("/password-reset/").cookies["csrftoken"]
                form = {"email": "ada@example.com", "csrfmiddlewaretoken": token}
                return browser.post("/password-reset/", data=form)

        asking = [visitors.submit(ask_for_reset) for _ in range(3)]
        hung.settimeout(60)
        with hung.accept()[0]:
            [refused] = eventually(lambda: [each.result() for each in asking if each.done()])
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
            assert ada.api.get("/me").status_code == 200
            hung.close()

        assert sorted(each.result().status_code for each in asking) == [302, 302, 503]


@pytest.mark.django_db(transaction=True)
def test_large_frames_are_parsed_off_the_event_loop(monkeypatch):
    threads, parse, (_, token) = {}, shapes.parse, new_person()

    def watched(text):
        threads[len(text) > 4096] = threading.current_thread().name
        return parse(text)

    monkeypatch.setattr(shapes, "parse", watched)

    async def scenario(gateway):
        client = Client(token)
        client.send("ping", {"padding": [[]] * 5000})
        await until(lambda: "pong" in client.events())
        assert threads == {False: threading.current_thread().name, True: "parser_0"}
        await client.leave()

    run(scenario)


def test_large_chats_take_turns_in_the_schedule_and_no_mention_waits_for_them(
    owner, member, chunk, monkeypatch
):
    def say(people, *lines):
        chat, _ = chats.create_chat(creator=owner, member_ids=people, title="Chat")
        return [messages.send_message(sender=owner, chat=chat, content=each).message.id for each in lines]

    crowd = ["member", *make_users(7)]
    noisy, other = say(crowd, "One", "Two", "Three"), say(crowd, "For @member")
    say(["member"], "Just us")

    jobs.chat_alerts.run()
    assert Send.objects.get().recipients == ["member"]
    assert list(AlertJob.objects.order_by("id").values_list("message", flat=True)) == noisy + other

    order, advance = [], jobs._advance
    monkeypatch.setattr(jobs, "_advance", lambda due: (order.append(due[0].message_id), advance(due)))
    jobs.large_chat_alerts.sweep()
    assert (order[-4:], AlertJob.objects.count()) == ([noisy[1]] * 2 + [noisy[2]] * 2, 0)


def test_a_large_export_is_streamed_in_order_and_a_small_one_is_not(owner, member, key_client, monkeypatch):
    old = [
        services.Imported(id=each, recipient="owner", type="like", created_at=timezone.now(), archived=n % 2)
        for n, each in zip(range(30), rising_ids(), strict=False)
    ]
    store_old(old)
    services.notify_many([{"type": "system", "message": f"{n}", "recipients": ["owner"]} for n in range(9)])
    drain()
    whole = export_of(owner)
    monkeypatch.setattr(batches, "_KEYS_AT_ONCE", 4)
    monkeypatch.setattr(exporting, "_CHUNK_BYTES", 6000)

    chunks = list(key_client.get("/api/v1/users/owner/export").streaming_content)

    assert orjson.loads(b"".join(chunks)) == whole
    assert (len(whole["notifications"]), len(whole["deliveries"])) == (39, 18)  # in-app and email
    assert len(chunks) > 2
    assert max(map(len, chunks)) < 7000
    assert key_client.get("/api/v1/users/member/export").json()["user"]["id"] == "member"


def test_a_large_export_reaches_its_reader_whole(any_site):
    ada = any_site.new_user()
    send = {"type": "system", "data": {"text": "x" * 16_000}, "recipients": [ada.id]}
    any_site.api.post("/notifications/batch", json={"sends": [send | {"message": f"{n}"} for n in range(70)]})
    eventually(lambda: ada.api.get("/notifications/unread_count").json()["unread_count"] == 70)

    answer = any_site.api.get(f"/users/{ada.id}/export")

    assert ("Content-Length" in answer.headers, len(answer.json()["notifications"])) == (False, 70)
