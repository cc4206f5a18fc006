"""Each frequent call answers alike whether it is served in a batch, or by Django and DRF.

The rows come from the URL table. A cookie that means nothing sends a request the second way.
"""

import json
from collections import Counter
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from config.runtime.frequent_calls.routes import Routes
from tests.harness import Site, commands, eventually
from tests.harness.machine import unique
from tests.operations import routes as all_routes
from tests.operations.scraping import scrape

ORIGIN = "https://shop.example.com"
ROUTES = {f"{route.method} {route.pattern}": route for route in Routes()}
WAYS = ({}, {"Cookie": "theme=dark"})
SEND = {"type": "system", "message": "Hello", "recipients": ["nobody"]}
BODIES = {
    "POST /api/v1/chats/<str:chat_id>/messages": {"content": "Hello"},
    "POST /api/v1/events": {"events": [{"room": "post:1", "event": "said"}]},
    "POST /api/v1/messages/<str:message_id>/append": {"offset": 0, "text": "Hello"},
    "POST /api/v1/notifications": SEND,
    "POST /api/v1/notifications/batch": {"sends": [SEND]},
    "POST /api/v1/rooms/<str:name>/events": {"event": "said"},
    "POST /api/v1/users/<str:user_id>/tokens": {"session": "1"},
    "PUT /api/v1/users/<str:user_id>": {"display_name": "Ada"},
}
# These differ between any two calls that change something.
NEW_EACH_TIME = {"id", "ids", "seq", "seqs", "access", "refresh", "created_at", "request_id"}
SHARED = "belfry_frequent_calls_total"


@pytest.fixture(scope="module", params=[("uvicorn", ""), ("daphne", "/notify")], ids=lambda given: given[0])
def place(request):
    server, prefix = request.param
    env = {"BELFRY_URL_PREFIX": prefix, "BELFRY_CORS_ORIGINS": ORIGIN, "BELFRY_HSTS_SECONDS": 60}
    env["BELFRY_CHAT_STREAM_TIMEOUT"] = 3600
    with Site(server=server, workers=0, env=env) as site, commands.http_client(site.url + prefix) as client:
        ada, bob = site.new_user("ada"), site.new_user("bob")
        site.api.put("/rooms/post:1", json={"visibility": "public"})
        chats = [{"members": [ada.id, bob.id], "title": title} for title in ("One", "Two")]
        [chat_id, _] = [site.api.post("/chats", json=chat).json()["id"] for chat in chats]
        stream = site.api.post(f"/chats/{chat_id}/messages", json={"sender": bob.id, "streaming": True})
        values = {"name": "post:1", "user_id": bob.id, "chat_id": chat_id, "message_id": stream.json()["id"]}
        yield SimpleNamespace(site=site, client=client, ada=ada, values=values)


def call(place, name, way, *, headers=(), values=None, query="", content=None):
    route = ROUTES[name]
    path = all_routes.Route(route.pattern[1:], None).path(place.values if values is None else values)
    secret = place.ada.token if route.access.users else place.site.key
    if content is None and route.takes.has_body:
        content = json.dumps(BODIES[name])
    headers = {
        "Authorization": f"Bearer {secret}",
        "Content-Type": "application/json",
        **dict(headers),
        **way,
    }
    return place.client.request(route.method, path + query, content=content, headers=headers)


def seen(response):
    assert response.headers.get("Content-Length") in {None, str(len(response.content))}
    assert response.headers["X-Request-ID"]
    headers = {
        name: name == "content-length" or value
        for name, value in response.headers.items()
        if name != "date" and (name != "x-request-id" or value == "mine")
    }
    body = {name: type(value) if name in NEW_EACH_TIME else value for name, value in response.json().items()}
    return response.status_code, headers, body


def counts(site):
    """Sizes and times differ, so of a histogram only the count is compared."""
    samples = (sample for family in text_string_to_metric_families(scrape(site)) for sample in family.samples)
    return Counter(
        {
            (sample.name, *sorted(sample.labels.items())): sample.value
            for sample in samples
            if sample.name.startswith(("django_http", SHARED)) and sample.name.endswith(("_total", "_count"))
        }
    )


@pytest.mark.parametrize("name", ROUTES)
def test_answers_are_alike(place, name):
    other_caller = place.site.key if ROUTES[name].access.users else place.ada.token
    cases = {
        "plain": {},
        "an allowed origin": {"headers": {"Origin": ORIGIN}},
        "another origin": {"headers": {"Origin": "https://other.example.com"}},
        "HTTPS at a proxy": {"headers": {"X-Forwarded-Proto": "https"}},
        "an unknown host": {"headers": {"Host": "other.example.com"}},
        "a request id": {"headers": {"X-Request-ID": "mine"}},
        "a malformed request id": {"headers": {"X-Request-ID": "not mine"}},
        "an unknown key": {"headers": {"Authorization": "Bearer bfy_0"}},
        "a malformed token": {"headers": {"Authorization": "Bearer 0"}},
        "the other kind of caller": {"headers": {"Authorization": f"Bearer {other_caller}"}},
        "an empty Idempotency-Key": {"headers": {"Idempotency-Key": ""}},
        "a form": {"headers": {"Content-Type": "application/x-www-form-urlencoded"}},
        "a path that names nothing": {"values": {"name": "post:0", "user_id": "x" * 200}},
        "a NUL in the path": {"values": dict.fromkeys(place.values, "a%00")},
        "an unknown parameter": {"query": "?dry=1"},
        "a page of one": {"query": "?limit=1"},
        "a cache buster": {"query": "?_=1"},
        "no body": {"content": ""},
        "broken JSON": {"content": "{"},
        "an unknown field": {"content": '{"dry": 1}'},
    }
    assert call(place, name, {}).is_success

    for case, options in cases.items():
        shared, alone = (seen(call(place, name, way, **options)) for way in WAYS)
        assert shared == alone, case


@pytest.mark.parametrize("name", ROUTES)
def test_log_lines_and_metrics_are_alike(place, name):
    def traces(way):
        before, request_id = counts(place.site), unique("request")
        call(place, name, way, headers={"X-Request-ID": request_id, "X-Forwarded-For": "192.0.2.7"})
        gained = counts(place.site) - before
        [line] = eventually(
            lambda: [
                row
                for row in place.site.webs[0].log().splitlines()
                if request_id in row and "belfry.requests" in row
            ]
        )
        varying = {"time", "duration_ms", "request_id"}
        return gained, {key: key in varying or value for key, value in json.loads(line).items()}

    (shared, shared_line), (alone, alone_line) = map(traces, WAYS)

    assert (shared.pop((SHARED,)), alone[SHARED,]) == (1, 0)
    assert shared == alone
    assert shared_line == alone_line
    assert shared_line["address"] == "192.0.2.7"


@pytest.mark.parametrize(
    "name", [name for name, route in ROUTES.items() if route.method == "POST" and route.access.idempotent]
)
def test_a_repeat_gets_the_first_answer_whichever_way_each_comes(place, name):
    for way in WAYS:
        key = {"Idempotency-Key": unique("key")}
        first = call(place, name, way, headers=key)
        shared, alone = (call(place, name, way, headers=key) for way in WAYS)

        assert first.json() == shared.json() == alone.json()
        assert seen(shared) == seen(alone)
        assert shared.headers["Idempotent-Replayed"] == "true"
