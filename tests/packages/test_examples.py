"""Each example is copied out of the checkout, installs its built package, and is used in two browsers."""

import email.policy
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from scripts.environment import ROOT
from tests.harness import Site, commands, eventually, free_port
from tests.harness.machine import scratch_folder
from tests.harness.process import Process

pytestmark = [pytest.mark.browser, pytest.mark.embedded, pytest.mark.timeout(400)]


class Example(Process):
    def __init__(self, name, port, belfry, package):
        self.folder = scratch_folder(name) / name
        self.url = f"http://127.0.0.1:{port}"
        shutil.copytree(
            ROOT / "examples" / name, self.folder, ignore=shutil.ignore_patterns(".*", "node_modules")
        )
        env = {"BELFRY_URL": belfry.url, "BELFRY_API_KEY": belfry.key, "BELFRY_CLIENT": package, "PORT": port}
        env = commands.child_environment({**env, "PYTHONPATH": None})
        super().__init__(name, [self.folder / "start"], self.folder / "log", env=env)

    def wait_until_ready(self):
        """Installing takes longer than the harness gives a server."""
        eventually(lambda: not self.running or re.search("Starting development|Open http", self.log()), 300)
        assert self.running, self.log()


@pytest.fixture(scope="module")
def ports():
    return {"django-shop": free_port(), "react-page": free_port()}


@pytest.fixture(scope="module")
def belfry(ports):
    origins = [f"http://127.0.0.1:{port}" for port in ports.values()]
    env = {"BELFRY_CORS_ORIGINS": ",".join(origins), "BELFRY_LINK_BASE_URL": origins[0]}
    env |= {"BELFRY_CHAT_LINK": origins[0] + "/chats/{chat_id}/"}
    with Site(env=env | {"EMAIL_URL": "filemail://"}) as site:
        yield site


@pytest.fixture(scope="module")
def react_page(ports, belfry, tarball):
    with Example("react-page", ports["react-page"], belfry, tarball) as example:
        yield example


def log_in(page, name):
    if page.url == "about:blank":
        page.goto("/")
    page.get_by_role("button", name=f"Log in as {name}").click()
    expect(page.get_by_label("Send emails")).to_be_visible()
    return page


def receipts(belfry):
    files = (belfry.data_dir / "mail").glob("*")
    mails = [email.message_from_bytes(file.read_bytes(), policy=email.policy.default) for file in files]
    return [
        (mail["To"], mail.get_body("html").get_content())
        for mail in mails
        if mail["Subject"] == "Your receipt"
    ]


def expect_one_more_receipt(belfry, before):
    eventually(lambda: len(receipts(belfry)) == len(before) + 1)
    for to, html in receipts(belfry):
        assert "ada@example.com" in to
        assert "Handbell: $24.00" in html


def talk(ada, sam):
    for page, other, text in ((ada, sam, "When will it ship?"), (sam, ada, "Today.")):
        box = page.get_by_role("textbox", name="Write a message")
        box.fill(text)
        box.press("Enter")
        other.locator("belfry-chat").scroll_into_view_if_needed()
        expect(other.locator("[part~=bubble]").last).to_have_text(text)
        expect(page.locator("[part=receipt]")).to_have_text("Read")


def test_an_order_in_the_django_shop_gives_a_notification_a_receipt_and_a_chat(
    ports, belfry, wheel, new_page
):
    with Example("django-shop", ports["django-shop"], belfry, wheel) as shop:
        ada, sam = log_in(new_page(shop), "Ada"), log_in(new_page(shop), "Sam")
        before = receipts(belfry)

        ada.get_by_role("button", name="Buy a Handbell").click()

        sam.get_by_role("button", name="Notifications, 1 unread").click()
        sam.get_by_role("link", name="Ada ordered a Handbell").click()
        expect_one_more_receipt(belfry, before)
        talk(ada, sam)
        ada.close()
        sam.close()
        follow_a_mention(belfry, new_page(shop))
        buy_while_belfry_is_down(belfry, shop)


def follow_a_mention(belfry, page):
    """Its link is that of the chat's emails too, which are opened where nobody is logged in."""
    [chat] = belfry.api.get("/chats", params={"key": "order-1"}).json()["results"]
    belfry.api.post(f"/chats/{chat['id']}/messages", json={"sender": "1", "content": "Thanks, @2"})
    sam = belfry.client(belfry.api.post("/users/2/tokens", json={}).json()["access"])
    [mention] = eventually(lambda: sam.get("/notifications?type=mention").json()["results"])

    page.goto(mention["url"])
    page.get_by_role("button", name="Log in as Sam").click()

    expect(page.locator("[part~=bubble]").last).to_contain_text("Thanks")
    page.close()


