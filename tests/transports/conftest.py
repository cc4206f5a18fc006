import runpy
import socket
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from config import mail_url
from config.settings import transports
from core.background import tasks as core_tasks
from notifications.transports import alerts, tasks
from notifications.transports.base import Notice
from notifications.transports.providers import http, registry
from notifications.transports.providers.email.backend import tls_context
from notifications.transports.webhooks import services
from tests.transports import expo_standin, standins


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """A guard that fails, or a library with ideas of its own, fails the test and reaches nothing."""
    resolve, strays = socket.getaddrinfo, []

    def fenced(host, *args, **options):
        if host not in {standins.HOST, "localhost", None, socket.gethostname()}:
            strays.append(host)
            raise socket.gaierror(f"Tests stay on loopback, and {host} is not.")
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", fenced)
    yield
    assert not strays


@pytest.fixture(autouse=True)
def fresh_transports(monkeypatch, settings, tmp_path):
    monkeypatch.setattr(core_tasks, "_wake_now", lambda *args: None)
    settings.EMAIL_FILE_PATH = tmp_path / "mail"
    settings.BELFRY_LINK_BASE_URL = settings.BELFRY_PUBLIC_URL
    registry._instance.cache_clear()
    tls_context.cache_clear()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return standins.write_certificate(tmp_path_factory.mktemp("tls") / "stand-in.pem")


@pytest.fixture
def running():
    """Stops each stand-in afterwards, and fails the test if one was sent something invalid."""
    started = []
    yield lambda stand_in: started.append(stand_in) or stand_in
    for stand_in in started:
        stand_in.stop()
    assert not [fault for stand_in in started for fault in stand_in.faults]


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    return certificate


@pytest.fixture
def new_push_service(running, trusted, settings):
    settings.BELFRY_WEB_PUSH_HOSTS = []
    settings.BELFRY_WEB_PUSH_PRIVATE_NETWORKS = [standins.HOST]
    http._pools.cache_clear()

    def start():
        service = running(standins.PushService(trusted))
        settings.BELFRY_WEB_PUSH_HOSTS = [*settings.BELFRY_WEB_PUSH_HOSTS, service.host]
        return service

    return start


@pytest.fixture
def push(new_push_service):
    return new_push_service()


@pytest.fixture
def subscribe(push, client_for):
    """Gives the user a browser, as the opt-in button does."""

    def register(user, service=push):
        client = client_for(user)
        subscription = service.subscribe(client.get("/api/v1/push/key").json()["public_key"])
        response = client.post("/api/v1/devices", subscription)
        assert response.status_code == 201, response.json()
        return subscription

    return register


@pytest.fixture
def read(monkeypatch):
    """The settings of push and email that these variables give."""

    def with_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(transports.__file__, run_name=transports.__name__)

    return with_variables


@pytest.fixture
def mail(running, settings):
    server = running(standins.MailServer())
    settings.BELFRY_EMAIL_CONFIGURED = True
    settings.EMAIL_BACKEND = mail_url.SMTP_BACKEND
    settings.EMAIL_HOST, settings.EMAIL_PORT = standins.HOST, server.port
    return server


@pytest.fixture
def expo(running, settings):
    service = running(expo_standin.Expo())
    settings.BELFRY_EXPO_API = service.url
    return service


@pytest.fixture
def new_receiver(running, settings, db):
    settings.BELFRY_WEBHOOK_PRIVATE_NETWORKS = [standins.HOST]

    def start(**fields):
        receiver = running(standins.Receiver())
        receiver.webhook = services.create_webhook(url=f"{receiver.url}/hook", **fields)
        receiver.secret, receiver.path = receiver.webhook.secret, f"/api/v1/webhooks/{receiver.webhook.id}"
        return receiver

    return start


@pytest.fixture
def receiver(new_receiver):
    return new_receiver()


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def deliver(clock, db):
    """Runs the outbound task, `after` so many seconds."""

    def run(after=0):
        clock.shift(timedelta(seconds=after))
        tasks.deliver()

    return run


class Source:
    """Plays an app that raises alerts, as chat does."""

    def __init__(self):
        self.contents = {}

    def __call__(self, waiting):
        return [self.contents[each.ref] for each in waiting]

    def alert(self, *users, title="Hello", body="", url="", **options):
        ref = str(len(self.contents) + 1)
        self.contents[ref] = Notice(ref, title, body, url, data={"ref": ref})
        options.setdefault("channels", alerts.channels_of("message"))
        alerts.raise_alerts([alerts.Request(user.id, "stage", ref, "message", **options) for user in users])
        return ref


@pytest.fixture
def source(monkeypatch):
    monkeypatch.setitem(alerts.sources, "stage", Source())
    return alerts.sources["stage"]
