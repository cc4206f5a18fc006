from urllib.parse import quote

import pytest

from accounts.auth.keys import create_key
from accounts.services import upsert_user
from notifications import services
from notifications.models import Acknowledgement
from notifications.tasks import drain
from tests.harness.fixtures.cast import client_with

COUNT = "/api/v1/notifications/unread_count"


def as_user(user_id, **more):
    return {"headers": {"On-Behalf-Of": quote(user_id), **more}}


def key_with(*scopes):
    return client_with(create_key(name="backend", scopes=list(scopes))[1])


def test_a_key_reads_a_badge_and_acknowledges_nothing(db):
    upsert_user(user_id="zoë 7", fields={})
    services.notify(type="system", message="Hello", recipients=["zoë 7"])
    drain()
    key = key_with("tokens")
    assert key.get(COUNT, **as_user("zoë 7")).json() == {"unread_count": 1}
    polled = key.post("/api/v1/sync", {"cursors": {}, "acks": {"user:zoë 7": 1}}, **as_user("zoë 7"))
    assert (polled.json()["user_id"], Acknowledgement.objects.count()) == ("zoë 7", 0)


@pytest.mark.parametrize(
    ("named", "status", "code"),
    [
        ("nobody", 404, "unknown_user"),
        ("", 400, "invalid"),
        ("%ff", 400, "invalid"),
        ("gone", 403, "inactive_user"),
    ],
)
def test_it_must_name_an_active_user(key_client, named, status, code):
    upsert_user(user_id="gone", fields={"is_active": False})
    refused = key_client.get(COUNT, headers={"On-Behalf-Of": named})
    assert (refused.status_code, refused.json()["error"]["code"]) == (status, code)


def test_only_a_key_with_the_scope_may_and_only_for_a_users_calls(owner, member, client_for, key_client):
    refusals = [
        key_with("notifications").get(COUNT, **as_user("owner")),
        client_for(member).get(COUNT, **as_user("owner")),
        key_client.get("/api/v1/users/member", **as_user("owner")),
    ]
    assert [each.json()["error"]["code"] for each in refusals] == [
        "missing_scope",
        "key_required",
        "key_required",
    ]


def test_idempotency_keys_count_for_each_key_and_user(owner, member):
    one, other = key_with("tokens"), key_with("tokens")

    def is_replay(key, user_id):
        answer = key.post("/api/v1/mutes", {"room": "a:1"}, **as_user(user_id, **{"Idempotency-Key": "k"}))
        assert answer.status_code == 200
        return "Idempotent-Replayed" in answer.headers

    calls = [(one, "owner"), (one, "member"), (other, "owner"), (one, "owner")]
    assert [is_replay(*each) for each in calls] == [False, False, False, True]


def test_a_backend_gives_a_user_an_avatar_a_phone_and_data(key_client, client_for, owner, member):
    given = {"avatar_url": "https://example.com/m.png", "phone": "+14155550123", "data": {"plan": "pro"}}
    assert key_client.put("/api/v1/users/member", given).json().items() >= given.items()
    assert key_client.get("/api/v1/users/member/export").getvalue().count(b"+14155550123") == 1
    assert "data" not in client_for(member).get("/api/v1/me").json()
    assert client_for(member).patch("/api/v1/me", {"data": {}}).status_code == 400

    services.notify(type="follow", actor="member", recipients=["owner"])
    drain()
    [actor] = [each["actor"] for each in client_for(owner).get("/api/v1/notifications").json()["results"]]
    assert actor == {
        "id": "member",
        "username": "member",
        "display_name": "Member",
        "avatar_url": given["avatar_url"],
    }

    cleared = key_client.put("/api/v1/users/member", dict.fromkeys(given)).json()
    assert [cleared[name] for name in given] == [None, None, {}]


@pytest.mark.parametrize(
    "fields",
    [
        {"phone": "415 555 0123"},
        {"avatar_url": "javascript:alert(1)"},
        {"data": []},
        {"data": {"a": "x" * 4096}},
    ],
)
def test_bad_ones_are_refused(key_client, fields):
    assert key_client.put("/api/v1/users/7", fields).json()["error"]["fields"].keys() == fields.keys()
