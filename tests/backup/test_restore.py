import io
import json
import shutil
import stat
import tarfile
from pathlib import Path

import pytest

from tests.backup import life
from tests.harness import Site, eventually, require_program


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """A backup made while its site ran. Embedded, that site signs with the secret that it generated."""
    path = tmp_path_factory.mktemp("backup") / "belfry.tar.gz"
    with Site(env=life.OWN_SECRET) as site:
        if not site.embedded:
            require_program("pg_dump")
        ada, chat, file = life.fill(site)
        before = life.view(site, ada, chat, file)
        epoch = site.connect(ada).connected["epoch"]
        leaver = site.new_user(id="leaver")
        leaked = site.manage("apikey", "create", "leaked").stdout.strip()
        (path.parent / "leaked").write_text(leaked)
        eventually(lambda: list(site.data_dir.glob("files/revocations/site-*")))
        site.manage("backup", path)
        assert site.api.delete(f"/users/{leaver.id}").is_success
        site.manage("apikey", "revoke", "leaked")
        shutil.copytree(site.data_dir / "files", path.parent / "old" / "files")
        life.notify(site.api, ada.api, ada.id, "Too late")
        assert "exists already" in site.manage("backup", path, check=False).stderr
        refusal = site.manage("restore", path, check=False).stderr
        assert ("Stop it first" if site.embedded else "database here already") in refusal
    return path, site.key, ada, chat, file, before, epoch


def test_a_restored_site_is_as_it_was_in_a_new_epoch(backed_up, new_place):
    path, key, ada, chat, file, before, epoch = backed_up
    assert before["file"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    site = new_place(**life.OWN_SECRET)
    for wrong in ([], ["--from", path.parent]):
        assert "--record-is-gone" in site.manage("restore", path, *wrong, check=False).stderr

    restored = site.manage("restore", path, "--from", path.parent / "old")

    assert (restored.stderr, "Users erased again: 1." in restored.stdout) == ("", True)
    assert "database here already" in site.manage("restore", path, check=False).stderr
    site.start()
    assert life.view(site, ada, chat, file) == before
    assert site.client(key).get("/users/leaver").status_code == 404
    assert site.client((path.parent / "leaked").read_text()).get(f"/users/{ada.id}").status_code == 401
    assert "Belfry is healthy." in site.manage("doctor").stdout
    life.assert_carries_on(site, key, ada, chat, epoch)


def test_backup_restores_without_the_record_when_told_that_it_is_gone(backed_up, new_place):
    site = new_place(**life.OWN_SECRET)

    printed = site.manage("restore", backed_up[0], "--record-is-gone").stdout

    assert "Users erased again: 0." in printed
    assert "Repeat any other erasure or revocation" in printed
    data = Path(site.env["BELFRY_DATA_DIR"])
    assert [path for path in data.rglob("*") if path.stat().st_mode & 0o077 and path.suffix != ".lock"] == []


def tar_of(**files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


@pytest.mark.once
def test_a_bad_backup_is_refused_and_leaves_the_place_empty(backed_up, new_place, tmp_path):
    whole = backed_up[0].read_bytes()
    site = new_place()

    def manifest(**fields):
        return tar_of(**{"manifest.json": json.dumps({"format": 1, "migrations": [], **fields})})

    for content, message in [
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-8] + bytes(8), "damaged"),
        (tar_of(**{"../stray": "x"}), "no backup"),
        (manifest(migrations=[["chat", "9999_later"]]), "newer Belfry"),
        (manifest(database="other"), "DATABASE_URL"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        assert message in site.manage("restore", tmp_path / "bad", check=False).stderr

    assert "no Belfry database" in site.manage("backup", tmp_path / "nothing", check=False).stderr
