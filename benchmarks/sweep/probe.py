"""Runs inside the site's `manage.py shell`. It lists the routes and commands there are, and times each.

A request passes through Django's middleware in this process. Its transaction is rolled back afterwards, so
every request meets the same data. The time includes the work that follows a commit, but no commit.
"""

import io
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import partial
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from django.apps import apps
from django.conf import settings
from django.contrib.admin.utils import quote
from django.core.management import call_command, get_commands
from django.db import connection, transaction
from django.test import Client, TestCase
from drf_spectacular.generators import SchemaGenerator

from accounts.auth.keys import create_key
from accounts.auth.tokens import authenticate_token, issue_tokens
from accounts.models import User
from benchmarks.sweep import Timing, examples
from benchmarks.sweep.examples import Ask
from benchmarks.sweep.subjects import Subjects
from core.db import sql
from core.text.jsontext import Json, dumps, loads
from realtime import registry
from realtime.gateway.commands import BUILT_IN
from tests.operations.routes import Route, all_routes, api_calls, is_api

_ENOUGH_SECONDS, _LONG_SECONDS = 0.03, 0.5
_ROWS_READ = (
    "SELECT coalesce(sum(seq_tup_read + coalesce(idx_tup_fetch, 0)), 0) FROM pg_stat_xact_user_tables"
)
_CONVERTER = re.compile(r"<\w+:|\(\?P<(\w+)>[^)]*\)|[$^]")
_MODEL_PAGE = re.compile(r"admin/(\w+)/(\w+)/")
# These look at the site from outside the transaction.
_UNWRAPPED = {"belfry backup", "belfry doctor"}


class NotOfferedError(Exception):
    """The route has nothing to time: it takes another method, or is a page that the admin leaves out."""


class Work(NamedTuple):
    name: str
    prepare: Callable[[], Callable[[], object]]  # It makes what the work needs, and returns the work.


def main(start: int, stop: int, site_url: str, output: str, *, runs: int) -> None:
    for name in dir(settings):
        if name.startswith("BELFRY_") and name.endswith(("_BURST", "_PER_HOUR")):
            setattr(settings, name, 10**6)
    settings.BELFRY_WEB_PUSH_HOSTS = [urlsplit(site_url).netloc]
    timings, failures = {}, []
    with ExitStack() as stack:
        subjects = Subjects(site_url, Path(output).parent, stack)
        subjects.grow(start, stop)
        # A rollback does not take back files, such as the record of an erasure.
        kept = shutil.copytree(settings.MEDIA_ROOT, subjects.new_file(""))
        stack.callback(shutil.copytree, kept, settings.MEDIA_ROOT, dirs_exist_ok=True)
        stack.callback(shutil.rmtree, settings.MEDIA_ROOT)
        for work in Sweep(subjects).everything():
            try:
                if work.name not in examples.LEFT_OUT:
                    timings[work.name] = _time(work, runs)
            except NotOfferedError:
                continue
            except Exception as error:
                failures.append(f"{work.name}: {error!r}")
    timed = {f"socket {name}" for name in examples.GATEWAY_COMMANDS} | examples.LEFT_OUT.keys()
    failures += [f"socket {name}" for name in BUILT_IN if f"socket {name}" not in timed]
    if failures:
        raise SystemExit("\n".join(["These need an example in benchmarks/sweep/examples.py:", *failures]))
    token = issue_tokens(subjects.me)["access"]
    Path(output).write_text(
        json.dumps({"timings": timings, "token": token, "gateway": examples.GATEWAY_COMMANDS})
    )


def _time(work: Work, runs: int) -> Timing:
    """The first run warms up, and is counted. Counting turns prepared statements off, so more follow."""
    seconds, queries, rows = _run(work, counting=True)
    times = [seconds] if seconds > _LONG_SECONDS or not runs else []
    while len(times) < runs and sum(times) < _ENOUGH_SECONDS:
        times.append(_run(work, counting=False)[0])
    return Timing(1000 * min(times), queries, rows, work.name in examples.READ_EVERYTHING)


def _run(work: Work, *, counting: bool) -> tuple[float, int, int]:
    queries = 0

    def count(execute: Callable[..., object], *arguments: object) -> object:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    def rows_read() -> int:
        return int(sql.fetch(_ROWS_READ)[0][0]) if counting and connection.in_atomic_block else 0

    with ExitStack() as undoing:
        if work.name not in _UNWRAPPED:
            undoing.enter_context(transaction.atomic())
            undoing.callback(transaction.set_rollback, True)
        run = work.prepare()
        sql.fetch("SELECT 1")  # This sends what the preparation has deferred.
        rows, began = rows_read(), time.perf_counter()
        with ExitStack() as watching:
            if counting:
                watching.enter_context(connection.execute_wrapper(count))
            with TestCase.captureOnCommitCallbacks(execute=True):
                run()
        sql.fetch("SELECT 1")
        return time.perf_counter() - began, queries, rows_read() - rows


def _name_of(route: Route) -> str:
    return _CONVERTER.sub(
        lambda found: f"<{found[1]}>" if found[1] else "<" * (len(found[0]) > 1), str(route)
    )


