"""docker-compose.yml without Docker: its commands, health checks and proxy, as processes on loopback."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from scripts.environment import ROOT
from tests.harness import Socket, commands, eventually, free_port, require_program
from tests.harness.machine import scratch_folder, unique
from tests.harness.postgres import create_database
from tests.harness.process import Process
from tests.harness.template import discard_database

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PUBLIC = "belfry.example.com"
# The proxy's address, so that the tests' own calls come from one that is not trusted.
PROXY = "127.0.0.2"


@pytest.mark.once
def test_compose_file_has_health_checks_and_no_default_secret():
    assert set(SERVICES) == {"postgres", "redis", "migrate", "web1", "web2", "worker", "proxy"}
    for name, service in SERVICES.items():
        assert name == "migrate" or service["healthcheck"]["test"]
        assert name == "proxy" or "ports" not in service
        for variable, value in service.get("environment", {}).items():
            if re.search("SECRET|PASSWORD|DATABASE_URL", variable):
                assert re.search(r"\$\{\w+:\?", value), f"{variable} of {name} has a default"
    proxy = SERVICES["proxy"]["networks"]["default"]["ipv4_address"]
    assert SERVICES["web1"]["environment"]["BELFRY_TRUSTED_PROXIES"] == proxy


@pytest.mark.once
def test_image_runs_as_another_user_than_root_and_gets_what_the_wheel_needs():
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]
    copied = set(re.findall(r"^!(\S+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert set(wheel["only-include"]) <= copied


@pytest.mark.once
def test_image_has_every_extra():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]

    assert f'ARG EXTRAS="{",".join(sorted(extras))}"' in (ROOT / "Dockerfile").read_text()


@pytest.mark.once
def test_proxy_logs_a_failed_request_without_its_path():
    folder = scratch_folder("proxy")
    ports = {name: free_port() for name in ("web1", "web2", "http", "https")}
    proxy = nginx(folder, ports).start(wait=False)
    with ExitStack() as running, commands.http_client(f"http://[::1]:{ports['http']}") as browser:
        running.callback(proxy.stop)
        eventually(lambda: (folder / "nginx.pid").exists())

        assert browser.get("/unsubscribe/secret-token").status_code == 502

        eventually(lambda: "502 for ::1" in proxy.log())
        assert "secret-token" not in proxy.log()


class Service(Process):
    """One service, with loopback in place of each container's own address and paths."""

    def __init__(self, name, folder, variables, port=None):
        self.url = f"http://127.0.0.1:{port}"
        changes = {"8000": str(port), "0.0.0.0": "127.0.0.1", "/tmp/heartbeat": str(folder / "heartbeat")}
        service = json.loads(replaced(json.dumps(SERVICES[name]), changes))
        kind, *check = service["healthcheck"].get("test", ["NONE"])
        self.check = ["sh", "-c", *check] if kind == "CMD-SHELL" else [sys.executable, *check[1:]]
        env = commands.child_environment(service["environment"] | variables)
        super().__init__(name, [*commands.MANAGE, *service["command"]], folder / f"{name}.log", env=env)

    def is_ready(self):
        time.sleep(0.5)  # each check starts a process
        return subprocess.run(self.check, capture_output=True).returncode == 0


def replaced(text, changes):
    return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)


def write_certificate(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string(f"CN={PUBLIC}"), datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem = serialization.Encoding.PEM
    (folder / "fullchain.pem").write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "privkey.pem").write_bytes(private)


def nginx(folder, ports):
    (tls := folder / "tls").mkdir()
    write_certificate(tls)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    changes = {
        "web1:8000": f"127.0.0.1:{ports['web1']}",
        "web2:8000": f"127.0.0.1:{ports['web2']}",
        "listen 8080": f"listen 127.0.0.1:{ports['http']}",
        "listen 8443": f"listen 127.0.0.1:{ports['https']}",
        "listen [::]:8080": f"listen [::1]:{ports['http']}",
        "listen [::]:8443": f"listen [::1]:{ports['https']}",
        "/etc/nginx/tls": str(tls),
        "http {": f"http {{ proxy_bind {PROXY}; " + "".join(f"{k}_temp_path {folder}/{k};" for k in kinds),
    }
    (tls / "tls.conf").write_text(replaced((ROOT / "deploy/tls/tls.conf.example").read_text(), changes))
    (folder / "nginx.conf").write_text(replaced((ROOT / "deploy/nginx.conf").read_text(), changes))
    options = ["-e", "stderr", "-c", folder / "nginx.conf", "-g", f"daemon off; pid {folder}/nginx.pid;"]
    return Process("proxy", [require_program("nginx"), *options], folder / "proxy.log")


