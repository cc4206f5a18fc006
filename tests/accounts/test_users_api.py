import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User


def test_put_creates_and_then_changes_only_the_fields_given(key_client):
    created = key_client.put("/api/v1/users/007", {"username": "ada", "email": "ada@example.com"})
    changed = key_client.put("/api/v1/users/007/", {"timezone": "Europe/Berlin"})

    assert (created.status_code, changed.status_code) == (201, 200)
    assert changed.json() == created.json() | {"timezone": "Europe/Berlin"}
    assert key_client.get("/api/v1/users/7").status_code == 404


@pytest.mark.parametrize("user_id", ["bulk", "me", "a:b c", "Ünï🔔", "x" * 128])
def test_any_id_without_a_slash_is_the_callers_to_use(key_client, user_id):
    assert key_client.put(f"/api/v1/users/{user_id}", {}).json()["id"] == user_id
    assert key_client.post(f"/api/v1/users/{user_id}/tokens").status_code == 200


def test_ids_are_case_sensitive_and_bounded(key_client):
    assert [key_client.put(f"/api/v1/users/{each}", {}).status_code for each in ("a", "A")] == [201, 201]
    assert "id" in key_client.put(f"/api/v1/users/{'x' * 129}", {}).json()["error"]["fields"]


@pytest.mark.parametrize(
    "body",
    [
        {"username": 5},
        {"email": "no"},
        {"timezone": "Mars/Base"},
        {"locale": "../x"},
        {"is_active": "yes"},
        {"is_staff": True},
    ],
)
def test_bad_field_is_named_and_nothing_is_stored(key_client, body):
    answer = key_client.put("/api/v1/users/7", body)

    assert (answer.status_code, list(answer.json()["error"]["fields"])) == (400, list(body))
    assert not User.objects.exists()


def test_username_is_unique_but_an_id_never_fails_for_it(key_client):
    key_client.put("/api/v1/users/1", {"username": "2"})

    assert key_client.put("/api/v1/users/3", {"username": "2"}).json()["error"]["code"] == "username_taken"
    assert key_client.put("/api/v1/users/2", {}).json()["username"].startswith("2-")


def test_bulk_keeps_what_it_is_not_given_and_can_swap_names(key_client):
    key_client.post(
        "/api/v1/users/bulk",
        {"users": [{"id": 1, "username": "a", "locale": "de"}, {"id": 2, "username": "b"}]},
    )

    answer = key_client.post(
        "/api/v1/users/bulk", {"users": [{"id": "1", "username": "b"}, {"id": 2, "username": "a"}, {"id": 3}]}
    )

    assert answer.json() == {"created": 1, "updated": 2}
    assert set(User.objects.values_list("id", "username", "locale")) == {
        ("1", "b", "de"),
        ("2", "a", "en"),
        ("3", "3", "en"),
    }


def test_bulk_is_all_or_nothing_and_names_the_row(key_client):
    bad = key_client.post("/api/v1/users/bulk", {"users": [{"id": 1}, {"id": "a/b"}]})
    too_many = key_client.post("/api/v1/users/bulk", {"users": [{"id": each} for each in range(1001)]})

    assert list(bad.json()["error"]["fields"]) == ["users.1.id"]
    assert list(too_many.json()["error"]["fields"]) == ["users"]
    assert not User.objects.exists()


def test_bulk_takes_as_many_queries_for_50_as_for_2(key_client):
    def queries(ids):
        with CaptureQueriesContext(connection) as captured:
            key_client.post("/api/v1/users/bulk", {"users": [{"id": each, "locale": "de"} for each in ids]})
        return len(captured)

    queries([0])
    assert queries(range(10, 60)) == queries([1, 2])


def test_user_blocks_and_unblocks(client_for, member, outsider):
    client = client_for(member)

    assert [client.put(f"/api/v1/blocks/{outsider.id}").status_code for _ in range(2)] == [204, 204]
    assert client.put(f"/api/v1/blocks/{member.id}").status_code == 400
    assert [each["id"] for each in client.get("/api/v1/blocks").json()["results"]] == [outsider.id]
    client.delete(f"/api/v1/blocks/{outsider.id}")
    assert client.get("/api/v1/blocks").json() == {"results": [], "next": None}


def test_an_id_in_another_encoding_is_refused(site):
    answer = site.api.put("/users/Jos%E9", json={})

    assert (answer.status_code, list(answer.json()["error"]["fields"])) == (400, ["id"])


def test_a_name_is_no_password(key_client):
    def call(method, path, body):
        return getattr(key_client, method)(f"/api/v1{path}", body, content_type="application/json")

    call("put", "/users/known", {"username": "marigold_77"})
    password = {"password": "Marigold_77"}
    answers = [
        call("put", "/users/known", password),
        call("put", "/users/Marigold_77", password),
        call(
            "post", "/users/bulk", {"users": [{"id": "new", "email": "marigold_77@example.com", **password}]}
        ),
        call(
            "post",
            "/notifications",
            {"type": "system", "message": "Hi", "recipients": [{"id": "known", **password}]},
        ),
    ]

    assert [(answer.status_code, "too similar" in answer.text) for answer in answers] == [(400, True)] * 4
