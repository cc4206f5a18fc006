"""The guide's install, in a Next.js app. It is slow, so only scripts/exhaustive names this file to pytest."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.environment import ROOT
from tests.harness import commands, eventually, free_port
from tests.harness.process import Process

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]


class NextServer(Process):
    def __init__(self, folder, port, env):
        self.url = f"http://127.0.0.1:{port}"
        command = [folder / "node_modules/.bin/next", "start", folder, "-H", "127.0.0.1", "-p", str(port)]
        super().__init__("next", command, folder / "log", env=env)

    def wait_until_ready(self):
        eventually(lambda: not self.running or "Ready in" in self.log(), 120)
        assert self.running, self.log()


def test_the_documented_install_holds_through_later_installs_and_a_build(
    source, run, tmp_path, start_site, new_page
):
    app = shutil.copytree(Path(__file__).with_name("next_app"), tmp_path / "app")
    checkout = shutil.copytree(source, tmp_path / "checkout")
    [install] = re.findall(r"```sh\n(npm pack [^`]+)```", (ROOT / "docs/start/integration.md").read_text())
    run("sh", "-ec", install.replace("/path/to/belfry", str(checkout)), cwd=app)
    shutil.rmtree(checkout)
    run("npm", "install", cwd=app)
    assert not (app / "node_modules/belfry-client").is_symlink()
    run("npm", "ci", cwd=app)

    port = free_port()
    site = start_site(env={"BELFRY_CORS_ORIGINS": f"http://127.0.0.1:{port}"})
    ada = site.new_user("ada")
    env = {"BELFRY_URL": site.url, "BELFRY_API_KEY": site.key, "USER_ID": ada.id}
    env = commands.child_environment(env | {"NEXT_TELEMETRY_DISABLED": "1"})
    run("node_modules/.bin/next", "build", cwd=app, env=env)
    site.api.put(f"/users/{ada.id}", json={"display_name": "Renamed since the build"}).raise_for_status()

    with NextServer(app, port, env) as server:
        page = new_page(server)
        page.goto("/")
        site.api.post("/notifications", json={"type": "system", "message": "Hi", "recipients": [ada.id]})

        expect(page.get_by_role("heading", name="Renamed since the build")).to_be_visible()
        expect(page.get_by_text("1 by the hook")).to_be_visible()
        expect(page.get_by_role("button", name="Notifications, 1 unread")).to_be_visible()
        page.close()
