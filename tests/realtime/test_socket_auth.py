from datetime import timedelta

import pytest
from django.conf import settings
from django.test import Client
from rest_framework_simplejwt.tokens import AccessToken

from accounts.auth.revocation import revoke_all
from accounts.models import User
from accounts.services import upsert_user
from tests.harness import before_marker, eventually
from tests.realtime.stage import new_room, publish, unannounced


def lasting(person, seconds):
    token = AccessToken(person.token)
    token.set_exp(lifetime=timedelta(seconds=seconds))
    return str(token)


def cookie_for(site, person):
    client = Client()
    with site.orm():
        client.force_login(User.objects.get(id=person.id), "accounts.logins.NameOrEmailBackend")
    return f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"


def closing(socket):
    """The close code, which an error frame must have announced."""
    code = socket.expect_close()
    assert (socket.frames[-1]["event"], socket.frames[-1]["data"]["close_code"]) == ("error", code)
    return code


def test_auth_is_confirmed_and_then_answered(any_site):
    ada, socket = any_site.new_user(), any_site.socket()

    socket.send("auth", {"token": ada.token}, id=7)

    connected, ok = socket.take(2)
    assert connected["event"] == "connected"
    assert (connected["data"]["user_id"], connected["data"]["rooms"]) == (ada.id, {ada.room: 0})
    assert (ok["event"], ok["id"]) == ("ok", 7)


def test_native_client_may_use_the_header(any_site):
    ada = any_site.new_user()
    socket = any_site.socket(headers={"Authorization": f"Bearer {ada.token}"})

    assert socket.authenticate({})["user_id"] == ada.id


def test_cookie_works_from_the_sites_own_origin(any_site):
    ada = any_site.new_user()
    socket = any_site.socket(headers={"Cookie": cookie_for(any_site, ada), "Origin": any_site.url})

    assert socket.authenticate({})["user_id"] == ada.id


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1", "https://other.example"])
def test_cookie_is_refused_from_any_other_origin(site, origin):
    headers = {"Cookie": cookie_for(site, site.new_user()), **({"Origin": origin} if origin else {})}
    socket = site.socket(headers=headers)

    socket.send("auth")

    assert closing(socket) == 4500


def test_bad_tokens_stop_the_client_and_are_logged_without_the_token(any_site):
    ada = any_site.new_user()
    for token in ["nonsense", ada.refresh, any_site.key, ada.token[:-4] + "AAAA", None]:
        socket = any_site.socket()
        socket.send("auth", {"token": token})
        assert closing(socket) == 4500

    eventually(lambda: "invalid_token" in any_site.web(0).log())
    assert ada.refresh not in any_site.web(0).log()


def test_expired_token_means_come_back_with_a_new_one(any_site):
    socket = any_site.socket()

    socket.send("auth", {"token": lasting(any_site.new_user(), -5)})

    assert closing(socket) == 4001


def test_socket_closes_when_its_token_expires_unless_renewed(any_site):
    ada = any_site.new_user()
    renewing, lapsing = any_site.socket(), any_site.socket()
    renewing.authenticate({"token": lasting(ada, 4)})
    lapsing.authenticate({"token": lasting(ada, 5)})

    assert renewing.call("auth", {"token": ada.token})["data"]["expires_in"] > 3000

    assert closing(lapsing) == 4001
    assert before_marker(any_site, renewing) == []


def test_renewal_cannot_change_the_user(site):
    socket = site.connect(site.new_user())

    socket.send("auth", {"token": site.new_user().token})

    assert closing(socket) == 4500


def test_commands_before_auth_are_refused_until_time_is_up(strict_site):
    socket = strict_site.socket()

    assert socket.call("subscribe:room", {"room": "post:1"})["data"]["status"] == 401
    assert closing(socket) == 4006


REVOCATIONS = {
    "deactivation": lambda site, ada: site.api.put(f"/users/{ada.id}", json={"is_active": False}),
    "erasure": lambda site, ada: site.api.delete(f"/users/{ada.id}"),
    "logout": lambda site, ada: ada.api.post("/auth/logout"),
    "password": lambda site, ada: site.api.put(f"/users/{ada.id}", json={"password": "another long one"}),
    "revoke all": lambda site, ada: site.api.delete(f"/users/{ada.id}/tokens"),
}


@pytest.mark.parametrize("way", REVOCATIONS)
def test_revocation_closes_sockets_on_every_server_and_ends_the_tokens(site, way):
    ada = site.new_user()
    sockets = [site.connect(ada, web=0), site.connect(ada, web=1)]

    REVOCATIONS[way](site, ada).raise_for_status()

    assert [closing(socket) for socket in sockets] == [4502, 4502]
    assert ada.api.get("/me").status_code == 401
    assert site.client().post("/auth/refresh", json={"refresh": ada.refresh}).status_code == 401
    again = site.socket()
    again.send("auth", {"token": ada.token})
    assert closing(again) == 4502


def test_logout_leaves_other_logins_alone(site):
    ada = site.new_user()
    leaving, staying = site.connect(ada), site.socket()
    staying.authenticate({"token": site.api.post(f"/users/{ada.id}/tokens").json()["access"]})

    ada.api.post("/auth/logout").raise_for_status()

    assert closing(leaving) == 4502
    seq = publish(site, ada.room)
    assert staying.expect("changed")["seq"] == seq


def test_revocation_does_not_depend_on_the_layer(site):
    ada = site.new_user()
    socket = site.connect(ada)

    with unannounced(site):
        revoke_all(user_ids=[ada.id])

    assert closing(socket) == 4502


def test_admin_rooms_follow_the_role_in_the_database(site):
    ada, room = site.new_user(), "admin:ops"
    socket = site.connect(ada)
    assert socket.call("subscribe:room", {"room": room})["data"]["status"] == 404
    with site.orm():
        upsert_user(user_id=ada.id, fields={"is_staff": True})
    assert socket.call("subscribe:room", {"room": room})["event"] == "ok"
    publish(site, room, "before")
    socket.expect("before")

    with unannounced(site):
        upsert_user(user_id=ada.id, fields={"is_staff": False})
    publish(site, room, "after")

    socket.expect("room:unsubscribed", room=room)
    assert "after" not in [frame["event"] for frame in before_marker(site, socket)]


def test_idle_timeout_counts_commands_and_not_heartbeats(start_site):
    site = start_site(workers=0, env={"BELFRY_IDLE_TIMEOUT": 3, "BELFRY_PING_INTERVAL": 0.5})
    ada, room = site.new_user(), new_room(site)
    active, idle = site.connect(ada), site.connect(ada)

    eventually(lambda: active.call("unsubscribe:room", {"room": room}) and idle.close_code, interval=0.6)

    assert (closing(idle), idle.frames[-1]["data"]["code"]) == (4002, "idle")
    assert active.close_code is None