def buy_while_belfry_is_down(belfry, shop):
    before = receipts(belfry)
    with httpx.Client(base_url=shop.url, follow_redirects=True) as ada:

        def post(path, **form):
            return ada.post(path, data=form | {"csrfmiddlewaretoken": ada.cookies["csrftoken"]})

        ada.get("/")
        post("/login/", name="ada")
        belfry.webs[0].kill()
        try:
            order = post("/orders/", product="Handbell")
        finally:
            belfry.webs[0].start()

        assert (order.status_code, "The order is placed" in order.text) == (200, True)
        assert "<belfry-chat " in ada.get(order.url).text
    expect_one_more_receipt(belfry, before)


def test_an_order_in_the_react_page_does_too_in_strict_mode_and_through_a_change_of_user(
    react_page, belfry, new_page
):
    ada, sam, sockets = new_page(react_page), new_page(react_page), []
    ada.on("websocket", lambda socket: sockets.append(socket))
    log_in(ada, "Ada")
    log_in(sam, "Sam")
    before = receipts(belfry)

    ada.get_by_role("button", name="Buy a Handbell").click()

    expect(sam.get_by_role("heading", name="Orders, 1 unread")).to_be_visible()
    sam.get_by_role("button", name="Ada ordered a Handbell").click()
    expect(sam.get_by_role("heading", name="Orders, 0 unread")).to_be_visible()
    ada.get_by_role("button", name="Thank you for ordering").click()
    expect_one_more_receipt(belfry, before)
    talk(ada, sam)
    for page in (ada, sam):
        expect(page.get_by_text("Sold while you watched: 1")).to_be_visible()
    expect(sam.locator("[part~=own]")).to_have_css("background-color", "rgb(79, 70, 200)")

    log_in(ada, "Sam")

    expect(ada.get_by_role("listitem")).to_have_text(["Ada ordered a Handbell"])
    expect(ada.locator("belfry-chat")).to_have_count(0)
    expect(ada.get_by_text("Sold while you watched: 0")).to_be_visible()
    eventually(lambda: ada.evaluate("1") and [each.is_closed() for each in sockets] == [True, False])

    sam.goto(f"/chats/{sam.locator('belfry-chat').get_attribute('chat-id')}/")
    expect(log_in(sam, "Sam").locator("[part~=bubble]").last).to_have_text("Today.")


def test_the_scripted_bot_streams_a_table_and_heeds_a_stop(belfry, wheel):
    with Example("scripted-bot", 0, belfry, wheel):
        [chat] = belfry.api.get("/chats", params={"key": "help-ada"}).json()["results"]
        ada = belfry.new_user(id="ada")
        socket = belfry.connect(ada)
        for ending in ("stopped", "done"):
            socket.call("message:send", {"chat_id": chat["id"], "content": "Where is it?"})
            answer = socket.expect("message", stream="open")["data"]
            if ending == "stopped":
                socket.call("message:stop", {"message_id": answer["id"]})
            ended = socket.expect("message:edited")["data"]
            assert (ended["stream"], "<table>" in ended["html"]) == (ending, ending == "done")


@pytest.fixture
def consumer(react_page):
    """A typed use of every export, beside the installed package."""
    shutil.copy(Path(__file__).with_name("consumer.tsx"), react_page.folder)
    return react_page.folder


def test_the_package_is_typed_needs_nothing_else_and_renders_on_a_server(consumer, run):
    (consumer / "node_modules/@types").symlink_to(ROOT / "node_modules/@types")
    options = "--noEmit --strict --jsx react-jsx --module nodenext --types react --skipDefaultLibCheck"
    run(ROOT / "node_modules/.bin/tsc", *options.split(), "consumer.tsx", cwd=consumer)
    run("node_modules/.bin/esbuild", "consumer.tsx", "--jsx=automatic", "--outfile=consumer.js", cwd=consumer)
    script = """
        import { createElement } from "react";
        import { renderToString } from "react-dom/server";
        import { App } from "./consumer.js";
        console.log(renderToString(createElement(App, { user: "7" })));"""

    html = run("node", "--input-type=module", "--eval", script, cwd=consumer, timeout=60)

    assert "loading, 0 unread" in html
    assert '"dependencies"' not in (consumer / "node_modules/belfry-client/package.json").read_text()


