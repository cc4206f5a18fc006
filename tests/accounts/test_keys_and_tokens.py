from io import StringIO

import jwt
import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from accounts.auth.tokens import issue_tokens
from accounts.models import ApiKey
from accounts.services import upsert_user
from tests.harness.machine import unique

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough one"


def get(path, secret):
    return APIClient().get(f"/api/v1{path}", HTTP_AUTHORIZATION=f"Bearer {secret}")


def log_in(**body):
    return APIClient().post("/api/v1/auth/token", body, format="json")


def apikey(*arguments):
    call_command("apikey", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_key_is_printed_alone_stored_hashed_scoped_and_revocable(member):
    secret = apikey("create", "backend", "--scope", "users").removesuffix("\n")

    assert secret not in str(ApiKey.objects.values().get()) + apikey("list")
    assert get(f"/users/{member.id}", secret).status_code == 200
    assert get("/rooms/post:1", secret).json()["error"]["code"] == "missing_scope"
    apikey("revoke", "backend")
    assert get(f"/users/{member.id}", secret).status_code == 401
    with pytest.raises(CommandError, match="No working key"):
        apikey("revoke", "backend")


@pytest.mark.parametrize(
    "change", [{"iss": "other"}, {"aud": "other"}, {"iss": None}, {"aud": None}, {"sid": None}]
)
def test_token_needs_our_issuer_and_audience(member, settings, change):
    claims = jwt.decode(issue_tokens(member)["access"], options={"verify_signature": False})
    changed = {name: value for name, value in (claims | change).items() if value is not None}

    assert get("/me", jwt.encode(claims, settings.SECRET_KEY)).status_code == 200
    assert get("/me", jwt.encode(changed, settings.SECRET_KEY)).json()["error"]["code"] == "invalid_token"


def test_login_by_name_or_email_and_refresh(member):
    upsert_user(user_id=member.id, fields={"password": PASSWORD, "email": "Member@example.com"})

    assert log_in(username=member.username, password="wrong").status_code == 401
    assert log_in(username=member.username, password=PASSWORD).status_code == 200
    tokens = log_in(email="member@EXAMPLE.com", password=PASSWORD).json()
    fresh = APIClient().post("/api/v1/auth/refresh", {"refresh": tokens["refresh"]}, format="json").json()
    assert get("/me", fresh["access"]).json()["id"] == member.id


def test_wrong_passwords_pause_logins(member, settings):
    settings.AXES_FAILURE_LIMIT = 3
    upsert_user(user_id=member.id, fields={"password": PASSWORD})
    for _ in range(3):
        log_in(username=member.username, password="wrong")

    answer = log_in(username=member.username, password=PASSWORD)

    assert (answer.status_code, answer["Retry-After"], answer.json()["error"]["code"]) == (
        429,
        "300",
        "too_many_logins",
    )


@pytest.mark.parametrize(
    ("guessers", "neighbour"),
    [
        (["2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:1:ffff::3"], "2001:db8:0:2::1"),
        (["::ffff:192.0.2.1"] * 3, "::ffff:192.0.2.2"),
        (["64:ff9b::192.0.2.1"] * 3, "64:ff9b::192.0.2.2"),
        ([""] * 3, "192.0.2.1"),
    ],
)
def test_a_pause_covers_all_addresses_of_one_client_and_no_other(member, settings, guessers, neighbour):
    settings.AXES_FAILURE_LIMIT = 2
    upsert_user(user_id=member.id, fields={"password": PASSWORD})

    def status(address, password):
        body = {"username": member.username, "password": password}
        return APIClient(REMOTE_ADDR=address).post("/api/v1/auth/token", body, format="json").status_code

    for address in guessers[:2]:
        status(address, "wrong")

    assert (status(guessers[2], PASSWORD), status(neighbour, PASSWORD)) == (429, 200)


def test_old_tokens_stay_dead_after_reactivation(member):
    token = issue_tokens(member)["access"]

    for is_active in (False, True):
        upsert_user(user_id=member.id, fields={"is_active": is_active})

    assert get("/me", token).json()["error"]["code"] == "revoked"


def test_password_set_through_django_ends_tokens(member):
    token = issue_tokens(member)["access"]

    member.set_password(PASSWORD)
    member.save()

    assert get("/me", token).status_code == 401
    assert get("/me", issue_tokens(member)["access"]).status_code == 200


def test_cookie_login_needs_the_csrf_token_to_change_anything(member):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(member, "accounts.logins.NameOrEmailBackend")

    assert client.get("/api/v1/me").status_code == 200
    assert client.patch("/api/v1/me", {"locale": "de"}, format="json").status_code == 403


@pytest.mark.parametrize("limit", ["KEY", "USER", "ADDRESS"])
def test_rest_calls_are_rate_limited(key_client, client_for, settings, limit):
    user, _ = upsert_user(user_id=unique("ada"), fields={})
    setattr(settings, f"BELFRY_{limit}_BURST", 2)
    setattr(settings, f"BELFRY_{limit}_RATE", 0.1)
    call = {
        "KEY": lambda: key_client.get(f"/api/v1/users/{user.id}"),
        "USER": lambda: client_for(user).get("/api/v1/me"),
        "ADDRESS": lambda: APIClient(REMOTE_ADDR="127.0.0.77").post(
            "/api/v1/auth/refresh", {}, format="json"
        ),
    }[limit]

    answers = [call() for _ in range(3)]

    assert [answer.status_code == 429 for answer in answers] == [False, False, True]
    assert 1 <= int(answers[-1]["Retry-After"]) <= 10
