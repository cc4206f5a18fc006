"""Follows "Add a field" in docs/internals/development.md, in a copy of the project."""

import gzip
import re
import shutil
import subprocess

import orjson
import pytest

from scripts.environment import ROOT
from tests.harness import Site, commands, eventually
from tests.harness.machine import scratch_folder

pytestmark = pytest.mark.once


def copy_of_the_project():
    folder = scratch_folder("new-field")
    listed = subprocess.run(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, capture_output=True)
    for name in listed.stdout.decode().splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def site():
    guide = (ROOT / "docs/internals/development.md").read_text()
    [declaration] = re.findall(r"subtitle = passed_on\(.*", guide)
    project = copy_of_the_project()
    model = project / "notifications" / "models" / "content.py"
    model.write_text(model.read_text().replace("    data = ", f"    {declaration}\n    data = ", 1))
    env = commands.child_environment({"BELFRY_DATA_DIR": project / "data"})
    commands.manage("makemigrations", "notifications", env=env, source=project)
    with Site(source=project) as site:
        yield site


def send(site, reader, **fields):
    body = {"type": "comment", "message": "Hello", "recipients": [reader.id], **fields}
    return site.api.post("/notifications", json=body)


def inbox(reader):
    return reader.api.get("/notifications").json()["results"]


def test_it_reaches_the_socket_the_replay_the_inbox_and_the_export(site):
    ada = site.new_user("ada")
    socket = site.connect(ada)
    send(site, ada, subtitle="Second line")

    live = socket.expect("notification")
    assert live["data"]["subtitle"] == "Second line"
    cursors = {ada.room: 0}
    assert site.connect(ada, cursors).expect("notification") == live
    assert [each["subtitle"] for each in inbox(ada)] == ["Second line"]
    exported = site.api.get(f"/users/{ada.id}/export").json()["notifications"]
    assert [each["subtitle"] for each in exported] == ["Second line"]


def test_it_is_checked_and_described(site):
    refused = send(site, site.new_user("ada"), subtitle="x" * 201)
    assert refused.status_code == 400
    assert "subtitle" in refused.text
    described = site.manage("spectacular", "--format", "openapi-json").stdout
    schemas = orjson.loads(described)["components"]["schemas"]
    having = {name for name, schema in schemas.items() if "subtitle" in schema.get("properties", ())}
    assert having >= {"NewSendRequest", "Notification"}


def test_it_goes_when_its_actor_is_erased(site):
    ada, bob = site.new_user("ada"), site.new_user("bob")
    send(site, ada, actor=bob.id, subtitle="Bob's words")
    eventually(lambda: inbox(ada))

    site.api.delete(f"/users/{bob.id}").raise_for_status()

    eventually(lambda: [each["subtitle"] for each in inbox(ada)] == [""])


def test_it_is_imported_and_archived(site, tmp_path):
    ada = site.new_user("ada")
    row = {"recipient": ada.id, "type": "comment", "message": "Old", "created_at": "2001-01-01T00:00:00Z"}
    (tmp_path / "old.jsonl").write_bytes(orjson.dumps(row | {"subtitle": "Kept"}))
    site.manage("import_notifications", tmp_path / "old.jsonl")

    site.manage("retention")

    [archive] = site.data_dir.rglob("*.jsonl.gz")
    assert orjson.loads(gzip.decompress(archive.read_bytes()))["subtitle"] == "Kept"
