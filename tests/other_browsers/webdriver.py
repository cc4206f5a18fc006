"""Debian's Firefox and WebKit, driven by WebDriver's commands. Playwright drives only its own builds of them.

WebKit takes the commands over HTTP. Debian has no geckodriver, so Firefox gets them on its Marionette port.
"""

import json
import os
import socket
from contextlib import closing, contextmanager

import httpx

from tests.harness import eventually, free_port, require_program
from tests.harness.machine import scratch_folder
from tests.harness.process import Process
from tests.harness.waiting import START_TIMEOUT

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
ENTER, ESCAPE = "\ue007", "\ue00c"

# These are Marionette's names for the commands, with the method and path of each.
ROUTES = {
    "Navigate": ("POST", "/url"),
    "ExecuteScript": ("POST", "/execute/sync"),
    "ElementSendKeys": ("POST", "/element/{id}/value"),
    "PerformActions": ("POST", "/actions"),
    "GetWindowHandle": ("GET", "/window"),
    "NewWindow": ("POST", "/window/new"),
    "SwitchToWindow": ("POST", "/window"),
    "CloseWindow": ("DELETE", "/window"),
    "TakeScreenshot": ("GET", "/screenshot"),
}

# In a selector, " >> " leads into a shadow root. It gives the visible matches that hold the text.
FIND = """
    const [selector, text] = arguments;
    const found = selector.split(" >> ").reduce(
      (roots, part) => roots.flatMap((root) => [...(root.shadowRoot ?? root).querySelectorAll(part)]),
      [document],
    ).filter((element) => element.checkVisibility() && element.textContent.includes(text));
"""
POINT = """
    found[0]?.scrollIntoView({ block: "nearest" });
    const box = found[0]?.getBoundingClientRect();
    return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
"""
WATCH_ERRORS = """
    const note = (error) => (localStorage.errors = `${localStorage.errors ?? ""}${error}\\n`);
    addEventListener("error", (event) => note(`${event.message} (${event.filename})`));
    addEventListener("unhandledrejection", (event) => note(`${event.reason} (${event.reason?.stack})`));
"""


class Driver:
    def __init__(self, command):
        self.command = command

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def visit(self, url):
        self.command("Navigate", url=url)
        self.run(WATCH_ERRORS)

    def texts(self, selector, text=""):
        return self.run(f"{FIND} return found.map((element) => element.textContent.trim())", selector, text)

    def see(self, selector, text=""):
        __tracebackhide__ = True
        eventually(lambda: self.texts(selector, text))

    def click(self, selector, text="", *, times=1):
        point = eventually(lambda: self.run(FIND + POINT, selector, text))
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        steps = [{"type": "pointerMove", "duration": 0, **point}, *press * times]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}
        self.command("PerformActions", actions=[mouse])

    def type(self, selector, keys):
        element = eventually(lambda: self.run(f"{FIND} return found[0]", selector, ""))
        self.command("ElementSendKeys", id=element[ELEMENT], text=keys)

    @property
    def tab(self):
        return self.command("GetWindowHandle")

    def new_tab(self, url):
        self.switch_to(self.command("NewWindow", type="tab")["handle"])
        self.visit(url)
        return self.tab

    def switch_to(self, tab):
        self.command("SwitchToWindow", handle=tab)

    def close_tab(self):
        self.command("CloseWindow")


class Server(Process):
    def __init__(self, name, command, folder, port):
        env = os.environ | {"HOME": str(folder), "TZ": "America/Los_Angeles"}
        super().__init__(name, command, folder / "log", env=env)
        self.address = ("127.0.0.1", port)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(self.address) == 0


@contextmanager
def firefox():
    folder, port = scratch_folder("firefox"), free_port()
    # Without name lookups, Firefox reaches none of its maker's services.
    preferences = {"marionette.port": port, "network.dns.disabled": True}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (folder / "user.js").write_text("\n".join(lines))
    arguments = [require_program("firefox-esr"), "--headless", "--marionette", "--profile", folder]
    with (
        Server("Firefox", arguments, folder, port) as server,
        closing(socket.create_connection(server.address, START_TIMEOUT)) as connection,
        connection.makefile("rb") as answers,
    ):

        def receive():
            length = b"".join(iter(lambda: answers.read(1).strip(b":"), b""))
            return json.loads(answers.read(int(length)))

        def command(name, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            *_, error, result = receive()
            assert not error, error["message"]
            return result.get("value", result) if isinstance(result, dict) else result

        receive()  # This is its greeting.
        command("NewSession")
        yield Driver(command)


@contextmanager
def webkit():
    folder, port = scratch_folder("webkit"), free_port()
    display = [require_program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1280x1024x24"]
    arguments = [*display, require_program("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]
    with (
        Server("WebKit", arguments, folder, port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=START_TIMEOUT, trust_env=False) as client,
    ):

        def call(method, path, body):
            answer = client.request(method, path, json=body if method == "POST" else None)
            assert answer.is_success, answer.text
            return answer.json()["value"]

        def command(name, **parameters):
            method, path = ROUTES[name]
            return call(method, f"/session/{session}{path.format(**parameters)}", parameters)

        session = call("POST", "/session", {"capabilities": {}})["sessionId"]
        yield Driver(command)
