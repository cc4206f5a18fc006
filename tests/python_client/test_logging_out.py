"""Logging out of an adopter's Django project ends that browser's tokens and push in Belfry."""

import textwrap

import pytest

from tests.embed.test_push_and_prefix import subscription
from tests.harness import Site
from tests.harness.machine import scratch_folder, unique
from tests.python_client.test_outbox import Host

pytestmark = pytest.mark.once

_PRELUDE = """
from django.conf import settings
from django.test import Client
from belfry_client import Belfry, BelfryError
from belfry_client.django import client

settings.SESSION_ENGINE = "django.contrib.sessions.backends.{engine}"
ada, bo = (User.objects.create(username=name) for name in {names!r})
subscriptions = {subscriptions!r}

def log_in(browser, user):
    browser.post("/login/" + user.username)
    return Belfry(settings.BELFRY_URL, browser.get("/belfry/token").json()["access"])

def with_push(belfry):
    belfry.devices.register(**subscriptions.pop())
    return belfry

def works(belfry):
    wait_until_sent()
    try:
        return bool(belfry.me.get())
    except BelfryError as error:
        assert error.code == "revoked", error
        return False

def devices(user):
    wait_until_sent()
    return len(list(client().users.devices(user.pk)))
"""


@pytest.fixture(scope="module")
def host():
    env = dict.fromkeys(["BELFRY_WEB_PUSH_HOSTS", "BELFRY_WEB_PUSH_PRIVATE_NETWORKS"], "127.0.0.1")
    with Site(env=env | {"BELFRY_OUTBOUND": "false"}) as site:
        host = Host(site, f"sqlite:///{scratch_folder('host')}/host.sqlite3")
        host.manage("migrate")
        host.ada = site.new_user()
        yield host


@pytest.fixture(params=["db", "signed_cookies"])
def run(request, host):
    endpoints = [f"https://127.0.0.1/{unique('push')}" for _ in range(2)]
    prelude = _PRELUDE.format(
        engine=request.param,
        names=[unique("ada"), unique("bo")],
        subscriptions=[subscription() | {"endpoint": endpoint} for endpoint in endpoints],
    )
    return lambda script: host.run(prelude + textwrap.dedent(script))


def test_it_ends_that_session_alone_and_the_next_login_works(run):
    run(
        """
        laptop, phone = Client(), Client()
        first, on_phone = with_push(log_in(laptop, ada)), with_push(log_in(phone, ada))
        second = log_in(laptop, ada)
        assert devices(ada) == 2

        laptop.post("/logout")
        again = log_in(laptop, ada)

        assert [works(belfry) for belfry in (first, second, on_phone, again)] == [False, False, True, True]
        assert devices(ada) == 1
        """
    )


def test_push_outlasts_an_expired_session_until_a_logout_or_another_user(run):
    run(
        """
        for leave in (lambda: browser.post("/logout"), lambda: log_in(browser, bo)):
            browser = Client()
            first = with_push(log_in(browser, ada))
            del browser.cookies["sessionid"]
            log_in(browser, ada)
            assert devices(ada) == 1

            leave()

            assert (works(first), devices(ada)) == (False, 0)
        """
    )


def test_a_login_that_was_ended_in_belfry_gets_a_new_token(run):
    run(
        """
        browser = Client()
        for _ in range(2):
            belfry = log_in(browser, ada)
            assert works(belfry)
            belfry.auth.log_out()
        """
    )
