"""The client and the hooks where there is no DOM. See native.js."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.harness import require_program
from tests.harness.waiting import TIMEOUT

pytestmark = pytest.mark.node


def test_the_hooks_work_with_only_react_natives_globals(site):
    ada, ben = site.new_user("ada"), site.new_user("ben")
    chat = site.api.post("/chats", json={"members": [ada.id, ben.id]}).json()["id"]
    node = [require_program("node"), "--experimental-websocket", "--experimental-vm-modules", "--no-warnings"]
    options = json.dumps({"url": site.url, "token": ada.token, "chatId": chat})
    command = [*node, Path(__file__).with_name("native.js"), options]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as app:

        def expect(**shown):
            assert any(json.loads(line).items() >= shown.items() for line in app.stdout), shown

        def call(*action):
            print(json.dumps(action), file=app.stdin, flush=True)

        try:
            expect(frequency="immediate")
            site.api.post("/notifications", json={"type": "system", "message": "Hi", "recipients": [ada.id]})
            expect(unread=1, notifications=["Hi"])
            call("markAllRead")
            expect(unread=0)
            call("update", {"email_frequency": "daily"})
            expect(frequency="daily")
            call("wake")
            call("send", "Hello")
            expect(messages=["Hello"])
            ben.api.post(f"/chats/{chat}/messages", json={"content": "Hey"})
            expect(messages=["Hello", "Hey"], event="Hey")
            app.stdin.close()
            assert app.wait(TIMEOUT) == 0
        finally:
            app.kill()
