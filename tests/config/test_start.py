import os
import re
import stat

import psutil
import pytest
from django.core.management import call_command

from accounts.models import User
from config.management import address
from config.settings.web import _hosts
from tests.harness import commands, eventually, free_port
from tests.harness.machine import unique

PRODUCTION = {"DATABASE_URL": "postgres://127.0.0.1:1/belfry", "REDIS_URL": "redis://127.0.0.1:1/0"}


def manage(tmp_path, *arguments, **variables):
    env = commands.child_environment({"BELFRY_DATA_DIR": tmp_path / "data", **variables})
    return commands.manage(*arguments, env=env, check=False)


@pytest.mark.once
@pytest.mark.parametrize(
    ("named", "variables"),
    [
        ("BELFRY_MAX_CONNECTIONS", {"BELFRY_MAX_CONNECTIONS": "lots"}),
        ("BELFRY_PING_INTERVAL", {"BELFRY_PING_INTERVAL": "-1"}),
        ("BELFRY_PING_TIMEOUT", {"BELFRY_PING_TIMEOUT": "nan"}),
        ("BELFRY_LOGIN_PAUSE", {"BELFRY_LOGIN_PAUSE": "1e15"}),
        ("BELFRY_DEBUG", {"BELFRY_DEBUG": "perhaps"}),
        ("BELFRY_ALLOWED_HOSTS", {"BELFRY_ALLOWED_HOSTS": "https://belfry.example.com"}),
        ("REDIS_URL", {"DATABASE_URL": PRODUCTION["DATABASE_URL"]}),
        ("REDIS_URL", PRODUCTION | {"REDIS_URL": "http://:hunter2@127.0.0.1"}),
        ("DATABASE_URL", PRODUCTION | {"DATABASE_URL": "mysql://a:hunter2@127.0.0.1/b"}),
        ("BELFRY_SECRET_KEY", PRODUCTION | {"BELFRY_SECRET_KEY": None}),
        ("BELFRY_SECRET_KEY", PRODUCTION | {"BELFRY_SECRET_KEY": "hunter2"}),
    ],
)
def test_bad_setting_stops_the_start_and_is_named(tmp_path, named, variables):
    result = manage(tmp_path, "serve", **variables)

    assert result.returncode == 1
    assert result.stderr.startswith(f"Belfry cannot start. {named} ")
    assert "hunter2" not in result.stderr


@pytest.mark.once
def test_embedded_mode_makes_one_private_secret_and_debug_is_off(tmp_path):
    show = "from django.conf import settings; print(settings.DEBUG, settings.SECRET_KEY)"

    shown = manage(tmp_path, "shell", "-v0", "-c", show, BELFRY_SECRET_KEY=None).stdout

    file = tmp_path / "data/secret_key"
    assert shown.split() == ["False", file.read_text()]
    assert (len(file.read_text()) >= 50, stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)


def test_allowed_hosts_are_put_as_django_compares_them():
    assert _hosts("Example.com:8443, .example.org,::1,[::2]:80") == [
        "example.com",
        ".example.org",
        "[::1]",
        "[::2]",
    ]
    for never_matching in (",", "*.example.com", "example.com/belfry"):
        with pytest.raises(ValueError, match=re.escape(never_matching)):
            _hosts(never_matching)


@pytest.mark.embedded
def test_links_lead_to_the_port_that_is_served_unless_an_address_is_set(settings, monkeypatch):
    settings.BELFRY_PUBLIC_URL = "http://127.0.0.1:8000"
    address.use_for_links(address.url_of("::", 9000))
    assert settings.BELFRY_PUBLIC_URL == "http://[::1]:9000"

    monkeypatch.setenv("BELFRY_PUBLIC_URL", "http://[::1]:9000")
    address.use_for_links(address.url_of("0.0.0.0", 9001))
    assert settings.BELFRY_PUBLIC_URL == "http://[::1]:9000"


@pytest.mark.embedded
def test_a_damaged_database_file_stops_the_start_in_one_line(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/belfry.sqlite3").write_text("not a database" * 100)

    assert manage(tmp_path, "serve").stderr.startswith("CommandError: The database in ")


@pytest.mark.embedded
def test_createsuperuser_can_be_the_first_command(tmp_path):
    result = manage(tmp_path, "createsuperuser", "--noinput", "--username", "root")

    assert (result.returncode, result.stdout) == (0, "Superuser created successfully.\n")


def test_createsuperuser_takes_an_email_as_in_any_django_project(db):
    call_command("createsuperuser", "--noinput", "--username=root", "--email=root@example.com")

    assert User.objects.get(is_superuser=True).email == "root@example.com"


@pytest.mark.embedded
def test_embedded_mode_refuses_a_second_web_process_with_the_reason(site):
    for arguments in (["--port", free_port()], ["--workers", 2]):
        result = site.manage("serve", *arguments, check=False)
        assert result.returncode == 1
        assert "one web process" in result.stderr


def test_runserver_serves_sockets_and_notifications(start_site):
    site = start_site(web=0, workers=1)
    web = commands.Web("runserver", site.folder, site.env, "daphne")
    web.command = [*commands.MANAGE, "runserver", "--noreload", str(web.port)]
    site.webs.append(web.start())
    site.api = site.client(site.key)
    ada = site.new_user()
    socket = site.connect(ada)

    site.api.post("/notifications", json={"type": "system", "message": "Hello", "recipients": [ada.id]})

    assert socket.expect("notification")["data"]["message"] == "Hello"
    assert site.api.get(f"{site.url}/static/belfry/client.js").status_code == 200


@pytest.mark.production
def test_several_web_processes_share_a_port_and_a_dead_one_is_replaced(start_site):
    site = start_site(web=0, workers=0, env={"BELFRY_LEASE_TIME": 2, "BELFRY_ASK_TIMEOUT": 1})
    web = commands.Web("web", site.folder, site.env, "uvicorn")
    web.command += ["--workers", "2"]
    site.webs.append(web.start())

    def servers():
        found = set(site.client(site.key).get("/connections").json()["by_server"])
        return len(found) == 2 and found

    before = eventually(servers)
    psutil.Process(web.pid).children()[0].kill()

    eventually(lambda: servers() not in (False, before), timeout=60)
    assert web.terminate() == 0


@pytest.mark.production
def test_worker_starts_before_its_database_answers(tmp_path):
    variables = {"DATABASE_URL": PRODUCTION["DATABASE_URL"], "REDIS_URL": os.environ["REDIS_URL"]}
    env = commands.child_environment(
        variables | {"BELFRY_DATABASE_TIMEOUT": 0.2, "BELFRY_REDIS_PREFIX": unique("early")}
    )

    with commands.Worker("worker", tmp_path, env) as worker:
        assert "does not answer yet" in worker.log()
