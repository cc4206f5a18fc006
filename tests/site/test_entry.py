import re

import pytest
from django.core import mail
from django.test import Client

from accounts.models import User
from accounts.services import upsert_user
from tests.harness.machine import unique
from tests.site.people import PASSWORD, is_logged_in

NEW_PASSWORD = "a bell at midnight"


@pytest.fixture(autouse=True)
def _email(settings):
    settings.BELFRY_EMAIL_CONFIGURED = True


@pytest.mark.parametrize("name", ["ada", "ADA", "{id}@EXAMPLE.com"])
def test_login_by_name_or_email_leads_to_the_page_that_was_asked_for(visitor, ada, name):
    asked = visitor.get("/settings/profile/")
    answer = visitor.post(asked.url, {"username": name.format(id=ada.id), "password": PASSWORD})
    assert answer.url == "/settings/profile/"
    assert is_logged_in(visitor)


def test_login_never_leads_to_another_site(visitor, ada):
    answer = visitor.post("/login/", {"username": "ada", "password": PASSWORD, "next": "//example.com/"})
    assert answer.url == "/inbox/"


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_wrong_password_and_unknown_name_read_alike(visitor, ada, name):
    assert "do not match" in visitor.post("/login/", {"username": name, "password": "wrong"}).text
    assert not is_logged_in(visitor)


def test_repeated_wrong_passwords_pause_logins(visitor, ada, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        visitor.post("/login/", {"username": "ada", "password": "wrong"})
    answer = visitor.post("/login/", {"username": "ada", "password": PASSWORD})
    assert answer.status_code == 429
    assert "Too many wrong passwords" in answer.text
    assert not is_logged_in(visitor)


def test_logout_takes_a_post_and_clears_what_the_browser_kept(as_ada):
    assert as_ada.get("/logout/").status_code == 405
    answer = as_ada.post("/logout/")
    assert (answer.url, answer["Clear-Site-Data"]) == ("/login/", '"storage"')
    assert not is_logged_in(as_ada)


def sign_up(client, **fields):
    return client.post("/signup/", {"username": "bea", "password": PASSWORD, **fields})


@pytest.mark.parametrize(("guess", "zone"), [("Asia/Tokyo", "Asia/Tokyo"), ("Mars/Olympus", "UTC")])
def test_sign_up_logs_in_with_the_browsers_zone_and_language(visitor, settings, guess, zone):
    settings.BELFRY_SIGNUP = True
    visitor.defaults["HTTP_ACCEPT_LANGUAGE"] = "de-AT"
    sign_up(visitor, timezone=guess, is_staff="on")
    user = User.objects.get(username="bea")
    assert (user.timezone, user.locale, user.is_staff) == (zone, "de", False)
    assert user.check_password(PASSWORD)
    assert is_logged_in(visitor)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("username", "ADA"),
        ("username", "ada@example.com"),
        ("username", "two words"),
        ("username", "b" * 41),
        ("display_name", "nul\x00"),
        ("email", "nowhere"),
        ("password", "short"),
        ("password", "password123"),
    ],
)
def test_sign_up_names_the_bad_field_and_stores_nothing(visitor, ada, settings, field, value):
    settings.BELFRY_SIGNUP = True
    assert list(sign_up(visitor, **{field: value}).context["form"].errors) == [field]
    assert User.objects.count() == 1


def test_sign_up_can_be_turned_off(visitor, settings):
    settings.BELFRY_SIGNUP = False
    assert sign_up(visitor).status_code == 404
    assert "/signup/" not in visitor.get("/login/").text
    assert not User.objects.exists()


def test_sign_ups_from_one_address_are_limited(visitor, settings):
    settings.BELFRY_SIGNUP, settings.BELFRY_SIGNUPS_PER_HOUR = True, 2
    assert [sign_up(visitor, username=name).status_code for name in "abc"] == [302, 302, 429]


def ask_for_reset(client, email):
    return client.post("/password-reset/", {"email": email})


def reset_link():
    return re.search(r"http://testserver(\S+)", mail.outbox[-1].body)[1]


def test_reset_link_sets_a_password_once_and_ends_other_logins(visitor, ada, as_ada):
    ask_for_reset(visitor, ada.email)
    form = visitor.get(reset_link()).url
    visitor.post(form, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})

    assert not is_logged_in(as_ada)
    assert "no longer works" in Client().get(reset_link(), follow=True).text
    visitor.post("/login/", {"username": "ada", "password": NEW_PASSWORD})
    assert is_logged_in(visitor)


def test_reset_link_expires(visitor, ada, settings):
    ask_for_reset(visitor, ada.email)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert "no longer works" in visitor.get(reset_link(), follow=True).text


def test_reset_does_not_tell_who_has_an_account(visitor, ada, member):
    emails = [ada.email, member.email, "nobody@example.com"]
    assert {ask_for_reset(visitor, email).url for email in emails} == {"/password-reset/sent/"}
    assert [message.to for message in mail.outbox] == [[ada.email]]


def test_resets_are_limited_by_address_and_by_mailbox(visitor, settings):
    settings.BELFRY_RESETS_PER_HOUR = 1
    first, second = (f"{unique('box')}@example.com" for _ in range(2))
    assert ask_for_reset(visitor, first).status_code == 302
    assert ask_for_reset(visitor, second).status_code == 429
    assert ask_for_reset(Client(REMOTE_ADDR="192.0.2.7"), first.upper()).status_code == 429


def test_reset_says_so_when_the_site_cannot_send_email(visitor, ada, settings):
    settings.BELFRY_EMAIL_CONFIGURED = False
    assert "cannot send email" in ask_for_reset(visitor, ada.email).text


def test_reset_link_ignores_the_host_header_where_any_is_allowed(visitor, ada, settings):
    settings.ALLOWED_HOSTS, settings.BELFRY_PUBLIC_URL = ["*"], "https://belfry.example.com"
    ask_for_reset(visitor, ada.email)
    assert "\nhttps://belfry.example.com/password-reset/" in mail.outbox[0].body


def test_an_exact_username_wins_at_login(visitor, ada):
    upsert_user(user_id="twin", fields={"username": "Ada", "password": NEW_PASSWORD})

    def who(name, password):
        visitor.logout()
        visitor.post("/login/", {"username": name, "password": password})
        return visitor.session.get("_auth_user_id")

    assert (who("ada", PASSWORD), who("Ada", NEW_PASSWORD)) == (ada.id, "twin")
    assert (who("Ada", PASSWORD), who("ADA", NEW_PASSWORD)) == (None, "twin")


def test_a_reset_ends_a_lockout(visitor, ada, settings):
    settings.AXES_FAILURE_LIMIT = 2
    for name in ("ADA", "a\u200bda", ada.email, ada.email):
        visitor.post("/login/", {"username": name, "password": "wrong"})
    assert visitor.post("/login/", {"username": "ada", "password": PASSWORD}).status_code == 429

    ask_for_reset(visitor, ada.email)
    visitor.post(
        visitor.get(reset_link()).url, dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)
    )

    for name in (ada.email, "ada"):
        assert visitor.post("/login/", {"username": name, "password": NEW_PASSWORD}).status_code == 302


def test_the_owner_of_an_address_is_told_when_another_account_takes_it(visitor, ada, settings):
    settings.BELFRY_SIGNUP = True
    sign_up(visitor, email=ada.email.upper())
    for address in ("bea@example.com", ada.email):
        visitor.post("/settings/email/", {"email": address, "password": PASSWORD})

    assert [each.to for each in mail.outbox] == [[ada.email]] * 2
    assert "The account bea at" in mail.outbox[0].body
