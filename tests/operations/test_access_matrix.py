"""Every route and socket command against every kind of caller.

The rows come from the URL and command tables. A new one is covered, or fails until it is classed here.
"""

import json

import pytest
from django.db import transaction
from django.test import Client

from accounts.auth.credentials import Credential
from accounts.auth.keys import create_key, revoke_key
from accounts.models import Scope
from accounts.services import upsert_user
from chat.services import members
from core.errors import Problem
from realtime import registry
from realtime.gateway.commands import BUILT_IN
from realtime.services import rooms
from tests.harness.fixtures.cast import client_with
from tests.operations.routes import all_routes, api_calls, is_api
from tests.realtime.stage import new_room

OPEN_CALLS = {
    "POST /api/v1/auth/token",
    "POST /api/v1/auth/refresh",
    "POST /api/v1/push/renew",
    "GET /api/v1/attachments/<str:attachment_id>/file",
}
OPEN_PAGES = {
    "",
    "admin/login/",
    "api/docs",
    "api/schema",
    "choose/<uuid:notification_id>/<str:action>/<str:signature>",
    "hooks/email/<str:provider>/tracking",
    "hooks/sms/twilio",
    "login/",
    "password-reset/",
    "password-reset/sent/",
    "password-reset/<uidb64>/<token>/",
    "readyz",
    "service-worker.js",
    "signup/",
    "unsubscribe/<str:token>",
    "unsubscribe/address/<str:token>",
}
# Parts of a path that name nothing of another user's. The gateway's tests cover `connection_id`.
NOT_OWNED = {"user_id", "emoji", "target", "channel", "key", "connection_id"}
# What a call needs besides its path, so that only its caller can be the reason for a refusal.
BODIES = {
    "PATCH /api/v1/chats/<str:chat_id>": {"title": "New"},
    "PATCH /api/v1/chats/<str:chat_id>/members/<str:user_id>": {"role": "owner"},
    "PATCH /api/v1/messages/<str:message_id>": {"content": "New"},
    "POST /api/v1/chats/<str:chat_id>/messages": {"content": "New"},
}


@pytest.fixture
def owned(world):
    """A value for each kind of path parameter, naming something of `owner`'s."""
    return {
        "name": world.room,
        "chat_id": world.chat.id,
        "message_id": world.message_id,
        "attachment_id": world.attachment_id,
        "notification_id": world.notification_id,
        "action": "ok",
        "device_id": world.device_id,
        "login_id": world.login_id,
    }


@pytest.fixture
def strangers(world, member, outsider):
    rooms.change_members(room=world.room, remove=[member.id])
    members.change_members(actor=None, chat=world.chat, remove=[member.id])
    return {"another user": outsider, "a removed member": member}


def answer(client, route, values=None):
    """Whatever the call changed is undone."""
    values = {"user_id": "owner", "emoji": "👍", **(values or {})}
    body = "" if route.method == "GET" else json.dumps(BODIES.get(str(route), {}))
    with transaction.atomic():
        response = client.generic(route.method, route.path(values), body, "application/json")
        transaction.set_rollback(True)
    return response


def statuses(client_of, routes, values=None):
    assert routes
    return {str(route): answer(client_of(route), route, values).status_code for route in routes}


def other_than(expected, found):
    return {name: status for name, status in found.items() if status not in expected}


def is_pushers(route):
    return route.view.__module__ == "pusher_protocol.http.views"


def guarded():
    return [route for route in api_calls() if str(route) not in OPEN_CALLS]


def test_every_call_says_who_may_make_it():
    assert [str(r) for r in all_routes() if r.pattern.startswith("api/v1/") and not is_api(r)] == []
    assert [str(route) for route in api_calls() if route.access is None] == []
    assert {str(route) for route in api_calls() if route.access.anyone} == OPEN_CALLS


