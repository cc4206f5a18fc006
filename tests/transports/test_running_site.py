"""Real web processes, workers and a browser, with stand-ins for the outside only."""

import json
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.harness import Site, eventually
from tests.harness.machine import unique
from tests.messenger.talk import start_chat, visit, write
from tests.transports import standins

# Chromium's own subscribe() would call its vendor's push service, so the test plays that part.
PLAY_SUBSCRIPTION = """
const stored = () => {
  const json = JSON.parse(localStorage.subscription ?? "null");
  const unsubscribe = async () => localStorage.removeItem("subscription");
  return json && { endpoint: json.endpoint, toJSON: () => json, unsubscribe };
};
PushManager.prototype.getSubscription = async () => stored();
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  localStorage.subscription = JSON.stringify(await window.subscribeAtStandIn(applicationServerKey));
  return stored();
};
"""
# A worker may open a window only after a real click.
CLICK = """async () => {
  const [notification] = await registration.getNotifications();
  return new Promise((resolve) => {
    clients.openWindow = async (url) => resolve(url);
    const click = new NotificationEvent("notificationclick", { notification });
    click.waitUntil = () => {};
    dispatchEvent(click);
  });
}"""

CHANGE_SUBSCRIPTION = """(json) => new Promise((resolve) => {
  PushManager.prototype.subscribe = async () => ({ toJSON: () => json });
  dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { waitUntil: resolve }));
})"""

# As in Safari, where a tag replaces nothing.
SHOW_WITHOUT_REPLACING = """async (tags) => {
  const shown = new Set();
  registration.showNotification = async (title, options) => {
    const notification = { title, ...options, close: () => shown.delete(notification) };
    shown.add(notification);
  };
  registration.getNotifications = async () => [...shown];
  let now = Date.now();
  Date.now = () => ++now;
  for (const [index, tag] of tags.entries()) await showPush({ title: `${tag}${index}`, tag, data: {} });
  return [...shown].map((each) => each.title);
}"""
SAFARI_TAB_ON_IOS = "delete window.PushManager; delete window.Notification; navigator.standalone = false;"


@pytest.fixture(scope="module")
def world(certificate):
    push, mail, receiver = standins.PushService(certificate), standins.MailServer(), standins.Receiver()
    env = {
        "SSL_CERT_FILE": certificate,
        "EMAIL_URL": f"smtp://{standins.HOST}:{mail.port}",
        "BELFRY_WEB_PUSH_HOSTS": push.host,
        "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": standins.HOST,
        "BELFRY_WEBHOOK_PRIVATE_NETWORKS": standins.HOST,
        "BELFRY_DIRECTORY": "everyone",
        "BELFRY_PUSH_DELAY": "3",
        "BELFRY_EMAIL_DELAY": "1",
        "BELFRY_OUTBOUND_LEASE": "3",
        "BELFRY_OUTBOUND_TIMEOUT": "60",
    }
    with ExitStack() as stack:
        for stand_in in (push, mail, receiver):
            stack.callback(stand_in.stop)
        site = stack.enter_context(Site(env=env))
        receiver.secret = site.api.post("/webhooks", json={"url": receiver.url}).json()["secret"]
        yield SimpleNamespace(site=site, push=push, mail=mail, receiver=receiver)
    assert push.faults == receiver.faults == []


def with_browser(world, **fields):
    person = world.site.new_user(**fields)
    subscription = world.push.subscribe(person.api.get("/push/key").json()["public_key"])
    assert person.api.post("/devices", json=subscription).status_code == 201
    person.pushes = lambda: [
        each for each in world.push.received if each["endpoint"] == subscription["endpoint"]
    ]
    return person


def announce(site, *people, message="Hello", **fields):
    send = {"type": "system", "message": message, "recipients": [each.id for each in people], **fields}
    return site.api.post("/notifications", json=send).json()["id"]


def outcome(site, person, channel):
    rows = site.api.get("/deliveries", params={"user": person.id}).json()["results"]
    return [(row["state"], row["reason"]) for row in rows if row["channel"] == channel]


def test_away_user_is_reached_and_the_backend_is_told(world):
    address = f"{unique('ada')}@example.com"
    ada = with_browser(world, email=address)

    announce(world.site, ada)

    assert eventually(ada.pushes)[0]["body"] == "Hello"
    assert (
        "Hello" in eventually(lambda: [each for each in world.mail.received if each["To"] == address])[0].text
    )
    eventually(lambda: ada.id in [each["user_id"] for each in world.receiver.events("notification.created")])
    eventually(lambda: outcome(world.site, ada, "email") == [("sent", None)])


