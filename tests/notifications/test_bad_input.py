import base64
import json
from uuid import uuid4

import pytest

from core.db import sql
from core.errors import Invalid
from notifications import services, tasks
from notifications.models import Preference, Retraction, Send

GOOD = {"type": "system", "message": "Hello", "recipients": ["owner"]}


def entity(**fields):
    return {"entity": {"type": "post", "id": "1", **fields}}


def post(client, body, path="/notifications"):
    raw = body if isinstance(body, bytes) else json.dumps(body)
    return client.generic("POST", f"/api/v1{path}", raw, content_type="application/json")


BAD_LINKS = [
    "javascript:alert(1)",
    " JavaScript:alert(1)",
    "java\nscript:alert(1)",
    "data:text/html,x",
    "//example.com/x",
    "/\\example.com",
    "http:x",
    "http://[",
]
BAD = [
    ({"type": None}, "type"),
    ({"type": 7}, "type"),
    ({"type": "unheard_of"}, "type"),
    ({"type": "message"}, "type"),
    ({"message": " "}, "message"),
    ({"message": ["Hello"]}, "message"),
    ({"message": "a\x00b"}, "message"),
    ({"message": "\ud800"}, "message"),
    ({"message": "x" * 4001}, "message"),
    ({"actor": True}, "actor"),
    ({"actor": "a/b"}, "actor"),
    ({"recipients": "owner"}, "recipients"),
    ({"recipients": None}, "recipients"),
    ({"recipients": ["owner", 1.5]}, "recipients.1"),
    ({"recipients": ["x" * 129]}, "recipients.0"),
    ({"everyone": True}, "everyone"),
    ({"recipients": None, "everyone": False}, "recipients"),
    ({"recipients": None, "everyone": "yes"}, "everyone"),
    ({"recipients": None, "room": "Group"}, "room"),
    ({"entity": "post:1"}, "entity"),
    ({"entity": {"id": "1"}}, "entity.type"),
    (entity(title="x" * 501), "entity.title"),
    (entity(name="x"), "entity.name"),
    *((entity(url=url), "entity.url") for url in BAD_LINKS),
    ({"data": []}, "data"),
    ({"data": {"x": "ü" * 8200}}, "data"),
    ({"data": {"x": float("inf")}}, "data.x"),
    ({"data": {"x": json.loads("[" * 40 + "]" * 40)}}, "data"),
    ({"urgent": 1}, "urgent"),
    ({"dry_run": "true"}, "dry_run"),
    ({"dryrun": True}, "dryrun"),
    ({"send_at": "tomorrow"}, "send_at"),
    ({"send_at": 1700000000}, "send_at"),
    ({"send_at": "9999-12-31T23:59:59-12:00"}, "send_at"),
    ({"dedupe_key": "x" * 256}, "dedupe_key"),
]


def test_a_bad_field_is_named_and_nothing_is_stored(key_client):
    for change, field in BAD:
        response = post(key_client, GOOD | change)
        assert (response.status_code, list(response.json()["error"]["fields"])) == (400, [field]), change
    assert not Send.objects.exists()


@pytest.mark.parametrize("path", ["/notifications", "/notifications/batch", "/notifications/retract"])
def test_a_bad_body_gets_an_error_in_the_one_shape(key_client, path):
    for body in (b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 100_000, b"{}"):
        response = post(key_client, body, path)
        assert (response.status_code, response.json()["error"].keys() >= {"code", "message"}) == (400, True)
    form = key_client.post(f"/api/v1{path}", GOOD, format="multipart")
    assert form.status_code == 415
    assert not Send.objects.exists()
    assert not Retraction.objects.exists()


def test_a_body_over_the_limit_is_refused(site):
    response = site.api.post("/notifications", json=GOOD | {"recipients": ["x" * 100] * 45_000})
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_an_undefined_room_is_not_found(key_client):
    response = post(key_client, GOOD | {"recipients": None, "room": "group:1"})
    assert (response.status_code, list(response.json()["error"]["fields"])) == (404, ["room"])


