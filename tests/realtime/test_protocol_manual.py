import json
import re

from scripts.environment import ROOT

ANYTHING = "…"


def fits(actual, documented):
    if isinstance(documented, dict):
        return isinstance(actual, dict) and all(
            name in actual and fits(actual[name], value) for name, value in documented.items()
        )
    return documented in (ANYTHING, actual)


def test_examples_in_the_protocol_manual_are_what_the_server_does(any_site):
    manual = (ROOT / "docs/reference/protocol.md").read_text()
    lines = "".join(re.findall(r"```socket\n(.*?)```", manual, re.DOTALL)).splitlines()
    user, socket = any_site.new_user(id="7"), any_site.socket()
    assert len(lines) > 20

    for line in lines:
        mark, text = line.split(" ", 1)
        if mark == "$":
            method, path, *body = text.split(" ", 2)
            any_site.api.request(method, path, json=json.loads(*body) if body else None).raise_for_status()
        elif mark == ">":
            socket.send(**json.loads(text.replace("TOKEN", user.token)))
        elif mark == "<":
            frame = socket.next()
            assert fits(frame, json.loads(text)), f"{line}\ngot {frame}"
        else:
            socket.abort()
            socket = any_site.socket()