@pytest.fixture(scope="module")
def stack():
    folder = scratch_folder("compose")
    folder.chmod(0o711)  # run as root, nginx gives its workers another user
    ports = {name: free_port() for name in ("web1", "web2", "http", "https")}
    database_url = create_database(os.environ["DATABASE_URL"])
    variables = {
        "DATABASE_URL": database_url,
        "REDIS_URL": os.environ["REDIS_URL"],
        "BELFRY_SECRET_KEY": secrets.token_hex(32),
        "BELFRY_TRUSTED_PROXIES": PROXY,
        "BELFRY_ALLOWED_HOSTS": f"{PUBLIC},127.0.0.1",
        "BELFRY_DATA_DIR": folder / "data",
        "BELFRY_REDIS_PREFIX": unique("compose"),
    }
    with ExitStack() as running:
        running.callback(discard_database, os.environ["DATABASE_URL"], database_url)
        migrate = Service("migrate", folder, variables).start(wait=False)
        running.callback(migrate.stop)
        assert migrate.wait() == 0, migrate.log()
        services = [Service(name, folder, variables, ports.get(name)) for name in ("web1", "web2", "worker")]
        for process in (*services, nginx(folder, ports)):
            running.callback(process.start(wait=False).stop)
        key = commands.manage("apikey", "create", "stack", env=migrate.popen_options["env"]).stdout.strip()
        for service in services:
            service.wait_until_ready()
        api = running.enter_context(commands.http_client(f"http://127.0.0.1:{ports['http']}/api/v1", key))
        yield SimpleNamespace(api=api, ports=ports, webs=services[:2])


@pytest.mark.production
def test_https_through_the_proxy_serves_pages_and_plain_http_redirects(stack):
    with commands.http_client("") as browser:
        plain = browser.get(f"http://127.0.0.1:{stack.ports['http']}/login/", headers={"Host": PUBLIC})
        secure = browser.get(f"https://127.0.0.1:{stack.ports['https']}/login/", headers={"Host": PUBLIC})

    assert plain.headers["Location"] == f"https://{PUBLIC}/login/"
    assert secure.status_code == 200
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "max-age" in secure.headers["Strict-Transport-Security"]


@pytest.mark.production
def test_forwarded_headers_count_only_from_the_proxy(stack):
    claims = {"Host": PUBLIC, "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}
    for port in (stack.ports["web1"], stack.ports["http"]):
        with commands.http_client(f"http://127.0.0.1:{port}") as browser:
            response = browser.get("/login/", headers=claims)

        assert response.status_code == 308
        lines = [line for web in stack.webs for line in web.log().splitlines() if '"address"' in line]
        ours = [line for line in lines if response.headers["X-Request-ID"] in line]
        assert [json.loads(line)["address"] for line in ours] == ["127.0.0.1"]


@pytest.mark.production
def test_an_ipv6_visitor_keeps_their_own_address(stack):
    networks = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["networks"]
    assert any(networks[name].get("enable_ipv6") for name in SERVICES["proxy"]["networks"])

    with commands.http_client(f"https://[::1]:{stack.ports['https']}") as browser:
        request_id = browser.get("/login/", headers={"Host": PUBLIC}).headers["X-Request-ID"]

    [line] = [line for web in stack.webs for line in web.log().splitlines() if request_id in line]
    assert json.loads(line)["address"] == "::1"


@pytest.mark.production
def test_notifications_arrive_through_the_proxy_while_either_server_is_down(stack):
    stack.api.put("/users/ada", json={}).raise_for_status()
    token = stack.api.post("/users/ada/tokens").json()["access"]
    for stopped in stack.webs:
        stopped.terminate()
        eventually(lambda: stack.api.get("/users/ada").is_success)
        socket = Socket(f"ws://127.0.0.1:{stack.ports['http']}/ws")
        socket.authenticate({"token": token})

        send = {"type": "system", "message": f"Without {stopped.name}", "recipients": ["ada"]}
        assert stack.api.post("/notifications", json=send).status_code == 202

        assert socket.expect("notification")["data"]["message"] == send["message"]
        socket.close()
        stopped.start()
