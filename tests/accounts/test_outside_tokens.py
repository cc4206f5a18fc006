import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from accounts.auth import jwks, revocation
from accounts.auth.credentials import revoked_among
from accounts.auth.tokens import authenticate_token
from accounts.models import User
from accounts.personal_data import privacy
from accounts.services import upsert_user
from notifications.transports.models import Device
from scripts.environment import ROOT
from tests.harness.commands import child_environment
from tests.harness.fixtures.cast import client_with

SECRET = "the-adopters-own-secret-" * 3
ISSUER = "https://app.example.com"
CONFIGURED = {"BELFRY_JWT_SECRET": SECRET, "BELFRY_JWT_ISSUER": ISSUER, "BELFRY_JWT_AUDIENCE": "bell"}


@pytest.fixture(autouse=True)
def _configured(settings):
    for name, value in CONFIGURED.items():
        setattr(settings, name, value)


def token(key=SECRET, algorithm="HS256", kid=None, **claims):
    now = time.time()
    claims = {"iss": ISSUER, "aud": "bell", "sub": "owner", "iat": now, "exp": now + 600} | claims
    given = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(given, key, algorithm, headers={"kid": kid} if kid else None)


def answer_to(secret):
    """The user's id, or the error's code."""
    body = client_with(secret).get("/api/v1/me").json()
    return body.get("id") or body["error"]["code"]


def test_both_kinds_of_token_work_side_by_side(owner, client_for):
    assert answer_to(token()) == "owner"
    assert client_for(owner).get("/api/v1/me").status_code == 200


def test_none_is_accepted_until_it_is_configured(owner, settings):
    settings.BELFRY_JWT_ISSUER = settings.BELFRY_JWT_SECRET = ""
    assert answer_to(token()) == "invalid_token"


@pytest.mark.parametrize(
    "fault",
    [
        {"key": "another-secret-" * 4},
        {"algorithm": "HS512"},
        {"algorithm": "none", "key": None},
        {"iss": "https://other.example.com"},
        {"aud": "billing"},
        {"aud": None},
        {"exp": None},
        {"exp": "9999999999"},
        {"exp": [1]},
        {"exp": 1e300},
        {"iat": "1"},
        {"nbf": 2**33},
        {"sub": None},
        {"sub": "a/b"},
        {"sub": ["owner"]},
        {"token_type": "refresh"},
    ],
    ids=str,
)
def test_a_faulty_token_is_refused(owner, fault):
    assert answer_to(token(**fault)) == "invalid_token"


COGNITO = {"aud": None, "client_id": "1example23", "token_use": "access"}
CLERK = {"aud": None, "azp": "https://app.example.com", "sid": "sess_1", "sts": "active"}


@pytest.mark.parametrize("audience", ["bell", ""])
@pytest.mark.parametrize(
    ("claims", "accepted"),
    [
        (COGNITO, True),
        (CLERK, True),
        (COGNITO | {"client_id": "another"}, False),
        (COGNITO | {"client_id": ["1example23"]}, False),
        (COGNITO | {"aud": "billing"}, False),
        (COGNITO | {"azp": "https://other.example.com"}, False),
        (CLERK | {"azp": None}, False),
        (CLERK | {"azp": None, "aud": ""}, False),
        (CLERK | {"azp": None, "aud": [""]}, False),
        (CLERK | {"sts": "pending"}, False),
    ],
    ids=str,
)
def test_a_token_without_aud_needs_a_known_client(owner, settings, audience, claims, accepted):
    settings.BELFRY_JWT_AUDIENCE = audience
    settings.BELFRY_JWT_CLIENTS = ["1example23", "https://app.example.com"]
    assert answer_to(token(**claims)) == ("owner" if accepted else "invalid_token")


def test_a_client_does_not_stand_in_for_the_audience_unless_it_is_listed(owner):
    assert answer_to(token(aud=None, client_id="bell", azp="bell")) == "invalid_token"
    assert answer_to(token(aud=["billing", "bell"], azp="anyone")) == "owner"


@pytest.mark.parametrize("ago", [1, 1000])
def test_an_expired_token_says_so(owner, ago):
    assert answer_to(token(exp=time.time() - ago)) == "token_expired"


def test_the_issuers_clock_may_be_a_little_ahead(owner, settings):
    early = token(iat=time.time() + 25)
    assert answer_to(early) == "owner"
    settings.BELFRY_JWT_LEEWAY = 0
    assert answer_to(early) == "invalid_token"


def test_the_user_may_be_an_integer_in_another_claim(db, settings):
    upsert_user(user_id="7", fields={})
    assert answer_to(token(sub=7)) == "7"
    settings.BELFRY_JWT_USER_CLAIM = "user_id"
    assert answer_to(token(user_id=7)) == "7"