def test_only_the_socket_that_does_not_acknowledge_is_pushed_to(world):
    awake, asleep = with_browser(world), with_browser(world)
    socket = world.site.connect(awake)
    world.site.connect(asleep)
    eventually(lambda: {"user_id": asleep.id} in world.receiver.events("user.online"))

    announce(world.site, awake, asleep)
    socket.send("ack", {"room": awake.room, "seq": socket.expect("notification")["seq"]})

    eventually(asleep.pushes)
    eventually(lambda: outcome(world.site, awake, "push") == [("skipped", "acknowledged")])
    assert not awake.pushes()


def test_hung_provider_delays_no_inbox_and_a_crash_loses_no_push(world):
    site, ada, bob = world.site, with_browser(world), world.site.new_user("bob")
    world.push.hang()
    announce(site, ada)
    eventually(ada.pushes)
    socket = site.connect(bob)
    announce(site, bob)
    socket.expect("notification")

    [runner] = site.workers or site.webs
    runner.kill()
    runner.start()

    eventually(lambda: outcome(site, ada, "push") == [("sent", None)])
    first, repeat = ada.pushes()
    assert first["tag"] == repeat["tag"]


@pytest.mark.browser
@pytest.mark.embedded
@pytest.mark.production
def test_opt_in_then_a_push_shows_and_opens_its_entity(world, new_page):
    site, ada = world.site, world.site.new_user()
    page = new_page(site, ada, permissions=["notifications"])
    page.expose_function("subscribeAtStandIn", world.push.subscribe)
    page.add_init_script(PLAY_SUBSCRIPTION)
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    page.goto("/settings/")

    page.get_by_role("button", name="Turn on push in this browser").click()
    expect(page.get_by_text("This browser gets push notifications.")).to_be_visible()
    page.goto("about:blank")  # away from any page that would acknowledge it
    announce(site, ada, message="<b>Lunch</b>", entity={"type": "post", "id": "1", "url": f"{site.url}/p/1"})
    [sent] = eventually(lambda: [each for each in world.push.received if each["body"] == "<b>Lunch</b>"])
    payload = json.dumps({name: value for name, value in sent.items() if name != "headers"})
    push = {"origin": site.url, "registrationId": registrations[-1]["registrationId"], "data": payload}
    devtools.send("ServiceWorker.deliverPushMessage", push)

    [worker] = page.context.service_workers
    shown = "async () => (await registration.getNotifications()).map((each) => each.body)"
    assert eventually(lambda: worker.evaluate(shown)) == ["<b>Lunch</b>"]
    assert worker.evaluate(CLICK) == f"{site.url}/p/1"
    assert worker.evaluate(SHOW_WITHOUT_REPLACING, ["a", "b", "a"]) == ["b1", "a2"]

    for renewed in (world.push.subscribe(""), world.push.subscribe("")):
        worker.evaluate(CHANGE_SUBSCRIPTION, renewed)
        assert [each["token"] for each in ada.api.get("/devices").json()["results"]] == [renewed["endpoint"]]
    page.add_init_script(f"localStorage.subscription = {json.dumps(json.dumps(renewed))}")

    page.goto("/settings/")
    page.get_by_role("button", name="Turn off push in this browser").click()
    expect(page.get_by_role("button", name="Turn on push in this browser")).to_be_visible()
    assert ada.api.get("/devices").json()["results"] == []


@pytest.mark.browser
@pytest.mark.embedded
@pytest.mark.production
def test_message_typed_in_a_browser_reaches_the_absent_by_push_and_email(world, new_page):
    address = f"{unique('ben')}@example.com"
    ada, ben = world.site.new_user(), with_browser(world, email=address, password="tolling at nine")
    chat = start_chat(ada, ben)

    write(visit(new_page(world.site, ada), f"/chat/{chat}/"), "Lunch?")

    [push] = eventually(ben.pushes)
    [mail] = eventually(lambda: [each for each in world.mail.received if each["To"] == address])
    assert (push["title"], push["body"]) == ("Ada", "Lunch?")
    assert "Lunch?" in mail.text
    assert f"/chat/{chat}/" in push["url"]
    assert push["url"] in mail.text


@pytest.mark.browser
def test_iphone_is_told_to_install_the_site_which_can_be_installed(world, new_page):
    site = world.site
    page = new_page(site, site.new_user())
    page.add_init_script(SAFARI_TAB_ON_IOS)

    page.goto("/settings/")

    expect(page.get_by_text("Add to Home Screen")).to_be_visible()
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = found["manifest"]
    assert (found["errors"], manifest["display"]) == ([], "kStandalone")
    assert (manifest["scope"], manifest["startUrl"]) == (f"{site.url}/", f"{site.url}/inbox/")
    icons = [urljoin(found["url"], each["src"]) for each in json.loads(found["data"])["icons"]]
    icons.append(page.locator("link[rel=apple-touch-icon]").get_attribute("href"))
    assert {page.request.get(each).headers["content-type"] for each in icons} == {"image/png"}
