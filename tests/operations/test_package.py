"""The wheel, and an install from a git URL, each serving the demo from another folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from scripts.environment import ROOT
from tests.harness import commands, require_program
from tests.harness.machine import scratch_folder

pytestmark = [pytest.mark.once, pytest.mark.timeout(400)]

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PACKAGES = {
    "accounts",
    "chat",
    "community",
    "config",
    "core",
    "notifications",
    "operations",
    "pusher_protocol",
    "realtime",
    "reports",
}


def git(folder, *arguments):
    command = [
        require_program("git"),
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        *arguments,
    ]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def source():
    """A repository of the files as they are now, committed or not."""
    folder = scratch_folder("source")
    for name in (*PACKAGES, "static", "templates", "locale", "deploy/wheel"):
        if (ROOT / name).exists():
            shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "--no-gpg-sign", "--no-verify", "--message", "Source")
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    folder = scratch_folder("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
    return next(folder.glob("*.whl"))


def install(requirement, folder):
    """Into a new environment that borrows only the dependencies from this one, and has a `config` already."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "config").mkdir()
    (packages / "config" / "__init__.py").write_text("OWNER = 'the adopter'")
    python = ["--python", folder / "bin" / "python"]
    subprocess.run([*PIP, *python, "install", "--no-deps", "--no-compile", requirement], check=True)
    return folder / "bin" / "belfry"


def test_wheel_holds_every_file_that_is_served(source, wheel):
    tracked = [name for name in git(source, "ls-files").splitlines() if "/" in name and "deploy/" not in name]
    inside = {name if name.split("/")[0] in PACKAGES else f"config/{name}" for name in tracked}
    expected = {"belfry_server.pth", "belfry_server/__init__.py"}
    expected |= {f"belfry_server/packages/{name}" for name in inside}

    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}

    assert held == expected
    assert any(name.endswith("de/LC_MESSAGES/django.mo") for name in held)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_command_serves_the_demo_from_another_folder(way, source, wheel, tmp_path):
    belfry = install(wheel if way == "wheel" else f"git+{source.as_uri()}", tmp_path / "environment")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    web = commands.Web("belfry", elsewhere, commands.child_environment({"PYTHONPATH": None}), "uvicorn")
    web.command = [str(belfry), "serve", "--demo", "--port", str(web.port)]

    with web, commands.http_client(web.url) as browser:
        english = browser.get("/login/").text
        german = browser.get("/login/", headers={"Accept-Language": "de"}).text
        pages = english + browser.get("/admin/login/").text + browser.get("/api/docs").text
        assets = {*re.findall(r'"(/static/[^"#]+)', pages), "/static/belfry/client.js"}

        assert len(assets) > 5
        assert [path for path in assets if browser.get(path).status_code != 200] == []
        assert "Log in" in english
        assert "Log in" not in german
        assert (elsewhere / "belfry-data" / "belfry.sqlite3").exists()

    script = (
        "from chat.services import images; print(images.clean(open('a.png', 'rb').read()).thumbnail[8:12])"
    )
    Image.new("RGB", (800, 8)).save(elsewhere / "a.png")
    shell, env = [belfry, "shell", "-v0", "-c", script], commands.child_environment({"PYTHONPATH": None})
    assert subprocess.check_output(shell, cwd=elsewhere, env=env) == b"b'WEBP'\n"

    script = "import config, importlib.util as u; print(config.OWNER, bool(u.find_spec('notifications')))"
    imported = subprocess.run([belfry.with_name("python"), "-c", script], cwd=elsewhere, capture_output=True)
    assert imported.stdout == b"the adopter True\n"