@pytest.mark.parametrize(
    ("claims", "answer"),
    [
        ({"sts": "pending"}, "invalid_token"),
        ({"sts": "active"}, "owner"),
        ({"role": "authenticated", "is_anonymous": True}, "anonymous_user"),
        ({"role": "authenticated", "is_anonymous": False}, "owner"),
        ({"firebase": {"sign_in_provider": "anonymous"}}, "anonymous_user"),
        ({"firebase": {"sign_in_provider": "password"}}, "owner"),
    ],
    ids=str,
)
def test_only_a_full_login_counts(owner, claims, answer):
    assert answer_to(token(**claims)) == answer


@pytest.mark.parametrize(
    ("name", "is_shown"),
    [("ada@example.com", False), ("+14155550123", False), ("(415) 555-0123", False), ("ada1815", True)],
)
def test_an_address_or_a_phone_number_becomes_no_public_name(db, settings, name, is_shown):
    settings.BELFRY_JWT_CREATE_USERS = True

    assert answer_to(token(sub="new", preferred_username=name, name=name)) == "new"

    names = User.objects.values_list("username", "display_name").get(id="new")
    assert names == ((name, name) if is_shown else ("new", ""))


def test_the_previous_secret_still_works(owner, settings):
    settings.BELFRY_JWT_SECRET, settings.BELFRY_JWT_PREVIOUS_SECRET = "new-" * 10, SECRET
    assert answer_to(token()) == answer_to(token("new-" * 10)) == "owner"


def test_users_are_created_on_first_sight_only_when_asked(owner, settings):
    first = token(sub="new", name="Ada", preferred_username="owner", zoneinfo="Mars", email="a@example.com")
    assert answer_to(first) == "unknown_user"

    settings.BELFRY_JWT_CREATE_USERS = True
    assert answer_to(first) == answer_to(token(sub="new", name="Other", is_staff=True)) == "new"
    made = User.objects.values_list("username", "display_name", "timezone", "email", "is_staff").get(id="new")
    assert made == ("new", "Ada", "UTC", "a@example.com", False)


def test_no_token_brings_an_erased_user_back(owner, settings):
    settings.BELFRY_JWT_CREATE_USERS = True
    old = token(iat=time.time() - 5)
    privacy.erase_user(user=owner)

    assert answer_to(token()) == "revoked"
    assert not User.objects.exists()

    upsert_user(user_id="owner", fields={})
    assert (answer_to(old), answer_to(token())) == ("revoked", "owner")


def test_revoking_ends_earlier_tokens_and_their_sockets(owner):
    earlier, undated = token(), token(iat=None)
    _, held_by_socket = authenticate_token(undated)
    assert not revoked_among([held_by_socket])

    revocation.revoke_all(user_ids=[owner.id])

    assert revoked_among([held_by_socket]) == {held_by_socket}
    assert [answer_to(earlier), answer_to(undated), answer_to(token())] == ["revoked", "revoked", "owner"]


def test_a_deactivated_user_is_refused(owner):
    upsert_user(user_id=owner.id, fields={"is_active": False})
    assert answer_to(token()) == "revoked"


def test_logging_out_ends_that_token_alone(owner):
    phone, laptop = token(jti=1), token(jti=2)
    assert client_with(phone).post("/api/v1/auth/logout", {}).status_code == 204
    assert (answer_to(phone), answer_to(laptop)) == ("revoked", "owner")


@pytest.mark.parametrize("claim", ["sid", "origin_jti", "session_id"])
def test_logging_out_with_a_later_token_turns_off_that_sessions_push(owner, member, settings, claim):
    settings.BELFRY_FCM_CREDENTIALS_FILE = "account.json"

    def register(name, **claims):
        device = {"transport": "fcm", "token": name}
        assert client_with(token(**claims)).post("/api/v1/devices", device).status_code == 201

    def devices():
        return set(Device.objects.logged_in().values_list("token", flat=True))

    register("library", **{claim: "one"})
    register("phone", **{claim: "two"})
    register("members", sub="member", **{claim: "one"})

    client_with(token(jti="later", **{claim: "one"})).post("/api/v1/auth/logout", {})

    assert devices() == {"phone", "members"}
    register("library", jti="after single sign-on", **{claim: "one"})
    assert devices() == {"library", "phone", "members"}


def test_a_socket_opens_with_it_and_is_closed_by_a_revocation(start_site):
    site = start_site(workers=0, env=CONFIGURED | {"BELFRY_JWT_CREATE_USERS": "true"})
    socket, late = site.socket(), site.socket()
    socket.authenticate({"token": token(sub=42)})
    assert socket.connected["user_id"] == "42"

    late.send("auth", {"token": token(sub=42, exp=time.time() - 1)})
    site.api.delete("/users/42/tokens")

    assert (late.expect_close(), socket.expect_close()) == (4001, 4502)


