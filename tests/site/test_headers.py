import os
import subprocess
import sys

import pytest
from django.db import OperationalError, connection
from django.test import Client

FRIEND, STRANGER = "https://app.example.com", "https://other.example.com"


@pytest.fixture(autouse=True)
def _allow_list(settings):
    settings.CORS_ALLOWED_ORIGINS = [FRIEND]


@pytest.mark.parametrize("path", ["/login/", "/admin/login/", "/no-such-page/", "/static/site/logo.svg"])
def test_policy_allows_nothing_inline(visitor, path):
    policy = visitor.get(path)["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/api/v1/me", "/static/belfry/client.js"])
def test_only_listed_origins_may_read_the_api_and_scripts(visitor, path):
    allowed = visitor.get(path, HTTP_ORIGIN=FRIEND)
    assert allowed["Access-Control-Allow-Origin"] == FRIEND
    assert "Retry-After" in allowed["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    assert "Access-Control-Allow-Origin" not in visitor.get(path, HTTP_ORIGIN=STRANGER)


def test_no_origin_may_read_pages(visitor):
    assert "Access-Control-Allow-Origin" not in visitor.get("/login/", HTTP_ORIGIN=FRIEND)


def test_preflight_allows_the_headers_that_clients_send(visitor):
    answer = visitor.options("/api/v1/me", HTTP_ORIGIN=FRIEND, HTTP_ACCESS_CONTROL_REQUEST_METHOD="PATCH")
    allowed = set(answer["Access-Control-Allow-Headers"].split(", "))
    assert allowed >= {"authorization", "content-type", "idempotency-key", "x-request-id"}


@pytest.mark.once
@pytest.mark.parametrize(
    ("value", "output"),
    [
        ("HTTPS://App.example.com:443/, http://[::1]:3000", f"['{FRIEND}', 'http://[::1]:3000']"),
        ("*", "BELFRY_CORS_ORIGINS must be"),
        ("https://app.example.com/path", "BELFRY_CORS_ORIGINS must be"),
    ],
)
def test_origins_are_checked_at_start(settings, value, output):
    code = "from config.settings.site import CORS_ALLOWED_ORIGINS as origins; print(origins)"
    environment = {**os.environ, "BELFRY_CORS_ORIGINS": value}
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, cwd=settings.BASE_DIR, capture_output=True, text=True
    )
    assert output in run.stdout + run.stderr


def test_form_without_its_token_gets_a_styled_refusal(ada):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ada)
    answer = client.post("/settings/blocked/", {"username": "ada"})
    assert answer.status_code == 403
    assert "reload the page" in answer.text
    assert "site/base.css" in answer.text


def test_private_pages_are_not_cached(as_ada):
    assert "no-store" in as_ada.get("/settings/profile/")["Cache-Control"]


def test_page_says_so_when_the_database_is_gone(as_ada):
    def gone(*args):
        raise OperationalError

    with connection.execute_wrapper(gone):
        answer = as_ada.get("/settings/profile/")
    assert answer.status_code == 503
    assert "Try again shortly" in answer.text
