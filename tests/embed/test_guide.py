"""Runs the shell steps of docs/start/integration.md as they are written, on free ports."""

import os
import re
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness import eventually, free_port
from tests.harness.commands import child_environment
from tests.harness.process import Process

ROOT = Path(__file__).parents[2]

pytestmark = [pytest.mark.browser, pytest.mark.embedded]


class Reader:
    """Pastes each command into a shell that remembers its variables and functions."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        ports = {"8000": free_port(), "3000": free_port()}
        self.url = f"http://localhost:{ports['3000']}"
        self.belfry = f"http://127.0.0.1:{ports['8000']}"
        guide = (ROOT / "docs/start/integration.md").read_text()
        guide = re.sub("8000|3000", lambda port: str(ports[port[0]]), guide)
        self.sections = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", guide, re.MULTILINE))
        self.shells = []
        (folder / "belfry").symlink_to(ROOT / "scripts/run")
        self.env = child_environment(
            {
                "BELFRY_SECRET_KEY": None,
                "BELFRY_DATA_DIR": folder / "data",
                "BELFRY_VENV": sys.prefix,
                "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
            }
        )

    def commands(self, heading):
        return re.findall(r"```sh\n(.*?)```", self.sections[heading], re.DOTALL)

    def paste(self, code):
        script = f"touch variables; . ./variables\n{code}\n(export -p; declare -f) > variables"
        log = self.folder / f"shell-{len(self.shells)}.log"
        shell = Process("shell", ["bash", "-ec", script], log, env=self.env, cwd=self.folder)
        self.shells.append(shell)
        self.stack.callback(shell.kill)
        assert shell.start(wait=False).wait() == 0, shell.log()


@pytest.fixture
def reader(tmp_path):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    with ExitStack() as stack:
        yield Reader(tmp_path, stack)


def answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def test_guide_leads_from_nothing_to_a_bell_that_rings(reader, new_page):
    [start], [prepare, send] = reader.commands("Start Belfry"), reader.commands("With curl")
    reader.paste(start)
    reader.paste(prepare)
    eventually(lambda: answers(reader.url))
    page = new_page(reader)
    page.goto("/")
    page.get_by_role("button", name="Notifications").click()
    expect(page.get_by_text("No notifications yet")).to_be_visible()

    reader.paste(send)

    expect(page.get_by_role("button", name="Notifications, 1 unread")).to_be_visible()
    expect(page.get_by_role("link", name="Grace liked your post")).to_have_attribute("href", "/posts/42")
