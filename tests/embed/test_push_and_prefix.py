"""A page on another origin, and a Belfry that is served under a path."""

import base64
import os

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect

from tests.harness import Site, eventually

pytestmark = pytest.mark.browser

# Chromium can subscribe only with Google's service, so that one step is stood in for.
PUSH_SERVICE = """(json) => {
    let subscription = null;
    const unsubscribe = async () => (subscription = null);
    PushManager.prototype.getSubscription = async () => subscription;
    const made = { ...json, toJSON: () => json, unsubscribe };
    PushManager.prototype.subscribe = async () => (subscription = made);
}"""


def subscription():
    point = (
        ec.generate_private_key(ec.SECP256R1())
        .public_key()
        .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    )
    keys = {"p256dh": point, "auth": os.urandom(16)}
    keys = {name: base64.urlsafe_b64encode(value).decode().rstrip("=") for name, value in keys.items()}
    return {"endpoint": "https://127.0.0.1/push", "keys": keys}


@pytest.fixture(scope="module")
def belfry(host):
    env = {
        "BELFRY_CORS_ORIGINS": host.url,
        "BELFRY_URL_PREFIX": "/notify",
        "BELFRY_OUTBOUND": "false",
        "BELFRY_WEB_PUSH_HOSTS": "127.0.0.1",
        "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": "127.0.0.1",
    }
    with Site(env=env) as site:
        yield site


def test_elements_and_push_find_belfry_by_their_own_address(belfry, host, new_page):
    ada = belfry.new_user("ada")
    host.show(belfry, ada, prefix="/notify", more={"preferences": ""})
    page = new_page(host, permissions=["notifications"])
    page.goto("/")
    expect(page.get_by_label("Send emails")).to_be_visible()
    assert page.locator("belfry-inbox").evaluate("(inbox) => inbox.client.state") == "connected"

    page.evaluate(PUSH_SERVICE, subscription())
    page.evaluate(
        """async (module) => {
            const { BelfryPush } = await import(module);
            window.push = new BelfryPush({ tokenUrl: "/token", worker: "/belfry-worker.js" });
        }""",
        f"{host.belfry}/notify/static/belfry/push.js",
    )
    assert [page.evaluate(f"push.{step}()") for step in ("state", "enable", "state")] == ["off", "on", "on"]
    assert [each["token"] for each in ada.api.get("/devices").json()["results"]] == ["https://127.0.0.1/push"]
    note = page.evaluate("caches.match('/belfry-push/').then((note) => note.json())")
    assert note["url"] == f"{host.belfry}/notify/api/v1/push/renew"
    assert page.evaluate("push.disable()") == "off"
    assert ada.api.get("/devices").json()["results"] == []


def test_belfrys_own_button_registers_its_worker_under_the_path(belfry, new_page):
    ada = belfry.new_user("ada")
    page = new_page(belfry, ada, permissions=["notifications"])
    page.goto("/notify/settings/")
    page.evaluate(PUSH_SERVICE, subscription())

    page.locator("[data-push] button").click()

    eventually(lambda: page.evaluate("1") and ada.api.get("/devices").json()["results"])
    scopes = page.evaluate(
        "navigator.serviceWorker.getRegistrations().then((all) => all.map((each) => each.scope))"
    )
    assert [scope.split("/", 3)[3] for scope in scopes] == ["notify/belfry-push/"]
