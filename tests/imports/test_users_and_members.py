import csv

import pytest

from accounts.models import User
from operations.imports import progress
from realtime.models import Event, Membership, Room
from realtime.services import access, kinds, rooms

MIXED = """id,username,email,timezone,is_active,shoe size
007,bond,b@example.com,Europe/London,yes,44
7,=1+1,nonsense,,,
8,bond,,,,
9,,,Mars,,
10,,,,perhaps,
1.23457E+15,,,,,
11,,,,FALSE,
007,bond,,,,
"""


def test_good_rows_go_in_and_bad_ones_are_named(load):
    result = load("users", MIXED)

    assert result.counts == {"imported": 2, "already there": 1, "rejected": 5}
    assert set(User.objects.values_list("id", "username", "timezone", "is_active")) == {
        ("007", "bond", "Europe/London", True),
        ("11", "11", "UTC", False),
    }
    for reason in ("3: email", "4: username", "5: timezone", "6: is_active", "7: id: a spreadsheet"):
        assert f"line {reason}" in result.err
    assert "not imported: 'shoe size'" in result.err
    assert "users.rejects.csv" in result.error


def test_rejects_can_be_fixed_and_imported(load, tmp_path):
    load("users", MIXED)
    rejects = tmp_path / "users.rejects.csv"
    text = rejects.read_text("utf-8-sig")
    assert "'=1+1" in list(csv.reader(text.splitlines()))[1]

    rejects.write_text(text.replace('"nonsense"', '""').replace('"Mars"', '"UTC"'))

    assert load("users", rejects).counts == {"imported": 2, "rejected": 3}
    assert User.objects.get(id="7").username == "=1+1"
    assert '"UTC"' in rejects.read_text()
    assert (tmp_path / "users.rejects-2.csv").exists()


def test_rejects_never_replace_the_file_itself(load, tmp_path):
    assert "Choose another" in load("users", MIXED, "--rejects", tmp_path / "users.txt").error
    assert (tmp_path / "users.txt").read_text() == MIXED


@pytest.mark.parametrize("size", [1, 100])
def test_a_dry_run_foretells_the_real_one_and_writes_nothing(load, tmp_path, size):
    dry = load("users", MIXED, "--dry-run", "--batch-size", size)
    assert not User.objects.exists()
    assert [path.name for path in tmp_path.iterdir()] == ["users.txt"]
    assert dry.error
    assert dry.counts == load("users", MIXED, "--batch-size", size).counts


def test_only_the_fields_given_change(load, owner):
    rows = [{"id": "owner", "display_name": "New", "email": None, "is_staff": True}, {"id": 5}]
    assert load("users", rows).counts == {"imported": 1, "updated": 1}
    assert load("users", rows).counts == {"already there": 2}
    owner.refresh_from_db()
    assert (owner.display_name, owner.email, owner.is_staff) == ("New", "owner@example.com", False)


def test_a_file_that_breaks_late_imports_nothing(load):
    result = load("users", '[{"id": 1}, {"id": 2}, {"id"', "--batch-size", 1)
    assert "Nothing was imported" in result.error
    assert not User.objects.exists()


def test_a_missing_or_wrong_file_is_one_clear_line(load, tmp_path):
    assert "Cannot read" in load("users", tmp_path / "nowhere.csv").error
    assert "Does this file hold users?" in load("users", [{"recipient": 1}]).error


def test_progress_is_shown(load, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    assert "Importing: 2 of 2 rows" in load("users", "id\n1\n2\n").err


def test_members_join_rooms_that_are_made_as_needed(load, owner, member):
    rooms.define_room(room="group:1", visibility="public")
    content = "room,user\ngroup:1,owner\ngroup:2,owner\ngroup:2,member\ngroup:2,member\n"
    content += "group:3,ghost\nchat:1,owner\n7,owner"
    expected = {"imported": 3, "already there": 1, "rejected": 3}

    assert load("members", content, "--dry-run", "--batch-size", 1).counts == expected
    assert not Membership.objects.exists()
    assert load("members", content).counts == expected
    assert load("members", content).counts == {"already there": 4, "rejected": 3}

    groups = Room.objects.filter(key__startswith="group:").values_list("key", "visibility", "member_count")
    assert set(groups) == {("group:1", "public", 1), ("group:2", "members", 2)}
    assert not Event.objects.exists()


def test_a_room_of_a_public_kind_becomes_members_only(load, owner, member):
    kinds.define_kind(kind="team", visibility="public", viewers=True)
    rooms.change_members(room="team:2", add=[owner.id])
    rooms.define_room(room="team:3", visibility="public")

    load("members", "room,user\nteam:1,owner\nteam:2,owner\nteam:3,owner")

    seen_by = [access.who_may_see(f"team:{number}", [owner.id, member.id]) for number in (1, 2, 3, 4)]
    assert seen_by == [{"owner"}, {"owner"}, {"owner", "member"}, {"owner", "member"}]
    assert access.room_for(owner, "team:1").viewers
