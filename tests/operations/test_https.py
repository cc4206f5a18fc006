import secrets

import pytest

from tests.harness import commands

PUBLIC = "belfry.example.com"


@pytest.fixture
def https(settings, db):
    settings.SECURE_SSL_REDIRECT = settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
    settings.SECURE_HSTS_SECONDS = 60
    settings.ALLOWED_HOSTS = [PUBLIC, "localhost", "127.0.0.1", "[::1]", "localhost.example.com"]


@pytest.mark.once
def test_deploy_check_is_clean_with_the_three_required_variables():
    required = {
        "DATABASE_URL": "postgres://belfry@127.0.0.1/belfry",
        "REDIS_URL": "redis://127.0.0.1",
        "BELFRY_SECRET_KEY": secrets.token_hex(32),
    }
    env = commands.child_environment(required)

    done = commands.manage("check", "--deploy", "--fail-level", "WARNING", env=env)

    assert "no issues (0 silenced)" in done.stdout


@pytest.mark.parametrize("host", [PUBLIC, "localhost.example.com"])
def test_pages_on_a_public_name_move_to_https(https, client, host):
    response = client.get("/login/?next=/inbox/", HTTP_HOST=host)

    assert (response.status_code, response.url) == (308, f"https://{host}/login/?next=/inbox/")


def test_https_gets_secure_cookies_and_hsts(https, client):
    response = client.get("/admin/login/", HTTP_HOST=PUBLIC, secure=True)

    assert [cookie["secure"] for cookie in response.cookies.values()] == [True]
    assert "max-age=60" in response["Strict-Transport-Security"]


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000"])
def test_pages_and_cookies_work_over_plain_http_on_loopback(https, client, host):
    response = client.get("/admin/login/", HTTP_HOST=host)

    assert response.status_code == 200
    assert [cookie["secure"] for cookie in response.cookies.values()] == [""]


@pytest.mark.parametrize("path", ["/api/v1/users/owner", "/readyz", "/metrics", "/metrics/"])
def test_programs_are_not_redirected(https, key_client, owner, path):
    assert key_client.get(path, HTTP_HOST=PUBLIC).status_code == 200


def test_a_proxy_that_is_not_trusted_is_named_in_the_log(https, client, caplog):
    response = client.get("/login/", HTTP_HOST=PUBLIC, HTTP_X_FORWARDED_PROTO="https")

    assert response.status_code == 308
    assert "127.0.0.1 forwards HTTPS but is not in BELFRY_TRUSTED_PROXIES" in caplog.text


def test_an_unknown_host_is_refused_and_not_redirected(https, client):
    assert client.get("/login/", HTTP_HOST="other.example.com").status_code == 400
