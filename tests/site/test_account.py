import pytest
from django.test import Client

from accounts.models import Block, User
from accounts.services import upsert_user
from tests.site.people import MARKUP, PASSWORD, is_logged_in

PROFILE = {"display_name": "Ada L", "timezone": "Europe/Berlin", "locale": "en"}


def test_profile_is_saved(as_ada, ada):
    as_ada.post("/settings/profile/", {**PROFILE, "locale": "de"})
    ada.refresh_from_db()
    assert (ada.display_name, ada.timezone, ada.locale) == ("Ada L", "Europe/Berlin", "de")
    assert '<html lang="de">' in as_ada.get("/settings/profile/").text


def test_language_without_words_reads_english_and_survives_a_save(as_ada, ada):
    upsert_user(user_id=ada.id, fields={"locale": "pt-BR"})
    assert '<html lang="en">' in as_ada.get("/settings/profile/").text
    assert as_ada.post("/settings/profile/", {**PROFILE, "locale": "pt-BR"}).status_code == 302


def test_bad_time_zone_keeps_what_was_typed_and_stores_nothing(as_ada, ada):
    answer = as_ada.post("/settings/profile/", {**PROFILE, "timezone": "Mars/Olympus"})
    assert list(answer.context["form"].errors) == ["timezone"]
    assert 'value="Ada L"' in answer.text
    assert User.objects.get(id=ada.id).display_name == "Ada"


@pytest.mark.parametrize(("password", "changed"), [(PASSWORD, True), ("wrong", False)])
def test_changing_the_email_takes_the_password(as_ada, ada, password, changed):
    as_ada.post("/settings/email/", {"email": "new@example.com", "password": password})
    assert User.objects.get(id=ada.id).email == ("new@example.com" if changed else ada.email)


def change_password(client, old):
    new = "a bell at midnight"
    return client.post(
        "/settings/password/", {"old_password": old, "new_password1": new, "new_password2": new}
    )


def test_changing_the_password_keeps_this_login_and_ends_the_others(as_ada, ada):
    other = Client()
    other.force_login(ada)
    assert "not your password" in change_password(as_ada, "wrong").text
    assert is_logged_in(other)

    change_password(as_ada, PASSWORD)

    assert is_logged_in(as_ada)
    assert not is_logged_in(other)


def test_guessing_the_current_password_is_throttled(as_ada, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        change_password(as_ada, "wrong")
    assert change_password(as_ada, PASSWORD).status_code == 429


def test_export_downloads_own_data_within_a_limit(as_ada, ada, settings):
    settings.BELFRY_EXPORTS_PER_HOUR = 1
    answer = as_ada.post("/settings/data/export/")
    assert answer["Content-Disposition"].startswith("attachment")
    assert answer.json()["user"]["id"] == ada.id
    assert as_ada.post("/settings/data/export/").status_code == 429


def test_deleting_the_account_takes_the_password(as_ada, ada):
    as_ada.post("/settings/data/", {"password": "wrong"})
    assert is_logged_in(as_ada)

    answer = as_ada.post("/settings/data/", {"password": PASSWORD}, follow=True)

    assert "Your account is deleted" in answer.text
    assert not User.objects.filter(id=ada.id).exists()


def test_blocking_and_unblocking(as_ada, ada, member):
    upsert_user(user_id=member.id, fields={"display_name": MARKUP})
    page = as_ada.post("/settings/blocked/", {"username": "@Member"}, follow=True).text
    assert Block.objects.filter(blocker=ada, blocked=member).exists()
    assert "&lt;b&gt;bold" in page
    assert "<b>" not in page

    as_ada.post("/settings/blocked/remove/", {"user": "member"})
    assert not Block.objects.exists()


@pytest.mark.parametrize(
    ("name", "reason"), [("ada", "cannot block yourself"), ("nobody", "You know nobody")]
)
def test_impossible_block_says_why(as_ada, name, reason):
    assert reason in as_ada.post("/settings/blocked/", {"username": name}).text


@pytest.mark.parametrize("target", ["//example.com", "https://example.com", "/\\example.com", "/a\nb"])
def test_forms_lead_back_only_to_this_site(as_ada, member, target):
    answer = as_ada.post("/settings/blocked/", {"username": "member", "next": target})
    assert answer.url == "/settings/blocked/"