@pytest.mark.parametrize("caller", ["anonymous", "deactivated user", "revoked key"])
def test_those_without_a_valid_login_get_401(caller, owned, owner, client_for):
    key, secret = create_key(name="old")
    client = {
        "anonymous": Client(),
        "deactivated user": client_for(owner),
        "revoked key": client_with(secret),
    }
    revoke_key(key=key)
    upsert_user(user_id=owner.id, fields={"is_active": False})

    assert other_than({401}, statuses(lambda _: client[caller], guarded(), owned)) == {}


def test_pushers_calls_take_no_key_of_belfrys(key_client):
    routes = [
        route._replace(method=method)
        for route in filter(is_pushers, all_routes())
        for method in ("GET", "POST")
    ]

    assert set(statuses(lambda _: key_client, routes).values()) == {401, 405}


def test_a_key_needs_the_calls_own_scope(owned):
    def key(scopes):
        return client_with(create_key(name="matrix", scopes=scopes)[1])

    without = {scope: key(set(Scope) - {scope}) for scope in (*Scope, None)}
    only = {scope: key([scope]) for scope in Scope}
    for_keys = [route for route in guarded() if route.access.key]

    assert other_than({403}, statuses(lambda route: without[route.access.key], guarded(), owned)) == {}
    admitted = statuses(lambda route: only[route.access.key], for_keys, owned)
    every_scope = key(list(Scope))
    assert admitted == statuses(lambda _: every_scope, for_keys, owned)
    assert other_than({200, 201, 202, 204, 400, 404, 409}, admitted) == {}


def test_no_user_may_make_a_backends_call_not_even_a_superuser(owned, owner, client_for):
    upsert_user(user_id=owner.id, fields={"is_staff": True, "is_superuser": True})
    client, for_keys = client_for(owner), [route for route in guarded() if not route.access.users]

    assert other_than({403}, statuses(lambda _: client, for_keys, owned)) == {}


def test_what_is_anothers_answers_as_if_it_did_not_exist(owned, strangers, owner, client_for):
    routes = [route for route in guarded() if route.access.users and set(route.parameters) - NOT_OWNED]
    assert {name for route in routes for name in route.parameters} - NOT_OWNED == set(owned)

    assert 404 not in statuses(lambda _: client_for(owner), routes, owned).values()
    for who, user in strangers.items():
        for route in routes:
            hidden = answer(client_for(user), route, owned)
            missing = answer(client_for(user), route, {"name": "group:none"})
            assert (hidden.status_code, hidden.content) == (404, missing.content), f"{route} as {who}"


def test_no_list_shows_what_is_anothers(owned, strangers, world, owner, client_for):
    lists = [r for r in guarded() if r.access.users and r.method == "GET" and not r.parameters]

    def shown_to(user):
        text = "".join(client_for(user).get(route.path({})).text for route in lists)
        text += client_for(user).get("/api/v1/messages/search", {"q": "spare"}).text
        text += (
            client_for(user).post("/api/v1/sync", {"cursors": {world.room: 0, world.chat.room_id: 0}}).text
        )
        secrets = (world.private_text, world.message_id, world.notification_id, world.device_id)
        return [str(secret) in text for secret in secrets]

    assert all(shown_to(owner))
    assert not any(shown for user in strangers.values() for shown in shown_to(user))


def test_socket_commands_refuse_strangers_and_deactivated_users(owned, strangers, owner):
    def status(user, name):
        subject = "message_id" if name.startswith("message:") and name != "message:send" else "chat_id"
        caller = registry.Caller(Credential(user.id, "login", user.stamp, 0))
        try:
            with transaction.atomic():
                registry.commands[name](caller, {subject: str(owned[subject])})
                transaction.set_rollback(True)
        except Problem as problem:
            return problem.status
        return 200

    on_a_subject = set(registry.commands) - {"chat:create"}
    need_more_data = {
        "chat:read",
        "chat:role",
        "message:act",
        "message:edit",
        "message:react",
        "message:send",
    }
    expected = dict.fromkeys(on_a_subject, 200) | dict.fromkeys(need_more_data, 400)
    expected["chat:decline"] = 409  # it is no request
    assert {name: status(owner, name) for name in on_a_subject} == expected
    for user in strangers.values():
        assert other_than({404}, {name: status(user, name) for name in on_a_subject}) == {}
    upsert_user(user_id=owner.id, fields={"is_active": False})
    assert other_than({401}, {name: status(owner, name) for name in registry.commands}) == {}


