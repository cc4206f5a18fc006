"""A form that is sent twice is done once."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.conf import settings
from django.test import Client

from community.models import Group
from core.http import repeated_forms
from core.models import IdempotencyRecord
from tests.harness.fixtures.browser import log_in
from tests.site.people import PASSWORD, is_logged_in


def token_of(client, path):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(path).text)[1]}


@pytest.fixture
def client(ada, settings):
    settings.BELFRY_COMMUNITY = True
    client = Client(enforce_csrf_checks=True)
    client.force_login(ada)
    return client


def test_the_same_form_is_done_once_and_a_fresh_page_does_it_again(client):
    form = token_of(client, "/groups/") | {"name": "Ringers"}

    first, second = (client.post("/groups/new/", form) for _ in range(2))

    assert (second.url, Group.objects.count()) == (first.url, 1)
    assert "sent twice, and done once" in client.get(second.url).text
    client.post("/groups/new/", form | {"name": "Other"})
    client.post("/groups/new/", form | token_of(client, "/groups/"))
    assert Group.objects.count() == 3


def test_a_refused_form_and_one_that_needs_a_login_can_be_sent_again(client, ada):
    token = token_of(client, "/groups/")
    assert [client.post("/groups/new/", token).status_code for _ in range(2)] == [400, 400]

    del client.cookies[settings.SESSION_COOKIE_NAME]
    assert client.post("/groups/new/", token | {"name": "Ringers"}).url.startswith("/login/")
    assert not IdempotencyRecord.objects.exists()


def test_a_repeat_of_a_form_that_never_finished_says_so(client, monkeypatch):
    form = token_of(client, "/groups/") | {"name": "Ringers"}
    client.post("/groups/new/", form)
    IdempotencyRecord.objects.update(status=0, answer="")
    monkeypatch.setattr(repeated_forms, "LONGEST_WAIT", 0)

    assert "may have worked" in client.post("/groups/new/", form).text
    assert Group.objects.count() == 1


def test_a_repeated_login_gets_its_cookie(visitor, ada):
    form = token_of(visitor, "/login/") | {"username": "ada", "password": PASSWORD}
    visitor.post("/login/", form)
    visitor.cookies.clear()  # the browser dropped that answer

    visitor.post("/login/", form)

    assert is_logged_in(visitor)


def test_repeats_that_race_on_every_server_make_one_chat(site):
    ada, ben = site.new_user("ada"), site.new_user("ben")
    with httpx.Client(cookies={settings.SESSION_COOKIE_NAME: log_in(site, ada)}) as browser:
        form = token_of(browser, f"{site.url}/chat/new/") | {"user": ben.id, "title": "Ringers"}
        with ThreadPoolExecutor(6) as pool:
            answers = list(
                pool.map(lambda web: browser.post(f"{web.url}/chat/new/", data=form), site.webs * 3)
            )

    (chat,) = ada.api.get("/chats").json()["results"]
    assert {each.headers["Location"] for each in answers} == {f"/chat/{chat['id']}/"}
