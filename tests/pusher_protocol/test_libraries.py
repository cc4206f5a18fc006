"""The unmodified pusher-js, Laravel Echo and Pusher's Node library."""

import json
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from accounts.models import User
from scripts.environment import ROOT
from tests.harness import require_program
from tests.harness.pusher_apps import PusherApp
from tests.transports.standins import Answer, HttpStandIn

PACKAGES = ROOT / "node_modules"
START_ECHO = """async ({ key, port }) => {
  const { resumable } = await import("/static/belfry/pusher.js");
  window.echo = new (Echo.default ?? Echo)({
    broadcaster: "reverb", key, wsHost: "127.0.0.1", wsPort: port, wssPort: port, forceTLS: false,
    enabledTransports: ["ws", "wss"],
  });
  resumable(echo.connector.pusher);
  window.heard = [];
  const bug = new Error("A listener that throws must not cost the channel its cursor.");
  addEventListener("error", (event) => event.error === bug && event.preventDefault());
  echo.private("orders.7").subscribed(() => { throw bug; }).listen("OrderShipped", ({ n }) => heard.push(n));
  window.room = echo.join("room")
    .here((users) => heard.push(`here ${users.map((user) => user.name)}`))
    .joining((user) => heard.push(`joining ${user.name}`))
    .leaving((user) => heard.push(`leaving ${user.name}`))
    .listenForWhisper("typing", ({ name }) => heard.push(`typing ${name}`));
}"""


@pytest.mark.node
@pytest.mark.parametrize("flow", ["everything", "recovery"])
def test_pusher_js_with_the_node_library(app, flow):
    options = app.options() | {"otherPort": app.options(web=1)["port"]}
    command = [require_program("node"), Path(__file__).with_name("libraries.js"), flow, json.dumps(options)]

    finished = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert finished.returncode == 0, finished.stderr[-3000:]


class Shop(HttpStandIn):
    """This is a product on another origin, with an empty page, the helper, and a route that signs."""

    def respond(self, path, headers, body):
        if path.startswith("/static/"):
            helper = self.helper
            return Answer(headers={"Content-Type": helper.headers["Content-Type"]}, body=helper.content)
        if path != "/broadcasting/auth":
            return Answer(headers={"Content-Type": "text/html"}, body=b"<title>Shop</title>")
        asked = dict(parse_qsl(body.decode()))
        member = (
            {"user_id": 1, "user_info": {"name": "Ada"}} if "presence-" in asked["channel_name"] else None
        )
        return Answer(body=self.app.backend.authenticate(asked["channel_name"], asked["socket_id"], member))


@pytest.mark.browser
def test_laravel_echo_in_chromium(site, new_page, request):
    request.addfinalizer((shop := Shop()).stop)
    app = shop.app = PusherApp(site, client_events=True, origins=[shop.url])
    shop.helper = site.client().get(f"{site.url}/static/belfry/pusher.js").raise_for_status()

    def has_heard(*said):
        page.wait_for_function("(count) => heard.length >= count", arg=len(said))
        assert sorted(page.evaluate("heard.splice(0)"), key=str) == sorted(said, key=str)

    def ship(number, socket_id=None):
        app.backend.trigger("private-orders.7", "App\\Events\\OrderShipped", {"n": number}, socket_id)

    page = new_page(site)
    page.goto(shop.url)
    page.add_script_tag(path=PACKAGES / "pusher-js/dist/web/pusher.js")
    page.add_script_tag(path=PACKAGES / "laravel-echo/dist/echo.iife.js")
    page.evaluate(START_ECHO, app.options())
    page.wait_for_function("echo.connector.pusher.allChannels().every((channel) => channel.subscribed)")
    has_heard("here Ada")

    ben = app.connect()
    ben.subscribe("presence-room", 2, name="Ben")
    ben.send("client-typing", {"name": "Ben"}, channel="presence-room")
    ship(0, page.evaluate("echo.socketId()"))
    ship(1)
    has_heard("joining Ben", "typing Ben", 1)
    page.evaluate("void room.whisper('typing', {name: 'Ada'})")
    assert ben.expect("client-typing", "presence-room") == {"name": "Ada"}
    ben.close()
    has_heard("leaving Ben")

    page.evaluate("echo.connector.pusher.disconnect()")
    ship(2)
    page.evaluate("echo.connector.pusher.connect()")
    has_heard(2, "here Ada")


@pytest.mark.browser
def test_the_admin_shows_an_apps_traffic_live_and_triggers_an_event(site, new_page):
    app, admin = PusherApp(site), site.new_user("admin")
    with site.orm():
        User.objects.filter(id=admin.id).update(is_staff=True, is_superuser=True)
    page = new_page(site, admin)
    page.goto(f"/admin/pusher_protocol/app/{app.id}/change/")
    page.get_by_role("link", name="Console").click()
    expect(page.get_by_text("Nothing yet.")).to_be_visible()

    socket = app.connect()
    socket.subscribe("presence-room", "ada")
    socket.send("client-typing", {}, channel="presence-room")
    socket.expect("pusher:error")
    expect(page.locator("#live td:nth-child(2)")).to_have_text(["Error", "Subscribed", "Connected"])

    page.get_by_label("Channel").fill("presence-room")
    page.get_by_label("Event").fill("hello")
    page.get_by_label("Data").fill('{"text": "<b>Hi</b>"}')
    page.get_by_role("button", name="Send it").click()
    assert socket.expect("hello", "presence-room") == {"text": "<b>Hi</b>"}
    expect(page.locator("#live tbody tr").first).to_contain_text("<b>Hi</b>")

    page.goto(f"/admin/pusher_protocol/app/{app.id}/channels/")
    expect(page.get_by_role("row", name="presence-room 1 1")).to_be_visible()
    expect(page.get_by_role("cell", name=socket.id)).to_be_visible()
