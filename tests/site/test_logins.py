import copy

from django.contrib.auth.signals import user_logged_out
from django.test import Client

from accounts.auth.login_list import logins_of
from notifications.transports.devices import devices_of
from notifications.transports.models import Device
from tests.harness.fixtures.cast import client_with
from tests.site.people import PASSWORD

FIREFOX = "Mozilla/5.0 (Android 14; Mobile; rv:130.0) Gecko/130.0 Firefox/130.0"


def log_in(**headers):
    browser = Client(headers=headers)
    assert browser.post("/login/", {"username": "ada", "password": PASSWORD}).status_code == 302
    return browser


def test_ending_a_login_logs_that_browser_out_and_ends_its_push(ada):
    laptop, phone = log_in(), log_in(user_agent=FIREFOX)
    lost = logins_of(ada).get(platform="Firefox, Android")
    Device.objects.create(user=ada, transport="fcm", token="t", login_id=lost.id, stamp=ada.stamp)
    page = laptop.get("/settings/devices/").text
    assert ("Firefox, Android" in page, page.count('name="login"'), page.count("This browser")) == (
        True,
        1,
        1,
    )

    laptop.post("/settings/devices/log-out/", {"login": lost.id})

    assert (phone.get("/inbox/").status_code, phone.get("/api/v1/me").status_code) == (302, 401)
    assert not devices_of(ada).exists()
    assert [each["current"] for each in laptop.get("/api/v1/logins").json()["results"]] == [True]


def test_a_session_that_outlasts_the_others_stays_listed_and_can_be_ended(ada):
    laptop, _ = log_in(), log_in()
    laptop.post("/settings/devices/log-out-others/")
    [kept] = logins_of(ada)

    log_in().post("/settings/devices/log-out/", {"login": kept.id})

    assert laptop.get("/inbox/").status_code == 302


def test_an_apps_login_is_listed_once_and_ends_with_its_refresh_token(ada, visitor, client_for, member):
    def call(path, **body):
        return visitor.post(f"/api/v1/auth/{path}", body, content_type="application/json")

    first = call("token", username="ada", password=PASSWORD).json()
    app = client_with(call("refresh", refresh=first["refresh"]).json()["access"])
    [login] = app.get("/api/v1/logins").json()["results"]

    assert client_for(member).delete(f"/api/v1/logins/{login['id']}").status_code == 404
    assert client_for(ada).delete(f"/api/v1/logins/{login['id']}").status_code == 204
    assert (app.get("/api/v1/me").status_code, call("refresh", refresh=first["refresh"]).status_code) == (
        401,
        401,
    )


def test_the_session_is_gone_by_the_time_that_a_logout_closes_its_sockets(ada):
    """A tab asks who is logged in as soon as its socket closes, and stays open if the answer is its user."""
    browser, tab, answers = log_in(), Client(), []
    tab.cookies = copy.deepcopy(browser.cookies)

    def ask(**extra):
        answers.append(tab.get("/who/").content == ada.id.encode())

    ask()
    user_logged_out.connect(ask)  # It runs after Belfry's own receiver, and before Django ends the session.
    try:
        browser.post("/logout/")
    finally:
        user_logged_out.disconnect(ask)

    assert answers == [True, False]
