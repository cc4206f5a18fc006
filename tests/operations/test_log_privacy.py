"""What real servers and workers write, at their most talkative."""

import json

import pytest

from tests.harness import Site, commands, eventually

PASSWORD = "a password to keep quiet"
TEXT = "words-meant-for-one-reader"


@pytest.fixture(scope="module", params=["uvicorn", "daphne"])
def site(request):
    with Site(server=request.param, env={"BELFRY_LOG_LEVEL": "DEBUG"}) as running:
        yield running


def entries(processes):
    lines = [line for process in processes for line in process.log().splitlines()]
    return [json.loads(line) for line in lines if line.startswith("{")]


def test_a_request_id_follows_a_send_into_its_task(site):
    send = {"type": "follow", "recipients": [site.new_user().id]}

    send_id = site.api.post("/notifications", json=send, headers={"X-Request-ID": "order-42"}).json()["id"]

    done = eventually(lambda: [e for e in entries(site.workers or site.webs) if e.get("send_id") == send_id])
    assert done[0]["request_id"] == "order-42"
    requests = [e for e in entries(site.webs) if e.get("request_id") == "order-42" and "route" in e]
    assert [(each["route"], each["status"]) for each in requests] == [("/api/v1/notifications", 202)]


def test_tokens_keys_and_message_text_never_reach_the_logs(site):
    ada, bob = site.new_user("ada", password=PASSWORD), site.new_user("bob")
    socket = site.connect(bob)
    chat = site.api.post("/chats", json={"members": [ada.id, bob.id]}).json()

    site.api.post("/notifications", json={"type": "system", "message": TEXT, "recipients": [bob.id]})
    site.api.post("/notifications", json={"type": TEXT, "message": TEXT, "data": TEXT})
    site.api.post("/notifications", content=f'{{"message": "{TEXT}')
    site.api.post(f"/rooms/{bob.room}/events", json={"event": "noted", "data": {"text": TEXT}})
    ada.api.post(f"/chats/{chat['id']}/messages", json={"content": TEXT})
    ada.api.get("/messages/search", params={"q": TEXT})
    socket.call("message:send", {"chat_id": chat["id"], "content": TEXT})
    socket.call("message:send", {"chat_id": TEXT, "content": TEXT})
    socket.expect("notification")
    socket.send_raw(f'{{"event": "{TEXT}')
    socket.drain()
    refused = site.socket()
    refused.send("auth", {"token": ada.token[:-2]})
    refused.expect_close()
    site.client(site.key[:-2]).get(f"/connections?key={site.key}")
    site.client().post("/auth/token", json={"username": PASSWORD, "password": PASSWORD})
    site.client().post("/auth/refresh", json={"refresh": ada.refresh[:-2]})
    with commands.http_client(site.url) as browser:
        browser.get(f"/ws?token={ada.token}")
        browser.get(f"/unsubscribe/{TEXT}")
        browser.post(f"/password-reset/x/{TEXT}/", data={"password": PASSWORD})

    logs = "".join(process.log() for process in site.processes)
    assert "Login refused" in logs
    assert "CSRF" in logs
    signatures = [token.rpartition(".")[2][:20] for token in (ada.token, ada.refresh, bob.token)]
    assert [secret for secret in (TEXT, PASSWORD, site.key[4:24], *signatures) if secret in logs] == []