def test_components_that_a_server_rendered_get_their_token_labels_and_listeners(
    react_page, consumer, belfry, run, new_page
):
    ada = belfry.new_user("ada")
    belfry.api.post("/notifications", json={"type": "system", "message": "Hi", "recipients": [ada.id]})
    entry = """
        import { createElement } from "react";
        import { hydrateRoot } from "react-dom/client";
        import { renderToString } from "react-dom/server.browser";
        import { Bell } from "./consumer.tsx";
        window.hydrate = (props) => {
          document.body.innerHTML = `<main>${renderToString(createElement(Bell, props))}</main>`;
          hydrateRoot(document.querySelector("main"), createElement(Bell, props));
        };"""
    page = new_page(react_page)
    page.goto("/")
    page.add_script_tag(
        content=run("node_modules/.bin/esbuild", "--bundle", "--jsx=automatic", input=entry, cwd=consumer)
    )

    page.evaluate("hydrate", {"url": belfry.url, "access": ada.token})

    expect(page.get_by_label("How often")).to_have_value("immediate")
    page.get_by_role("button", name="Notifications, 1 unread").click()
    expect(page.get_by_role("heading", name="Alerts")).to_be_visible()
    expect(page.locator("belfry-inbox")).to_have_attribute("toasts", "")
    page.get_by_role("listitem").get_by_text("Hi").click()
    expect(page).to_have_title("Hi")


def test_the_chat_and_preference_hooks_follow_the_server_and_the_user(
    react_page, consumer, belfry, run, new_page
):
    ada, ben = belfry.new_user("ada"), belfry.new_user("ben")
    chat = belfry.api.post("/chats", json={"members": [ada.id, ben.id]}).json()["id"]
    belfry.api.post(
        "/notifications", json={"type": "system", "message": "Hi", "recipients": [ada.id], "tenant": "a"}
    )
    entry = """
        import { createElement } from "react";
        import { createRoot } from "react-dom/client";
        import { App } from "./consumer.tsx";
        const root = createRoot(document.body.appendChild(document.createElement("div")));
        window.show = (props) => root.render(createElement(App, props));"""
    page, sockets = new_page(react_page), []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto("/")
    page.add_script_tag(
        content=run("node_modules/.bin/esbuild", "--bundle", "--jsx=automatic", input=entry, cwd=consumer)
    )

    def show(person):
        props = {
            "url": belfry.url,
            "chatId": chat,
            "user": person and person.id,
            "access": person and person.token,
        }
        page.evaluate("show", props)

    show(ada)
    expect(page.get_by_test_id("state")).to_have_text("immediate, 1 unread")
    page.get_by_role("button", name="Daily").click()
    uploads = []
    page.route("**/attachments", lambda route: uploads.append(route))
    with page.expect_request("**/attachments"):
        page.get_by_role("button", name="Attach").click()
    page.get_by_role("button", name="Discard").click()  # so it must not be sent when its upload ends
    uploads[0].continue_()
    page.get_by_role("button", name="Greet").click()
    expect(page.get_by_test_id("messages")).to_have_text("Ada: Hello")
    expect(page.get_by_test_id("chats")).to_have_text("Hello, 0 unread")
    show(ada)  # with a new token function, as at every render
    expect(page.get_by_test_id("state")).to_have_text("daily, 1 unread")
    assert len(sockets) == 1

    show(ben)
    expect(page.get_by_test_id("state")).to_have_text("immediate, 0 unread")
    expect(page.get_by_test_id("chats")).to_have_text("Hello, 1 unread")
    page.get_by_role("button", name="Greet").click()
    expect(page.get_by_test_id("messages")).to_have_text("Ada: Hello; Ben: Hello")
    show(None)
    expect(page.get_by_test_id("messages")).to_be_empty()
    assert ada.api.get("/preferences").json()["email_frequency"] == "daily"


def test_the_python_client_installs_from_a_git_url(source, tmp_path, run):
    requirement = f"git+{source.as_uri()}#subdirectory=clients/python"
    run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", tmp_path, requirement
    )
    script = """if True:
        import sys, belfry_client.testing as testing
        belfry = testing.FakeBelfry()
        belfry.notify(type="like", recipients=["7"])
        print(testing.__file__, len(belfry.sends), "django" in sys.modules)"""

    said = run(sys.executable, "-c", script, cwd=tmp_path)

    assert said.split() == [str(tmp_path / "belfry_client/testing/__init__.py"), "1", "False"]


@pytest.mark.parametrize("name", ["django-shop", "react-page"])
def test_the_guide_states_the_lines_of_glue(name):
    def is_glue(file, line):
        code = line.strip() and not line.strip().startswith(("#", "//", '"""'))
        return code and (
            file.stem == "belfry" or re.search(r"(?<!--)belfry|use(Not|Unread|Room)", line, re.I)
        )

    folder = ROOT / "examples" / name
    files = [each for each in folder.rglob("*") if each.suffix in {".py", ".html", ".js", ".jsx"}]
    files = [each for each in files if not {".data", "node_modules"} & set(each.relative_to(folder).parts)]
    count = sum(bool(is_glue(file, line)) for file in files for line in file.read_text().splitlines())

    [stated] = re.findall(
        rf"examples/run {name}`.*\| (\d+) \|", (ROOT / "docs/start/integration.md").read_text()
    )
    assert int(stated) == count
