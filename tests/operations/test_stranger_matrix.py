"""A user names someone from another workspace in every input of every call, command and page.

The routes come from the URL and command tables. A call's inputs come from the OpenAPI document, and a page's
from watching what it reads. So a new route or field is covered without being listed here.
"""

import json
import re
from contextlib import contextmanager
from difflib import unified_diff
from http.cookies import SimpleCookie
from unittest import mock
from urllib.parse import urlencode

import pytest
from django.contrib.messages import get_messages
from django.db import transaction
from django.http import QueryDict
from django.test import Client
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator

from accounts.auth.credentials import Credential
from accounts.auth.keys import create_key
from accounts.auth.tokens import issue_tokens
from accounts.services import block, upsert_user
from chat.actions import ACTIONS
from core.errors import Problem
from core.text.jsontext import dumps
from core.throttling import limits
from notifications import services, tasks
from realtime import registry
from realtime.gateway.commands import BUILT_IN
from realtime.models import Presence
from realtime.services import rooms
from tests.harness import Site
from tests.operations.routes import all_routes, api_calls, is_api
from tests.realtime.stage import new_room

pytestmark = pytest.mark.once

# The stranger's id, which their workspace has too, their username and their room.
# With "none" for "real", each names nothing.
PROBES = ("realid", "realname", "user:realid")
SECRETS = ("Zelda", "realname", "zelda.png", "2019-03-07", "Globex", "globex.png", "#123456")
# What a request needs besides the probe, or it would be refused for lack of that.
NEEDED = {"members": [], "title": "Plans", "role": "owner", "content": "Hello", "reason": "spam"}
_VARYING = re.compile(
    r"[0-9a-f]{8}-[0-9a-f-]{27}|\b[A-Za-z0-9]{64}\b|[\w.:-]{80,}"
    r'|name="request_id" value="[^"]*"'
)


@pytest.fixture
def stranger(world, owner, settings, monkeypatch, time_machine):
    """They share only a public room with `owner`, and would refuse a chat in two ways."""
    settings.BELFRY_SIGNUP = settings.BELFRY_COMMUNITY = settings.BELFRY_PROFILE_EDITS = False
    settings.BELFRY_DIRECTORY = "known"
    monkeypatch.setattr(limits, "spend", lambda *arguments, **options: None)
    time_machine.move_to(timezone.now(), tick=False)  # pages show the time
    fields = {"username": "realname", "display_name": "Zelda", "avatar_url": "https://example.com/zelda.png"}
    user, _ = upsert_user(user_id="realid", fields=fields)
    for room, visibility, people in (("team:2", "members", [user]), ("news:1", "public", [user, owner])):
        rooms.define_room(room=room, visibility=visibility)
        rooms.change_members(room=room, add=[person.id for person in people])
    Presence.objects.create(user=user, last_seen="2019-03-07T12:00Z")
    services.update_preferences(user=user, changes={"strangers": "refuse"})
    block(blocker=user, blocked=owner)
    services.define_tenant(
        tenant_id="realid",
        name="Globex",
        logo_url="https://example.com/globex.png",
        accent="#123456",
        channels={"like": {"in_app": False}},
    )
    services.notify(type="system", message="Hello", recipients=[user.id], tenant="realid")
    tasks.drain()
    return user


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def text_of(response):
    body = b"".join(response) if response.streaming else response.content
    return f"{response.status_code} {response.get('Location', '')} {body.decode(errors='replace')}"


def tells(ask, probe):
    """The secrets in the answer for this probe, and the words in which it differs from that for nobody."""
    answers = []
    for value in (probe, probe.replace("real", "none")):
        with undone():
            answer = ask(value)
        assert not answer.startswith(("429", "5")), answer
        answers.append(re.sub(value.removeprefix("user:"), "PROBE", answer, flags=re.I))
    real, none = (_VARYING.sub("", answer) for answer in answers)
    differences = [line for line in unified_diff(real.split(), none.split(), n=0) if line[:2] != "@@"]
    return [secret for secret in SECRETS if secret in answers[0]] + differences[2:10]