class Sweep:
    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self.key, self.token = create_key(name="sweep", scopes=None)[1], issue_tokens(subjects.me)["access"]
        self.client = Client(SERVER_NAME="127.0.0.1")
        self.cookies: dict[str, dict[str, str]] = {}
        for user in User.objects.filter(id__in=["me", "friend", "admin"]):
            self.client.cookies = SimpleCookie()
            self.client.force_login(user, backend="accounts.logins.NameOrEmailBackend")
            self.cookies[user.id] = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def everything(self) -> Iterator[Work]:
        # `doctor` comes first, because it would notice the files that the others leave.
        for name, app in sorted(get_commands().items(), key=lambda command: command[0] != "doctor"):
            if (Path(settings.BASE_DIR) / app).is_dir():
                yield Work(f"belfry {name}", partial(self._command, name))
        yield from self._calls()
        for route in all_routes():
            if not is_api(route):
                yield from (
                    self._admin_pages(route) if route.pattern.startswith("admin/") else self._pages(route)
                )
        for name in registry.commands:
            yield Work(f"socket {name}", partial(self._socket_command, name))

    def _calls(self) -> Iterator[Work]:
        paths = SchemaGenerator().get_schema(public=True)["paths"]  # type: ignore[no-untyped-call]
        operations = {re.sub(r"{\w+}", "*", path): item for path, item in paths.items()}
        for route in api_calls():
            yield self._work(route)
            if route.method == "GET" and route.pattern.startswith("api/"):
                parameters = operations[re.sub(r"<[^>]+>", "*", f"/{route.pattern}")]["get"].get(
                    "parameters", ()
                )
                for parameter in (given for given in parameters if given["in"] == "query"):
                    values = parameter["schema"].get("enum") or examples.FILTERS[parameter["name"]]
                    for value in [values] if callable(values) else values:
                        yield self._work(route, {parameter["name"]: value})

    def _pages(self, route: Route) -> Iterator[Work]:
        """A page that answers a GET is also sent a POST if there is an example for that."""
        yield self._work(route)
        if query := examples.PAGE_FILTERS.get(_name_of(route)):
            yield self._work(route, query)
        posted = route._replace(method="POST")
        if _name_of(posted) in examples.ROUTES or self._refuses(route):
            yield self._work(posted)

    def _refuses(self, route: Route) -> bool:
        with transaction.atomic():
            self.client.cookies = SimpleCookie(self.cookies["me"])
            status = self.client.get(route.path({})).status_code
            transaction.set_rollback(True)
        return status == 405

    def _admin_pages(self, route: Route) -> Iterator[Work]:
        if route.pattern.endswith(("<path:object_id>/", "/history/")):
            return  # The first only redirects, and the second is the same page for every model.
        values: Json = {"app_label": "notifications"}
        if found := _MODEL_PAGE.match(route.pattern):
            if "object_id" in route.parameters:
                if (row := self._row_of(*found.groups())) is None:
                    return
                values["object_id"] = quote(str(row))
            elif found[0] == route.pattern:
                yield self._work(route, {"q": "p1"}, values)
        yield self._work(route, {}, values)

    def _row_of(self, app_label: str, model_name: str) -> object:
        """Returns the key of the row that the most hangs on, or else of any."""
        subjects, model = self.subjects, apps.get_model(app_label, model_name)
        for row in (subjects.me, subjects.chat, subjects.group, subjects.post, subjects.comment):
            if type(row) is model:
                return row.pk
        rows = model._default_manager.values_list("pk", flat=True)
        return subjects.name if model_name == "room" else rows.first()

    def _work(self, route: Route, query: Json | None = None, values: Json | None = None) -> Work:
        shown = "".join(
            f"?{name}={'' if callable(value) else str(value)[:16]}" for name, value in (query or {}).items()
        )
        return Work(_name_of(route) + shown, partial(self._request, route, query or {}, values or {}))

    def _request(self, route: Route, query: Json, values: Json) -> Callable[[], object]:
        example = examples.ROUTES.get(_name_of(route), Ask())
        ask = example if isinstance(example, Ask) else example(self.subjects)
        given = values | ask.path
        path = route.path(
            {name: given.get(name) or getattr(self.subjects, name) for name in route.parameters}
        )
        query = {name: value(self.subjects) if callable(value) else value for name, value in query.items()}
        url, is_admin = f"{path}?{urlencode(ask.query | query)}", route.pattern.startswith("admin/")
        options: dict[str, Any] = {"data": ask.body}
        self.client.cookies = SimpleCookie()
        if route.access:
            as_user = route.access.users and query.keys().isdisjoint(
                examples.KEYS_FILTERS.get(_name_of(route), ())
            )
            options["headers"] = {"Authorization": f"Bearer {self.token if as_user else self.key}"}
            if route.method != "GET" and "file" not in (ask.body or ()):
                options |= {"data": dumps(ask.body) if ask.body else "", "content_type": "application/json"}
        elif isinstance(ask.body, bytes):
            options["content_type"] = "application/json"
        elif ask.login:
            self.client.cookies = SimpleCookie(self.cookies["admin" if is_admin else ask.login])

        def request() -> None:
            response = getattr(self.client, route.method.lower())(url, **options)
            body = b"".join(response) if response.streaming else response.content
            if response.status_code == 405 or (is_admin and response.status_code == 403):
                raise NotOfferedError
            if response.status_code >= 400 or b'aria-invalid="true"' in body:
                raise RuntimeError(f"{response.status_code} {body[:300].decode() if route.access else ''}")

        return request

    def _socket_command(self, name: str) -> Callable[[], object]:
        data = loads(dumps(examples.SOCKET_COMMANDS[name](self.subjects)))
        return partial(registry.commands[name], registry.Caller(authenticate_token(self.token)[1]), data)

    def _command(self, name: str) -> Callable[[], object]:
        arguments = examples.COMMANDS[name](self.subjects) if name in examples.COMMANDS else []

        def run() -> None:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                call_command(name, *arguments)

        return run
