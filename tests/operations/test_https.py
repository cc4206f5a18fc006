import re
import secrets

import pytest

from tests.harness import commands

PUBLIC = "belfry.example.com"
PASSWORD = "correct horse battery"


@pytest.fixture
def https(settings, db):
    settings.SECURE_SSL_REDIRECT = settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
    settings.SECURE_HSTS_SECONDS = 60
    settings.ALLOWED_HOSTS = [PUBLIC, "localhost", "127.0.0.1", "[::1]", "localhost.example.com"]


@pytest.mark.once
@pytest.mark.parametrize("prefix", ["", "/notify"])
def test_deploy_check_is_clean_with_the_three_required_variables(prefix):
    required = {
        "BELFRY_URL_PREFIX": prefix,
        "DATABASE_URL": "postgres://belfry@127.0.0.1/belfry",
        "REDIS_URL": "redis://127.0.0.1",
        "BELFRY_SECRET_KEY": secrets.token_hex(32),
    }
    env = commands.child_environment(required)

    done = commands.manage("check", "--deploy", "--fail-level", "WARNING", env=env)

    assert f"no issues ({1 if prefix else 0} silenced)" in done.stdout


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


def log_in(browser, person, password, *, prefix="", **headers):
    """As a proxy on this machine passes on a visit over HTTPS."""
    headers = {"Host": PUBLIC, "Origin": f"https://{PUBLIC}", "X-Forwarded-Proto": "https", **headers}
    page = browser.get(f"{prefix}/login/", headers=headers | {"Cookie": ""})
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    form = {"username": person.username, "password": password, "csrfmiddlewaretoken": token}
    return browser.post(f"{prefix}/login/", data=form, headers=headers | {"Cookie": cookies_of(page)})


def cookies_of(response):
    return "; ".join(line.partition(";")[0] for line in response.headers.get_list("Set-Cookie"))


def test_behind_a_proxy_on_this_machine_a_stranger_locks_nobody_else_out(start_site):
    site = start_site(env={"BELFRY_ALLOWED_HOSTS": f"{PUBLIC},127.0.0.1"})
    ada = site.new_user("ada", password=PASSWORD)
    stranger, own = {"X-Forwarded-For": "203.0.113.9"}, {"X-Forwarded-For": "198.51.100.7"}

    with commands.http_client(site.url) as browser:
        for _ in range(10):
            log_in(browser, ada, "wrong", **stranger)
        locked, welcome = log_in(browser, ada, PASSWORD, **stranger), log_in(browser, ada, PASSWORD, **own)

    assert (locked.status_code, welcome.status_code) == (429, 302)
    assert all("Secure" in line for line in welcome.headers.get_list("Set-Cookie"))


def test_under_a_prefix_no_header_or_cookie_reaches_the_rest_of_the_host(start_site):
    site = start_site(env={"BELFRY_ALLOWED_HOSTS": f"{PUBLIC},127.0.0.1", "BELFRY_URL_PREFIX": "/notify"})
    ada = site.new_user("ada", password=PASSWORD)

    with commands.http_client(site.url.removesuffix("/notify")) as browser:
        login = log_in(browser, ada, PASSWORD, prefix="/notify")
        headers = {"Host": PUBLIC, "Origin": f"https://{PUBLIC}", "X-Forwarded-Proto": "https"}
        headers["Cookie"] = cookies_of(login)
        headers["X-CSRFToken"] = re.search(r"belfry_csrftoken=(\w+)", headers["Cookie"])[1]
        logout = browser.post("/notify/logout/", headers=headers)

    assert "belfry_messages" in cookies_of(logout)
    for response in (login, logout):
        assert not {"strict-transport-security", "clear-site-data"} & set(response.headers)
        assert all("Path=/notify/" in line for line in response.headers.get_list("Set-Cookie"))