class Matrix:
    """Each row is a name, and a function that puts a value into one input and returns the answer as text."""

    def __init__(self, world, user, headers):
        self.user, self.headers = user, headers
        self.own = {
            "name": "news:1",
            "chat_id": str(world.chat.id),
            "message_id": world.message_id,
            "attachment_id": world.attachment_id,
            "notification_id": world.notification_id,
            "entity_type": "user",
            "user_id": "member",
        }
        self.client, self.browser = Client(), Client()
        self.browser.force_login(user, backend="accounts.logins.NameOrEmailBackend")
        self.cookies = {name: cookie.value for name, cookie in self.browser.cookies.items()}
        self.calls = [route for route in api_calls() if route.access.users]
        self.pages = [
            route._replace(method=method)
            for route in all_routes()
            if not is_api(route) and not route.pattern.startswith(("admin/", "api/"))
            for method in ("GET", "POST")
        ]

    def call(self, route, path=None, query=None, body=None):
        url = f"{route.path(self.own | (path or {}))}?{urlencode(query or {})}"
        data = json.dumps(body) if body else ""
        return text_of(self.client.generic(route.method, url, data, "application/json", headers=self.headers))

    def visit(self, route, path=None, query=None, body=None):
        """A form gets the query as its body too."""
        url = f"{route.path(self.own | (path or {}))}?{urlencode(query or {})}"
        browser = self.browser
        browser.cookies = SimpleCookie(self.cookies)  # so that no logout or message reaches the next request
        if route.method == "GET":
            return text_of(browser.get(url))
        response = browser.post(url, {"reason": "spam", **(query or {})})
        return text_of(response) + "".join(map(str, get_messages(response.wsgi_request)))

    def command(self, name, data):
        caller = registry.Caller(Credential(self.user.id, "login", self.user.stamp, 0))
        try:
            return f"200 {dumps(registry.commands[name](caller, data)).decode()}"
        except Problem as problem:
            return f"{problem.status} {problem.code} {problem.message}"

    def call_rows(self):
        document = SchemaGenerator().get_schema(public=True)
        operations = {re.sub(r"{\w+}", "*", path): item for path, item in document["paths"].items()}

        def fields_of(schema):
            name = schema.get("$ref", "").rpartition("/")[2]
            return document["components"]["schemas"].get(name, schema).get("properties", {})

        for route in self.calls:
            operation = operations[re.sub(r"<[^>]+>", "*", f"/{route.pattern}")][route.method.lower()]
            content = operation.get("requestBody", {}).get("content", {})
            fields = fields_of(content.get("application/json", {}).get("schema", {}))
            needed = {name: value for name, value in NEEDED.items() if name in fields}
            queried = [given["name"] for given in operation.get("parameters", ()) if given["in"] == "query"]
            yield from _rows(route, self.call, queried, needed)
            for name, field in fields.items():
                for shape in _shapes_for(field):
                    for base in _with_and_without_title(needed):
                        yield str(route), _in_body(self.call, route, base, name, shape)

    def page_rows(self):
        for route in self.pages:
            with undone(), _watching_inputs() as names:
                answer = self.visit(route)
            if not answer.startswith("405") and (route.parameters or not answer.startswith("404")):
                yield from _rows(route, self.visit, names, {})

    def command_rows(self):
        actions = {action.name: action for action in ACTIONS}
        for name in registry.commands:
            action = actions[name]
            fields = action.shape().fields if action.shape else {}
            needed = {field: value for field, value in NEEDED.items() if field in fields}
            needed |= {action.subject.id_name: self.own[action.subject.id_name]} if action.subject else {}
            for field in {*fields, *needed}:
                for shape in SHAPES.values():
                    for base in _with_and_without_title(needed):
                        yield (
                            name,
                            _in_body(lambda name, body: self.command(name, body), name, base, field, shape),
                        )

    def everything_readable(self):
        plain = [route for route in (*self.calls, *self.pages) if route.method == "GET"]
        plain = [route for route in plain if not set(route.parameters) - set(self.own)]
        [export] = [page for page in self.pages if str(page) == "POST /settings/data/export/"]
        return "".join((self.call if is_api(route) else self.visit)(route) for route in [*plain, export])


SHAPES = {
    "string": str,
    "array": lambda value: [value],
    "object": lambda value: {"type": "user", "id": value},
}


def _shapes_for(field):
    """Of a field in the OpenAPI document. A flag or a number cannot name anyone."""
    types = field.get("type", "object")
    types = [types] if isinstance(types, str) else types
    return [shape for name, shape in SHAPES.items() if name in types]


def _with_and_without_title(needed):
    """A chat without a title is a direct one, which takes another way."""
    untitled = {name: value for name, value in needed.items() if name != "title"}
    return [needed] if untitled == needed else [needed, untitled]


def _in_body(ask, route, base, name, shape):
    return lambda value: ask(route, body=base | {name: shape(value)})