def test_no_socket_command_runs_before_auth(site):
    for name in {*registry.commands, *BUILT_IN} - {"ping", "pong"}:
        socket = site.socket()
        socket.send(name, {"room": "admin:ops", "seq": 1}, id="1")

        assert socket.expect("error")["data"]["status"] == 401, name
        socket.close()


def test_the_gateways_own_commands_refuse_another_users_room(site):
    ada, socket = site.new_user("ada"), site.connect(site.new_user("bob"))
    assert set(BUILT_IN) - {"ping", "pong", "unsubscribe:room"} == {"subscribe:room", "ack", "room:publish"}

    for room in (ada.room, "admin:ops"):
        assert socket.call("subscribe:room", {"room": room})["data"]["status"] == 404
        assert socket.call("ack", {"room": room, "seq": 1})["data"]["status"] == 404
        assert socket.call("room:publish", {"room": room, "event": "x"})["data"]["status"] == 404


def test_a_guest_may_only_follow_open_rooms(site):
    ada, stage = site.new_user("ada"), new_room(site, visibility="open", client_events=True)
    chat = site.api.post("/chats", json={"members": [ada.id], "title": "T"}).json()["room"]
    closed = [ada.room, chat, "admin:ops", "user:", new_room(site), new_room(site, ada)]
    guest = site.connect_guest(dict.fromkeys([stage, *closed], 0))
    polled = site.client().post("/sync", json={"guest": True, "cursors": dict.fromkeys([stage, *closed], 0)})

    for answer in (guest.connected, polled.json()):
        assert (list(answer["rooms"]), answer["refused"]) == ([stage], closed)
    assert {guest.call("subscribe:room", {"room": room})["data"]["status"] for room in closed} == {400, 404}
    allowed = {"subscribe:room", "unsubscribe:room", "ack", "ping", "pong"}
    for name in {*registry.commands, *BUILT_IN, "auth"} - allowed:
        assert guest.call(name, {"room": stage, "event": "x", "token": ada.token})["data"]["status"] == 403, (
            name
        )


def test_saying_that_one_is_a_guest_opens_no_other_call(owned):
    rooms.define_room(room=owned["name"], visibility="open")

    def status(route, query):
        path = route.path({"user_id": "owner", **owned}) + query
        return Client().generic(route.method, path, '{"guest": true}', "application/json").status_code

    for query, of_sync in [("", 200), ("?guest=true", 400)]:
        statuses = {str(route): status(route, query) for route in guarded()}
        assert other_than({401}, statuses) == {"POST /api/v1/sync": of_sync}


@pytest.mark.parametrize("caller", ["anonymous", "deactivated user", "not staff"])
def test_pages_send_those_who_may_not_see_them_to_a_login(caller, owned, owner, settings):
    settings.BELFRY_COMMUNITY = True
    browser = Client()
    if caller != "anonymous":
        browser.force_login(owner, backend="accounts.logins.NameOrEmailBackend")
    upsert_user(user_id=owner.id, fields={"is_active": caller != "deactivated user"})
    pages = [route for route in all_routes() if not is_api(route) and route.pattern not in OPEN_PAGES]
    pages = [page for page in pages if page.pattern != "admin/logout/" and not is_pushers(page)]
    if caller == "not staff":
        pages = [page for page in pages if page.pattern.startswith("admin/")]

    def places_led_to(page):
        """By each method that the page takes."""
        values = {**owned, "app_label": "chat", "content_type_id": 1}
        responses = [answer(browser, page._replace(method=method), values) for method in ("GET", "POST")]
        taken = [each for each in responses if each.status_code != 405]
        return {"login" if "/login/" in each.get("Location", "") else each.status_code for each in taken}

    assert len(pages) > 100
    assert [page.pattern for page in pages if places_led_to(page) != {"login"}] == []