class Issuer(HTTPServer):
    """The adopter's server, which publishes their keys."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), KeysHandler)
        self.keys, self.fetches, self.broken = {}, 0, None
        self.answering = threading.Event()
        self.answering.set()

    def publish(self, kid, algorithm="RS256"):
        key = (
            rsa.generate_private_key(65537, 2048)
            if algorithm == "RS256"
            else ec.generate_private_key(ec.SECP256R1())
        )
        self.keys[kid] = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {
            "kid": kid
        }
        return token(key, algorithm, kid)

    def handle_error(self, *details):
        """A client that gave up."""


class KeysHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.server.answering.wait()
        status, body = self.server.broken or (200, json.dumps({"keys": list(self.server.keys.values())}))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *details):
        pass


@pytest.fixture
def issuer(settings, owner, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Issuer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.BELFRY_JWT_SECRET = ""
        settings.BELFRY_JWT_JWKS_URL = f"http://127.0.0.1:{server.server_port}/keys"
        settings.BELFRY_JWT_ALGORITHMS = ["RS256", "ES256"]
        settings.BELFRY_JWT_JWKS_PAUSE = settings.BELFRY_JWT_JWKS_TIMEOUT = 600
        yield server
        server.answering.set()
        server.shutdown()
    jwks.key_set.cache_clear()


def test_a_new_key_works_at_once_and_a_withdrawn_one_lapses(issuer, settings):
    settings.BELFRY_JWT_JWKS_PAUSE = 0
    old = issuer.publish("old")
    assert (answer_to(old), answer_to(old), issuer.fetches) == ("owner", "owner", 1)

    new = issuer.publish("new", "ES256")
    assert answer_to(new) == answer_to(old) == "owner"

    del issuer.keys["old"]
    settings.BELFRY_JWT_JWKS_LIFETIME = 0
    assert (answer_to(old), answer_to(new)) == ("invalid_token", "owner")


def test_unknown_keys_do_not_flood_the_issuer(issuer):
    assert answer_to(issuer.publish("real")) == "owner"
    stranger = ec.generate_private_key(ec.SECP256R1())

    assert {answer_to(token(stranger, "ES256", kid)) for kid in ("real", None, *"abcde")} == {"invalid_token"}
    assert issuer.fetches == 2


def test_a_shared_secret_is_refused_where_keys_are_expected(issuer):
    issuer.publish("real")
    assert answer_to(token(kid="real")) == "invalid_token"


@pytest.mark.parametrize(
    "broken", [(500, ""), (302, ""), (200, "<html>"), (200, '{"keys": [1]}'), (200, "[]")]
)
def test_known_keys_outlast_an_outage_and_then_it_is_no_refusal(issuer, settings, broken):
    good = issuer.publish("real")
    assert answer_to(good) == "owner"

    issuer.broken, settings.BELFRY_JWT_JWKS_LIFETIME = broken, 0
    assert (answer_to(good), answer_to(good), issuer.fetches) == ("owner", "owner", 2)

    settings.BELFRY_JWT_JWKS_GRACE = 0
    assert answer_to(good) == "unavailable"


def test_an_issuer_that_hangs_gives_503(issuer, settings):
    settings.BELFRY_JWT_JWKS_TIMEOUT = 0.05
    issuer.answering.clear()
    answer = client_with(issuer.publish("real")).get("/api/v1/me")
    assert (answer.status_code, answer["Retry-After"]) == (503, "600")


@pytest.mark.once
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"BELFRY_JWT_AUDIENCE": ""}, "BELFRY_JWT_AUDIENCE must be set"),
        ({"BELFRY_JWT_AUDIENCE": "", "BELFRY_JWT_CLIENTS": " , "}, "or BELFRY_JWT_CLIENTS"),
        ({"BELFRY_JWT_ISSUER": "belfry"}, "BELFRY_JWT_ISSUER must differ"),
        ({"BELFRY_JWT_SECRET": "short"}, "at least 32"),
        ({"BELFRY_JWT_SECRET": ""}, "must be set to accept"),
        ({"BELFRY_JWT_ALGORITHMS": "HS256,none"}, "BELFRY_JWT_ALGORITHMS must be among"),
        ({"BELFRY_JWT_JWKS_URL": "https://app.example.com/keys"}, "Choose one"),
        ({"BELFRY_JWT_SECRET": "", "BELFRY_JWT_JWKS_URL": "http://app.example.com/keys"}, "https://"),
    ],
)
def test_unsafe_settings_stop_start_up(tmp_path, change, named):
    env = child_environment({"BELFRY_DATA_DIR": tmp_path, **CONFIGURED, **change})
    command = [sys.executable, "-c", "import config.settings"]
    assert named in subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True).stderr