def _rows(route, ask, queried, body):
    for name in route.parameters:
        if f"<uuid:{name}>" not in route.pattern:
            yield str(route), lambda value, name=name: ask(route, path={name: value}, body=body)
    for name in queried:
        yield str(route), lambda value, name=name: ask(route, query={name: value}, body=body)


@contextmanager
def _watching_inputs():
    names = set()

    def watch(method):
        original = getattr(QueryDict, method)

        def noting(self, name, *arguments):
            names.add(name)
            return original(self, name, *arguments)

        return mock.patch.object(QueryDict, method, noting)

    with watch("__getitem__"), watch("getlist"):
        yield names
    names -= {"csrfmiddlewaretoken", "next"}


def telling(rows):
    return {name: told for name, ask in rows for probe in PROBES if (told := tells(ask, probe))}


@pytest.fixture
def matrix(world, owner, stranger):
    return Matrix(world, owner, {"Authorization": f"Bearer {issue_tokens(owner)['access']}"})


@pytest.mark.parametrize("way", ["call_rows", "command_rows", "page_rows"])
def test_a_stranger_answers_as_an_id_that_does_not_exist(matrix, way):
    assert telling(getattr(matrix, way)()) == {}


def test_a_key_on_behalf_of_a_user_learns_no_more_than_the_user(world, owner, stranger):
    key = create_key(name="proxy", scopes=None)[1]
    matrix = Matrix(world, owner, {"Authorization": f"Bearer {key}", "On-Behalf-Of": owner.id})

    assert (
        telling(row for row in matrix.call_rows() if re.search("chats$|blocks|presence|appear", row[0])) == {}
    )


def test_the_communitys_pages_keep_to_the_directory_too(matrix, settings):
    settings.BELFRY_COMMUNITY = True
    matrix.pages = [page for page in matrix.pages if page.view.__module__.startswith("community.")]

    assert telling(matrix.page_rows()) == {}


def test_nothing_that_a_user_stores_about_a_stranger_makes_them_readable(matrix):
    """Each write is kept, except those that would take away what there is to read."""
    ending = re.compile(r"^(GET|DELETE) |log-?out|leave|delete|hide|remove|password|settings/data")
    for name, ask in [*matrix.call_rows(), *matrix.page_rows()]:
        if not ending.search(name):
            ask("realid")

    shown = matrix.everything_readable()

    assert '{"id":"realid"}' in shown
    assert '"display_name":"Member"' in shown
    assert [secret for secret in SECRETS if secret in shown] == []


def test_the_matrix_notices_someone_who_is_known(matrix, world, owner, stranger):
    rooms.change_members(room=world.room, add=[stranger.id])
    stranger.blocks.all().delete()
    services.notify(type="system", message="Hello", recipients=[owner.id], tenant="realid")
    tasks.drain()
    expected = {
        "GET /api/v1/appearance",
        "GET /api/v1/preferences",
        "GET /api/v1/presence",
        "POST /api/v1/chats",
        "POST /api/v1/chats/<str:chat_id>/members",
        "chat:create",
        "chat:members",
        "GET /chat/",
        "GET /chat/people/",
        "POST /chat/new/",
        "POST /settings/blocked/",
        "GET /report/<slug:entity_type>/<str:entity_id>/",
    }
    rows = [*matrix.call_rows(), *matrix.command_rows(), *matrix.page_rows()]

    assert telling(row for row in rows if row[0] in expected).keys() == expected


def test_no_frame_names_a_stranger_on_a_site_with_no_settings():
    with Site() as site:
        ada, ben, zelda = (site.new_user(name) for name in ("ada", "ben", "zelda"))
        new_room(site, ada, ben), new_room(site, zelda)
        page = new_room(site, viewers=True)
        socket = site.connect(ada, {page: None})
        site.connect(zelda, {page: None})
        site.connect(ben, {page: None})

        socket.expect("presence")
        while (viewers := socket.expect("room:viewers")["data"])["count"] < 3:
            pass
        polled = ada.api.post("/sync", json={"cursors": {page: 0}}).text
        present = ada.api.get(f"/rooms/{page}/presence").text

        assert {person["id"] for person in viewers["users"]} == {ada.id, ben.id}
        assert ben.id in polled
        assert ben.id in present
        assert "zelda" not in f"{socket.frames}{polled}{present}".lower()
        for name in set(BUILT_IN) - {"ping", "pong"}:
            real, none = (
                str(socket.call(name, {"room": room, "seq": 1, "event": "x"}).get("data")).replace(room, "")
                for room in (zelda.room, "user:nobody")
            )
            assert real == none, name
