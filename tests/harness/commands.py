"""`manage.py` in a child process: once, as a web server, or as a worker."""

import os
import secrets
import subprocess
import sys

import httpx

from scripts.environment import ROOT

from .machine import free_port
from .process import Process
from .waiting import START_TIMEOUT


def manage_in(source):
    return [sys.executable, str(source / "manage.py")]


MANAGE = manage_in(ROOT)

# One key for this process and its sites, so that each accepts what another signed.
SECRET_KEY = secrets.token_urlsafe(48)

# What `serve --demo` turns on. With it, everyone can find everyone, and people can change their names.
OPEN_SITE = {"BELFRY_SIGNUP": "true", "BELFRY_COMMUNITY": "true"}


def is_configuration(name):
    """Whether an environment variable would carry the developer's own set-up into a test."""
    return name.startswith(("BELFRY_", "CELERY_", "PROMETHEUS_")) or name == "EMAIL_URL"


def child_environment(variables):
    """This process's environment with `variables` as its only configuration. None leaves one unset."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not (is_configuration(name) or name.startswith("DJANGO_") or name in {"DATABASE_URL", "REDIS_URL"})
    }
    merged = {**inherited, "PYTHONUNBUFFERED": "1", "BELFRY_SECRET_KEY": SECRET_KEY, **variables}
    return {name: str(value) for name, value in merged.items() if value is not None}


def manage(*arguments, env, source=ROOT, check=True, timeout=START_TIMEOUT, **options):
    __tracebackhide__ = True
    command = [*manage_in(source), *map(str, arguments)]
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=timeout, **options)
    if check and result.returncode:
        raise AssertionError(
            f"manage.py {' '.join(command[2:])} exited with {result.returncode}:\n"
            f"{result.stdout}{result.stderr}"
        )
    return result


class Server(Process):
    """A `manage.py` command that keeps running."""

    def __init__(self, name, arguments, folder, env, source):
        self._arguments = arguments
        super().__init__(name, [*manage_in(source), *arguments], folder / f"{name}.log", env=env, cwd=folder)

    def use_source(self, source):
        """From its next start, it runs the code in this folder."""
        self.command = [*manage_in(source), *self._arguments]


class Web(Server):
    def __init__(self, name, folder, env, server, source=ROOT):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}/ws"
        super().__init__(name, ["serve", "--port", str(self.port), "--server", server], folder, env, source)

    def is_ready(self):
        try:
            with http_client(self.url) as client:
                return client.get("/readyz").is_success
        except httpx.TransportError:
            return False


class Worker(Server):
    def __init__(self, name, folder, env, source=ROOT):
        super().__init__(name, ["worker"], folder, env, source)

    def is_ready(self):
        return "The worker is running." in self.log(self._log_start)


def http_client(base_url, token=None):
    return httpx.Client(
        base_url=base_url,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=60,
        # Plain HTTP on loopback: no proxy, and no time spent loading certificates.
        trust_env=False,
        verify=False,
        # A kept connection would race with the server closing it, or with a restart.
        limits=httpx.Limits(max_keepalive_connections=0),
    )