def test_good_links_and_nulls_pass(key_client):
    for url in (
        "https://example.com/a?b=c#d",
        "HTTP://example.com",
        "/posts/1",
        "posts/1?at=1:2",
        "#top",
        None,
    ):
        assert post(key_client, GOOD | entity(url=url) | {"actor": None, "data": None}).status_code == 202


def test_the_service_checks_as_the_api_does(db):
    for change in (
        entity(url="javascript:x"),
        {"message": "\x00"},
        {"data": {"x": object()}},
        {"data": {1: 2}},
    ):
        with pytest.raises(Invalid):
            services.notify(**GOOD | change)


def test_bad_calls_of_a_user_name_their_field(reader, settings):
    settings.BELFRY_MAX_INBOX_IDS = 2
    for method, path, body, field in (
        ("post", "/notifications/read", {}, "ids"),
        ("post", "/notifications/read", {"all": False}, "ids"),
        ("post", "/notifications/read", {"ids": ["a", "b", "c"]}, "ids"),
        ("post", "/notifications/read", {"ids": [], "all": True}, "all"),
        ("post", "/notifications/read", {"ids": [], "up_to_seq": 1}, "up_to_seq"),
        ("post", "/notifications/read", {"all": True, "up_to_seq": -1}, "up_to_seq"),
        ("post", "/notifications/snooze", {"ids": [], "until": "2001-01-01T00:00:00Z"}, "until"),
        ("get", "/notifications", {"unread": "perhaps"}, "unread"),
        ("get", "/notifications", {"since": "lately"}, "since"),
        ("get", "/notifications", {"cursor": "nonsense"}, "cursor"),
        ("get", "/notifications", {"held": "true", "archived": "true"}, "archived"),
        ("patch", "/preferences", {"muted_types": ["unheard_of"]}, "muted_types"),
        ("patch", "/preferences", {"channels": {"like": {"fax": True}}}, "channels.like.fax"),
        ("patch", "/preferences", {"channels": {"like": True}}, "channels.like"),
        ("patch", "/preferences", {"quiet_hours_start": "25:00"}, "quiet_hours_start"),
        ("patch", "/preferences", {"quiet_hours_start": 22}, "quiet_hours_start"),
        (
            "patch",
            "/preferences",
            {"quiet_hours_start": "01:00", "quiet_hours_end": "01:00"},
            "quiet_hours_end",
        ),
        ("patch", "/preferences", {"timezone": "Mars/Olympus"}, "timezone"),
        ("post", "/mutes", {}, "entity"),
    ):
        assert list(reader.call(method, path, body, 400)["error"]["fields"]) == [field], body
    assert not Preference.objects.exists()


def test_unknown_ids_are_not_found(backend, reader):
    for path in ("/sends/nonsense", "/sends/00000000-0000-0000-0000-000000000000", "/types/nonsense"):
        backend.call("get", path, status=404)
    reader.call("get", "/notifications/00000000-0000-0000-0000-000000000000", status=404)


def test_cursor_before_the_first_moment_is_no_server_fault(client_for, owner):
    cursor = base64.urlsafe_b64encode(json.dumps(["0001-01-01T00:00:00+14:00", str(uuid4())]).encode())

    response = client_for(owner).get("/api/v1/notifications", {"cursor": cursor.decode()})

    if sql.is_postgresql():  # it knows times before the year 1, and has no notification from then
        assert (response.status_code, response.json()["results"]) == (200, [])
    else:
        assert (response.status_code, list(response.json()["error"]["fields"])) == (400, ["cursor"])


def test_very_large_numbers_in_data_come_back_as_sent(key_client, client_for, owner):
    data = {"large": 1e300, "nested": [{"negative": -1e19}], "whole": 2**64 - 1}
    assert post(key_client, GOOD | {"data": data}).status_code == 202
    tasks.drain()

    assert client_for(owner).get("/api/v1/notifications").json()["results"][0]["data"] == data
