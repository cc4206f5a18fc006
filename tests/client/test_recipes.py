"""Follows the recipes for live pages as they are written, by socket and by polling."""

import json
import re

import pytest

from scripts.environment import ROOT
from tests.harness import eventually
from tests.harness.machine import unique

pytestmark = pytest.mark.node


@pytest.mark.parametrize("state", ["connected", "polling"])
def test_a_private_board_an_own_change_and_a_progress_bar(site, device, state):
    ada, suffix = site.new_user(), unique("x").replace("-", "_")
    text = (ROOT / "docs/start/recipes.md").read_text().replace('"ada"', json.dumps(ada.id))
    text = re.sub(r"(?<=[/\"])(board|export)\b", rf"\1_{suffix}", text)
    recipes = {recipe.partition("\n")[0]: recipe for recipe in text.split("\n## ")}

    def call(heading, old="ORIGIN", new="ORIGIN"):
        for method, path, body in re.findall(r"```http\n(\w+) (\S+)\n(.*?)```", recipes[heading], re.S):
            site.api.request(method, path, json=json.loads(body.replace(old, new))).raise_for_status()

    def run(heading, *pages):
        for page in pages:
            page.call("run", re.search(r"```js\n(.*?)```", recipes[heading], re.S)[1])

    def expect_shown(page, *values):
        eventually(lambda: len(page.heard("shown")) >= len(values))
        assert page.heard("shown") == list(values)

    here, there, stranger = (
        device(site, person, blocked=state == "polling", wait_for=state)
        for person in (ada, ada, site.new_user())
    )
    call("Private boards")
    run("Private boards", here, there, stranger)
    expect_shown(here, "Live")
    expect_shown(there, "Live")
    expect_shown(stranger, "This board is private")

    card = {"id": 7, "column": "done"}
    run("A change that shows at once", here, there)
    here.call("drop", card)
    call("A change that shows at once", new=here.heard("saved")[0]["origin"])
    call("A change that shows at once", "7", "8")
    for page in (here, there):
        expect_shown(page, "Live", card, {**card, "id": 8})

    for percent in ("20", "40"):
        call("A progress bar", "40", percent)
    late = device(site, ada, blocked=state == "polling", wait_for=state)
    run("A progress bar", late)
    expect_shown(late, 40)
    call("A progress bar", "40", "60")
    expect_shown(late, 40, 60)
