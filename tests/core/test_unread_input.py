"""Every call either reads a query parameter or a body, or refuses it before doing anything."""

import json

import pytest
import yaml
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from scripts.environment import ROOT
from tests.operations.routes import api_calls

pytestmark = pytest.mark.once

CALLS = [route for route in api_calls() if route.pattern.startswith("api/v1/")]
PATHS = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())["paths"]


def described(route):
    return PATHS[route.path({name: f"{{{name}}}" for name in route.parameters})][route.method.lower()]


def wrong_inputs(route):
    """Each is a query string, a body, and the field that the refusal must name."""
    operation = described(route)
    yield "dry_run=true", "", "dry_run"
    for parameter in operation.get("parameters", []):
        if parameter["in"] == "query":
            name = parameter["name"]
            yield f"{name}=", "", name
            if parameter["schema"].get("type") != "array":
                yield f"{name}=1&{name}=1", "", name
    if "requestBody" not in operation:
        yield "", json.dumps({"dry_run": True}), "dry_run"


@pytest.mark.parametrize("route", CALLS, ids=str)
def test_unread_input_is_refused_before_anything_is_written(route, key_client, client_for, owner):
    client = key_client if route.access.key else client_for(owner)
    path = route.path({"user_id": owner.id})
    client.get("/api/v1/types")  # a key's first use is noted

    for query, body, field in wrong_inputs(route):
        with CaptureQueriesContext(connection) as queries:
            answer = client.generic(route.method, f"{path}?{query}", body, "application/json")

        assert (answer.status_code, list(answer.json()["error"].get("fields", ()))) == (400, [field])
        assert {query["sql"].split()[0] for query in queries} <= {"SELECT"}


def test_a_dry_run_of_an_erasure_erases_nobody(key_client, owner):
    assert key_client.delete(f"/api/v1/users/{owner.id}?dry_run=true").status_code == 400
    assert User.objects.filter(id=owner.id, is_active=True).exists()


def test_a_body_may_repeat_a_users_id_but_not_name_another(key_client, owner):
    answers = [key_client.put(f"/api/v1/users/{owner.id}", {"id": named}) for named in (owner.id, "other")]

    assert [answer.status_code for answer in answers] == [200, 400]


def test_a_misspelt_filter_gets_a_hint(client_for, owner):
    error = client_for(owner).get("/api/v1/notifications?unraed=true").json()["error"]

    assert error["message"] == "unraed: This call has no such query parameter. Did you mean unread?"


@pytest.mark.parametrize("path", ["me?_=1", "me?_=", "me?", "presence?user=a&user=b"])
def test_a_cache_buster_and_a_repeated_list_are_accepted(client_for, owner, path):
    assert client_for(owner).get(f"/api/v1/{path}").status_code == 200


@pytest.mark.parametrize("path", ["notifications?type=,", "notifications?type=%20", "presence?user=a&user="])
def test_a_filter_that_names_nothing_is_refused(client_for, owner, path):
    assert client_for(owner).get(f"/api/v1/{path}").status_code == 400


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        ("{}", "application/json", 204),
        ("{ }\n", "application/x-www-form-urlencoded", 204),
        ("dry_run=true", "application/x-www-form-urlencoded", 400),
        ("--b--", "multipart/form-data; boundary=b", 400),
        ("[]", "application/json", 400),
    ],
)
def test_only_an_empty_object_passes_for_no_body(key_client, owner, body, content_type, status):
    answer = key_client.generic("DELETE", f"/api/v1/users/{owner.id}/tokens", body, content_type)

    assert answer.status_code == status


def test_a_guests_poll_is_checked_too(client, db):
    answer = client.post("/api/v1/sync?epoch=1", {"guest": True}, content_type="application/json")

    assert list(answer.json()["error"]["fields"]) == ["epoch"]


def test_a_stranger_is_asked_to_log_in_first(client, db):
    assert client.get("/api/v1/me?x=1").status_code == 401
