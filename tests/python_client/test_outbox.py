"""The outbox in an adopter's own processes and database, against a real server."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from scripts.environment import ROOT
from tests.harness import Site, commands, eventually
from tests.harness.machine import scratch_folder, unique
from tests.harness.postgres import create_database, drop_database

OUTAGE = float(os.environ.get("OUTAGE_SECONDS", 0))  # beyond the time that a restart takes

_PRELUDE = """
import os, signal, sys, time
from django.contrib.auth.models import User
from django.db import transaction
from belfry_client.django import outbox, sender
from belfry_client.django.models import OutboxEntry

def like(post, **more):
    send = dict(type="like", entity=dict(type="post", id=post), recipients=[{ada!r}])
    outbox.notify(**send | more)

def unlike(post):
    outbox.retract(entity={{"type": "post", "id": post}})

def die():
    os.kill(os.getpid(), signal.SIGKILL)

def wait_until_sent():
    while OutboxEntry.objects.filter(refused=False).exists():
        time.sleep(0.05)
"""


class Host:
    def __init__(self, site, database_url):
        self.site = site
        self.env = commands.child_environment(
            {
                "PYTHONPATH": os.pathsep.join(
                    map(str, [Path(__file__).with_name("host"), ROOT / "clients/python"])
                ),
                "DJANGO_SETTINGS_MODULE": "settings",
                "HOST_DATABASE": database_url,
                "HOST_BELFRY_URL": site.url,
                "HOST_BELFRY_KEY": site.key,
            }
        )

    def start(self, *arguments, **env):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "django", *arguments]
        return subprocess.Popen(command, env=self.env | env, cwd=self.site.folder, text=True, **pipes)

    def manage(self, *arguments, code=0, **env):
        return finished(self.start(*arguments, **env), code)

    def begin(self, script):
        return self.start("shell", "-v0", "-c", _PRELUDE.format(ada=self.ada.id) + textwrap.dedent(script))

    def run(self, script, code=0):
        return finished(self.begin(script), code)

    def sends(self):
        """The sends of this test, oldest first. A repeat would be here, even if it was deduplicated."""
        sends = self.site.api.get("/sends", params={"limit": 100}).json()["results"]
        return [send for send in reversed(sends) if send["id"] not in self.earlier]

    def sent(self):
        return [send["entity"]["id"] for send in self.sends()]

    def inbox(self):
        return sorted(each["entity"]["id"] for each in self.ada.api.get("/notifications").json()["results"])


def finished(process, code=0):
    try:
        output = "".join(process.communicate(timeout=OUTAGE + 90))
    finally:
        process.kill()
    assert process.returncode == code, output
    return output


@pytest.fixture(scope="module")
def installed():
    server = os.environ.get("DATABASE_URL")
    url = create_database(server) if server else f"sqlite:///{scratch_folder('host')}/host.sqlite3"
    with Site() as site:
        host = Host(site, url)
        host.manage("migrate")
        yield host
    if server:
        drop_database(server, url)


@pytest.fixture
def host(installed):
    installed.ada = installed.site.new_user()
    installed.earlier = {each["id"] for each in installed.site.api.get("/sends?limit=100").json()["results"]}
    return installed


def test_only_what_commits_is_sent_even_if_its_process_dies_at_once(host):
    host.run(
        """
        with transaction.atomic():
            like("rolled back")
            transaction.set_rollback(True)
        with transaction.atomic():
            transaction.on_commit(die)
            like("committed")
        """,
        code=-9,
    )
    assert host.sent() == []

    assert "1 sent, 0 refused" in host.manage("belfry_flush")
    assert host.sent() == ["committed"]


def test_a_process_that_dies_after_belfry_has_accepted_causes_no_repeat(host):
    host.run(
        "type(OutboxEntry.objects.all()).delete = lambda rows: die()\nlike('once')\nsignal.pause()", code=-9
    )
    assert host.sent() == ["once"]

    assert "1 sent" in host.manage("belfry_flush")
    assert host.sent() == ["once"]


def test_a_stopped_belfry_holds_up_no_request_and_gets_everything_later(host):
    host.site.webs[0].kill()
    with host.begin(
        "like('1'); like('2'); unlike('1'); print('answered', flush=True); wait_until_sent()"
    ) as app:
        assert app.stdout.readline() == "answered\n"
        time.sleep(OUTAGE)
        host.site.webs[0].start()
        finished(app)

    assert host.sent() == ["1", "2"]
    eventually(lambda: host.inbox() == ["2"])


def test_flushes_at_once_keep_the_order_and_a_refused_entry_blocks_nothing(host):
    host.run(
        """
        sender.wake = lambda: None
        like("bad", type="lik")
        for post in range(20):
            like(post); unlike(post)
            if post % 2:
                like(post)
        """
    )
    assert "have to wait. 401" in host.manage("belfry_flush", code=1, HOST_BELFRY_KEY="wrong")
    assert "have to wait. 404" in host.manage("belfry_flush", code=1, HOST_BELFRY_URL=f"{host.site.url}/api")

    outputs = [*map(finished, [host.start("belfry_flush") for _ in range(2)])]

    assert host.sent() == [f"{post}" for post in range(20) for _ in range(1 + post % 2)]
    eventually(lambda: host.inbox() == sorted(f"{post}" for post in range(1, 20, 2)))
    assert all("1 refused are kept" in each and "no such type" in each for each in outputs)
    host.site.api.put("/types/lik", json={"template": "Liked"}).raise_for_status()
    assert "1 sent, 0 refused" in host.manage("belfry_flush", "--retry-refused")


@pytest.mark.once
def test_a_refused_send_that_was_retracted_is_not_sent_again(host):
    kind = unique("kind")
    host.run(
        f"""
        sender.wake = lambda: None
        for post in (1, 2, 3):
            like(post, type="{kind}", message="News")
        unlike("1")
        outbox.retract(entity=dict(type="post", id=2), recipients=["{host.ada.id}"])
        outbox.retract(entity=dict(type="post", id=3), actor="another")
        outbox.flush()
        """
    )
    host.site.api.put(f"/types/{kind}", json={"template": "News"}).raise_for_status()

    assert "2 sent, 0 refused" in host.manage("belfry_flush", "--retry-refused")
    assert host.sent() == ["2", "3"]
    eventually(lambda: {send["status"] for send in host.sends()} == {"done"})
    assert host.inbox() == ["3"]


@pytest.mark.once
def test_every_write_goes_in_order_and_user_objects_need_no_introduction(host):
    room, name = f"board:{unique('b')}", unique("lin")
    output = host.run(
        f"""
        from django.utils.functional import SimpleLazyObject
        sender.wake = lambda: None
        lin, max, gone = (User.objects.create(id=900 + n, username=f"{name}{{n}}") for n in range(3))
        with transaction.atomic():
            outbox.rooms.put("{room}", visibility="members")
            outbox.rooms.change_members("{room}", add=User.objects.filter(id=lin.id), remove=[])
            like("within", within="{room}", actor=SimpleLazyObject(lambda: max), recipients={{lin}})
            outbox.chats.create(key="{name}", members=[lin, "{host.ada.id}"], idempotency_key="café")
            outbox.on_behalf_of(lin).preferences.update(email_frequency="daily")
            outbox.retract(entity=dict(type="post", id="other"), actor=gone)
            outbox.users.delete(gone)
        print(outbox.flush())
        """
    )

    assert "refused=0, is_complete=True" in output
    lin = host.site.client(host.site.api.post("/users/900/tokens", json={}).json()["access"])
    [notification] = eventually(lambda: lin.get("/notifications").json()["results"])
    assert notification["actor"]["display_name"] == f"{name}1"
    assert lin.get("/preferences").json()["email_frequency"] == "daily"
    assert len(lin.get("/chats").json()["results"]) == 1
    assert host.site.api.get("/users/902").status_code == 404


@pytest.mark.once
def test_a_write_to_something_missing_or_forbidden_holds_up_nothing(host):
    inactive = host.site.new_user()
    host.site.api.put(f"/users/{inactive.id}", json={"is_active": False}).raise_for_status()
    chat = host.site.api.post("/chats", json={"members": [host.site.new_user().id for _ in "ab"]}).json()
    host.run(
        f"""
        import uuid
        sender.wake = lambda: None
        outbox.chats.delete(uuid.uuid4())
        outbox.chats.add_notice(uuid.uuid4(), content="Nowhere")
        outbox.messages.send("{chat["id"]}", sender="{host.ada.id}", content="I am no member")
        outbox.on_behalf_of("{inactive.id}").notifications.read(all=True)
        outbox.on_behalf_of("nobody").notifications.read(all=True)
        outbox.notifications.send_many(sends=[dict(type="lost", cancel_key=k, everyone=True) for k in "ab"])
        outbox.retract(cancel_key="a")
        like("last")
        for mistake in (
            lambda: outbox.chats.leave("1"),
            lambda: outbox.on_behalf_of("7").chats.delete("1"),
            lambda: outbox.on_behalf_of(None),
            lambda: like("unsaved", actor=User()),
        ):
            try:
                mistake()
            except (TypeError, ValueError):
                continue
            sys.exit("A mistake was stored.")
        """
    )

    assert "8 have to wait" in host.manage("belfry_flush", code=1, HOST_BELFRY_URL=f"{host.site.url}/api")
    host.run(
        """
        result, refused = outbox.flush(), OutboxEntry.objects.order_by("id")
        assert (result.sent, result.refused) == (3, 5), result
        assert [send["cancel_key"] for send in refused.last().write().fields["sends"]] == ["b"]
        refused.delete()
        """
    )
    assert host.sent() == ["last"]


@pytest.mark.once
def test_unsendable_text_holds_up_nothing_and_a_bad_profile_costs_no_other_recipient(host):
    host.run(
        """
        from belfry_client.django import configuration
        sender.wake = lambda: None
        like("half an emoji", message=chr(0xD83D))
        outbox.rooms.put("a" * 70_000, visibility="public")
        zones = {910: "UTC", 911: "Nowhere", 912: "UTC"}
        configuration.profile_of = lambda user: dict(id=user.id, timezone=zones[user.id])
        like("last", recipients=[User(id=user_id) for user_id in zones])

        result, refused = outbox.flush(), OutboxEntry.objects.order_by("id")
        assert (result.sent, result.refused) == (2, 3), result
        assert refused.last().write().fields == dict(users=[dict(id=911, timezone="Nowhere")])
        refused.delete()
        """
    )

    assert host.sent() == ["last"]
    last = host.site.client(host.site.api.post("/users/912/tokens", json={}).json()["access"])
    eventually(lambda: last.get("/notifications").json()["results"])


@pytest.mark.once
def test_a_write_without_a_key_that_timed_out_gets_time_to_finish(host):
    host.run(
        """
        import httpx
        from belfry_client import Belfry
        from belfry_client.django import configuration

        def too_slow(request):
            calls.append(request)
            raise httpx.ReadTimeout("No answer")

        calls, sender.wake = [], lambda: None
        http = httpx.Client(transport=httpx.MockTransport(too_slow))
        configuration.stand_in = Belfry("http://belfry.test", "key", http=http)
        outbox.rooms.put("board:1", visibility="public")
        outbox.flush(give_way=True), outbox.flush(give_way=True)
        OutboxEntry.objects.all().delete()
        assert len(calls) == 1, calls
        """
    )


@pytest.mark.once
def test_a_write_without_a_key_is_sent_only_by_the_flush_that_has_taken_it(host):
    host.run(
        """
        from datetime import timedelta
        from django.utils import timezone
        from belfry_client.django import flushing
        from belfry_client.django.testing import fake_belfry

        sender.wake = lambda: None
        outbox.rooms.put("board:1", visibility="public")
        outbox.rooms.put("board:1", visibility="members")
        taken = OutboxEntry.objects.filter(id=OutboxEntry.objects.earliest("id").id)
        taken.update(taken_until=timezone.now() + timedelta(hours=1))
        flushing.time = type("Clock", (), dict(sleep=lambda seconds: taken.delete()))
        with fake_belfry() as fake:
            outbox.flush()
        assert [call.fields for call in fake.calls] == [dict(visibility="members")], fake.calls
        """
    )


@pytest.mark.once
def test_the_entries_of_version_0_2_are_still_sent(host):
    host.run(
        """
        import json
        send = dict(type="like", recipients=["old"])
        for call, body in [
            ("put_user", dict(id="old", display_name="Old")),
            *(("notify", send | dict(entity=dict(type="post", id=post))) for post in "12"),
            ("retract", dict(entity=dict(type="post", id="1"))),
        ]:
            OutboxEntry.objects.create(call=call, body=json.dumps(body))
        assert outbox.flush().sent == 4
        """
    )

    old = host.site.client(host.site.api.post("/users/old/tokens", json={}).json()["access"])
    eventually(lambda: [row["entity"]["id"] for row in old.get("/notifications").json()["results"]] == ["2"])


@pytest.mark.once
def test_the_outbox_has_every_write_that_a_key_can_make(host):
    host.run(
        """
        from operator import attrgetter
        from belfry_client import operations
        from belfry_client.base import Operation

        left_out = {"attachments.upload", "types.preview", "users.token"}
        for call in vars(operations).values():
            if isinstance(call, Operation) and call.method != "GET" and call.name not in left_out:
                for caller in call.callers:
                    attrgetter(call.name)(outbox if caller == "key" else outbox.on_behalf_of("7"))
        """
    )


@pytest.mark.embedded
def test_sqlite_with_deferred_transactions_is_warned_of(host):
    assert "belfry_client.W002" in host.manage("check")
    assert "belfry_client.W002" not in host.manage("check", "--settings=settings_with_a_router")


@pytest.mark.once
def test_the_token_route_the_tag_and_the_fake(host):
    output = host.run(
        f"""
        from django.core.management import call_command
        from django.template import Context, Engine
        from django.test import Client
        from belfry_client.django import client
        from belfry_client.django.testing import fake_belfry

        call_command("makemigrations", "belfry_client", "--check", "--dry-run", verbosity=0)
        user, browser = User.objects.create(username="{unique("grace")}", first_name="Grace"), Client()
        assert browser.get("/belfry/token").status_code == 401
        browser.force_login(user)
        answer = browser.get("/belfry/token")
        assert "no-store" in answer["Cache-Control"]
        print(answer.json()["access"])

        other = User.objects.create(username="{unique("bo")}@example.com", email="n/a")
        browser = Client()
        browser.force_login(other)
        assert browser.get("/belfry/token").status_code == 200
        assert "@" not in client().users.get(other.id).display_name
        client().users.put(other.id, is_active=False)
        assert browser.get("/belfry/token").status_code == 403

        engine = Engine(libraries={{"belfry": "belfry_client.django.templatetags.belfry"}})
        page = engine.from_string("{{% load belfry %}}{{% belfry_inbox tenant=t %}}")
        print(page.render(Context(dict(t='"><'))))
        chats = engine.from_string("{{% load belfry %}}{{% belfry_chats %}}").render(Context())
        assert "/static/belfry/chats-element.js" in chats and "<belfry-chats " in chats

        with fake_belfry() as fake:
            outbox.put_user(user)
            like("faked", recipients=User.objects.filter(id=user.id).values_list("id", flat=True))
        assert (fake.sends[0]["recipients"], fake.users.get(user.id).display_name) == ([user.id], "Grace")
        """
    )
    token, tag = [line for line in output.splitlines() if not line.startswith(("Unauthorized", "Forbidden"))]

    assert host.site.client(token).get("/me").json()["display_name"] == "Grace"
    assert '<belfry-inbox tenant="&quot;&gt;&lt;" token-url="/belfry/token"' in tag
    assert host.sent() == []
