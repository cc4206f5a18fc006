"""Where the stored files are, whether they are all there, and who may read them."""

import os
import runpy
import shutil
import stat
import sys
from pathlib import Path

import pytest

from config.env import BadSettingError
from config.runtime import forking
from config.settings import base, storage
from core.backends import disk
from core.db import sql
from tests.backup import life
from tests.harness import require_program


def test_backup_and_doctor_notice_files_that_are_not_there(start_site, tmp_path):
    site = start_site()
    if not site.embedded:
        require_program("pg_dump")
    ada, _, file = life.fill(site)
    shutil.rmtree(site.data_dir / "files" / "chat")

    refusal = site.manage("backup", tmp_path / "backup", check=False)

    assert (refusal.returncode, list(tmp_path.iterdir())) == (1, [])
    assert f"Files missing from {site.data_dir / 'files'}: 1 of 1." in refusal.stderr
    assert "Not healthy: Files." in site.manage("doctor", check=False).stderr
    assert "wrong place" in site.manage("forget_lost_files", check=False).stderr
    assert "forgotten: 1" in site.manage("forget_lost_files", "--all").stdout
    site.manage("backup", tmp_path / "backup")
    assert ada.api.get(f"/attachments/{file}").json()["error"]["code"] == "file_missing"


def test_production_does_not_start_with_files_that_follow_the_working_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(base, "BELFRY_EMBEDDED", False)
    monkeypatch.setattr(base, "BELFRY_DATA_DIR_IS_RELATIVE", True)

    with pytest.raises(BadSettingError, match=f"absolute path.*that was {base.BELFRY_DATA_DIR}"):
        runpy.run_path(storage.__file__, run_name=storage.__name__)

    monkeypatch.setenv("BELFRY_STORAGE_URL", str(tmp_path))
    assert runpy.run_path(storage.__file__, run_name=storage.__name__)["MEDIA_ROOT"] == tmp_path


def test_nothing_in_a_folder_made_with_mkdir_is_open_to_other_accounts(new_place):
    site = new_place()
    (data := Path(site.env["BELFRY_DATA_DIR"])).mkdir()
    data.chmod(0o755)
    site.manage("migrate")
    key = site.manage("apikey", "create", "tests").stdout.strip()
    site.start()
    site.api = site.client(key)

    life.fill(site)

    kept = [path for path in data.rglob("*") if path.suffix != ".lock"]
    assert data / "files" / "chat" in kept
    assert [path for path in kept if path.stat().st_mode & 0o077] == []


def test_what_an_earlier_release_left_open_is_closed(settings, tmp_path):
    settings.BELFRY_DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "shared"
    for name in ("belfry.sqlite3", "belfry.sqlite3-wal", "notes"):
        (tmp_path / name).touch()
    for name in ("files", "shared/chat"):
        (tmp_path / name).mkdir(parents=True)
    for path in tmp_path.rglob("*"):
        path.chmod(0o755)

    disk.close_to_others()

    assert {path.name for path in tmp_path.rglob("*") if stat.S_IMODE(path.stat().st_mode) != 0o700} == {
        "notes",
        "shared",
    }


@pytest.mark.embedded
def test_sqlite_asks_the_drive_itself_to_write(db):
    assert sql.fetch("PRAGMA fullfsync") == [(1,)]


@pytest.mark.parametrize(
    ("platform", "given", "expected"),
    [("darwin", {}, "*"), ("darwin", {"HTTPS_PROXY": "http://proxy.example"}, None), ("linux", {}, None)],
)
def test_forked_children_never_ask_macos_for_proxies(monkeypatch, platform, given, expected):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", environment := dict(given))
        patch.setattr(sys, "platform", platform)
        forking.context()

    assert environment.get("no_proxy") == expected
