"""The client in Chromium, on the site's own origin with its cookie."""

import pytest

from .rooms import new_room, publish

START = """async ([room, options]) => {
    const { Belfry } = await import("/static/belfry/client.js");
    window.belfry = new Belfry({ ...options, timing: { poll: 200 } });
    window.heard = [];
    belfry.subscribe(room, { after: 0 }).on("note", (_, frame) => heard.push(frame.seq));
    belfry.connect();
}"""


@pytest.mark.parametrize(("state", "options"), [("connected", {}), ("polling", {"WebSocket": None})])
def test_a_page_needs_only_its_cookies(site, new_page, eventually, state, options):
    room = new_room(site)
    page = new_page(site, site.new_user(), allow="favicon")
    page.context.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": site.url}])
    page.goto("/healthz")
    publish(site, room)

    page.evaluate(START, [room, options])
    eventually(lambda: page.evaluate("belfry.state") == state)
    publish(site, room)

    eventually(lambda: page.evaluate("heard") == [1, 2])
