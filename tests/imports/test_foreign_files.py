"""Ids that a spreadsheet has formatted, and Slack's list of users."""

import json

import pytest

from accounts.models import User
from notifications.models import Notification


@pytest.mark.parametrize(
    ("cell", "plain"),
    [
        ("12.0", "12"),
        ("12,00", "12"),
        ("1,234", "1234"),
        ("1\xa0234.0", "1234"),
        ("1.034", "1034"),
        ("1e+05", "100000"),
        ("\uff11\uff12", "12"),
    ],
)
def test_a_formatted_number_makes_no_new_user(load, cell, plain):
    result = load("users", f"id;username\n{cell};ada\n1.10;bob\n")

    assert f"line 2: id: Ids are text, so {cell} is not {plain}. If a spreadsheet" in result.err
    assert list(User.objects.values_list("id", flat=True)) == ["1.10"]


def test_an_exponent_is_read_when_no_digit_is_lost(load):
    result = load("users", "id\n1.20E+01\n1.034E+03\n2.1E+03\nNaN\n#REF!\n")

    assert set(User.objects.values_list("id", flat=True)) == {"12", "1034"}
    assert "line 4: id: a spreadsheet has rounded this id to 2.1E+03" in result.err
    assert result.err.count("a value that it lacks") == 2


def test_such_an_id_can_be_meant_and_then_works_like_any_other(load):
    assert load("users", 'id,username\n="12.0",ada\n').counts == {"imported": 1}
    assert load("users", [{"id": "13.0"}, {"id": 14.0}]).counts == {"imported": 2}

    assert load("users", "id,username\n12.0,eve\n").counts == {"updated": 1}
    assert load("members", "room,user\nteam:1,12.0\n").counts == {"imported": 1}
    assert set(User.objects.values_list("id", flat=True)) == {"12.0", "13.0", "14"}


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("members", "room,user\nteam:1,12.0"),
        ("notifications", "recipient,type,created_at\n12.0,follow,2025-01-01"),
        ("notifications", "recipient,actor,type,created_at\n12,12.0,follow,2025-01-01"),
        ("messages", "chat,sender,content,created_at\na,12.0,Hi,2025-01-01"),
        ("messages", "chat,sender,content,created_at\n12.0,12,Hi,2025-01-01"),
    ],
)
def test_every_import_names_the_cause(load, kind, content):
    load("users", "id\n12\n")

    assert "12.0 is not 12. If a spreadsheet wrote it" in load(kind, content).err
    assert not Notification.objects.exists()


SLACK = [
    {
        "id": "U01",
        "team_id": "T01",
        "name": "mei",
        "deleted": False,
        "real_name": "王美",
        "tz": "Asia/Shanghai",
        "profile": {"real_name": "王美", "display_name": "mei.w", "email": "mei@example.com"},
    },
    {"id": "U02", "name": "gone", "deleted": True, "profile": {"real_name": "Olga Left", "display_name": ""}},
    {"id": "U03", "name": "bot", "real_name": "", "tz": None, "profile": {"display_name": "Deploys"}},
]


@pytest.mark.parametrize("document", [SLACK, {"ok": True, "members": SLACK}], ids=["export", "api"])
def test_slack_users_keep_their_names_and_zones(load, document):
    result = load("users", json.dumps(document))

    users = User.objects.order_by("id").values_list(
        "username", "display_name", "email", "timezone", "is_active"
    )
    assert list(users) == [
        ("mei", "王美", "mei@example.com", "Asia/Shanghai", True),
        ("gone", "Olga Left", "", "UTC", False),
        ("bot", "Deploys", "", "UTC", True),
    ]
    assert "These fields are not imported: 'team_id'." in result.err


def test_a_name_from_elsewhere_is_not_taken_for_a_username(load):
    load("users", [{"id": "7", "name": "Ada Lovelace"}])

    assert User.objects.get().display_name == "Ada Lovelace"
    assert User.objects.get().username == "7"


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("start", [{}, {"origin": {"app": "shop"}}])
def test_a_line_that_starts_with_lists_is_a_row(load, owner, start, count):
    row = {**start, "tags": [], "actions": [], "recipient": "owner", "type": "follow"}
    lines = [json.dumps({**row, "created_at": f"2025-01-0{day + 1}"}) for day in range(count)]

    assert load("notifications", "\n".join(lines)).counts == {"imported": count}
