"""Runs the steps of docs/integration.md as they are written, on free ports."""

import os
import re
import shlex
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
    """Saves each file, and pastes each command into a shell that remembers its variables."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        ports = {"8000": free_port(), "3000": free_port()}
        self.url = f"http://localhost:{ports['3000']}"
        self.belfry = f"http://127.0.0.1:{ports['8000']}"
        guide = (ROOT / "docs/integration.md").read_text()
        guide = re.sub("8000|3000", lambda port: str(ports[port[0]]), guide)
        self.steps = [step for step in guide.split("\n## ") if step[0].isdigit()]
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

    def follow(self, step):
        blocks = re.findall(r"```(\w+)\n(.*?)```", self.steps[step - 1], re.DOTALL)
        assert blocks
        for language, code in blocks:
            if language == "sh":
                assert self.paste(code) == 0, self.shells[-1].log()
            else:
                (self.folder / code.split()[1]).write_text(code)

    def paste(self, code):
        script = f"touch variables; . ./variables\n{code}\nexport -p > variables"
        log = self.folder / f"shell-{len(self.shells)}.log"
        shell = Process("shell", ["bash", "-ec", script], log, env=self.env, cwd=self.folder)
        self.shells.append(shell)
        self.stack.callback(shell.kill)
        return shell.start(wait=False).wait()

    def python(self, code):
        return self.paste(f"python3 -c {shlex.quote(code)}")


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


def test_guide_leads_from_nothing_to_a_bell_that_rings_only_after_a_commit(reader, new_page):
    assert len(reader.steps) == 4
    for step in (1, 2, 3):
        reader.follow(step)
    eventually(lambda: answers(reader.url))
    page = new_page(reader)
    page.goto("/")
    page.get_by_role("button", name="Notifications").click()
    expect(page.get_by_text("No notifications yet")).to_be_visible()

    reader.follow(4)

    expect(page.get_by_role("button", name="Notifications, 1 unread")).to_be_visible()
    expect(page.get_by_role("link", name="Grace liked your post")).to_have_attribute("href", "/posts/42")

    # A second like breaks the product's constraint, and its send is rolled back with it.
    assert reader.python('import likes; likes.like(user="8", post="42", author="7")') != 0
    assert "IntegrityError" in reader.shells[-1].log()
    # This process ends between its commit and its call, and the next one between its call and its delete.
    assert reader.python('import likes; likes.like(user="8", post="43", author="7")') == 0
    dying = "import likes, os; call = likes.call; likes.call = lambda *a, **k: (call(*a, **k), os._exit(9))"
    assert reader.python(f"{dying}; likes.flush()") == 9
    assert reader.python("import likes; likes.flush()") == 0

    expect(page.get_by_role("button", name="Notifications, 2 unread")).to_be_visible()
    count = "import sqlite3; print(*sqlite3.connect(%r).execute('SELECT count(*) FROM %s').fetchone())"
    [database] = (reader.folder / "data").glob("*.sqlite3")
    assert reader.python(count % (str(database), "notifications_send")) == 0
    assert reader.shells[-1].log().strip() == "2"
