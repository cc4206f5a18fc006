import json

import pytest

from accounts.models import User
from notifications.models import Notification


def notice(pk, **fields):
    defaults = {
        "recipient": 20,
        "unread": True,
        "deleted": False,
        "actor_content_type": 9,
        "actor_object_id": "10",
        "verb": "waved at you",
        "description": None,
        "target_content_type": None,
        "target_object_id": None,
        "timestamp": f"2025-06-{pk:02}T08:00:00.250Z",
        "data": None,
    }
    return {"model": "notifications.notification", "pk": pk, "fields": defaults | fields}


def person(pk, name, **more):
    fields = {
        "password": "hash",
        "last_login": None,
        "is_superuser": True,
        "username": name,
        "is_active": True,
    }
    return {"model": "people.member", "pk": pk, "fields": fields | {"first_name": name.title()} | more}


def content_type(pk, app_label, model):
    return {"model": "contenttypes.contenttype", "pk": pk, "fields": {"app_label": app_label, "model": model}}


WHOLE = [
    notice(1, verb="Starred", target_content_type=5, target_object_id="3", data='{"n": 2}', unread=False),
    notice(2, description="From the train"),
    notice(3, actor_content_type=5, verb="Your photo was featured", data={"n": 3}),
    notice(4, actor_object_id="99"),
    notice(5, deleted=True),
    {"model": "gallery.photo", "pk": 3, "fields": {"title": "Dunes"}},
    person(10, "ines"),
    person(20, "omar"),
    content_type(9, "people", "member"),
    content_type(5, "gallery", "photo"),
]


@pytest.mark.parametrize("write", [json.dumps, lambda rows: "\n".join(map(json.dumps, rows))])
def test_a_dump_with_its_users_needs_no_other_step(load, client_for, write):
    expected = {"imported": 4, "left out as deleted": 1}
    assert load("notifications", write(WHOLE), "--dry-run").counts == expected
    assert not User.objects.exists()
    assert load("notifications", write(WHOLE), "--map", "starred=like").counts == expected

    omar = User.objects.get(id="20", username="omar", is_superuser=False)
    assert not omar.has_usable_password()
    inbox = client_for(omar).get("/api/v1/notifications").json()["results"]
    assert [(each["type"], each["message"], each["read"], each["data"]) for each in inbox] == [
        ("activity", "Someone waved at you", False, {}),
        ("activity", "Your photo was featured", False, {"n": 3}),
        ("activity", "Ines waved at you", False, {"description": "From the train"}),
        ("like", "Ines liked your photo", True, {"n": 2}),
    ]
    assert (inbox[1]["actor"], inbox[1]["entity"]["type"]) == (None, "photo")


def test_natural_keys_name_the_same_rows(load):
    load("notifications", WHOLE)
    natural = {"recipient": ["omar"], "actor_content_type": ["auth", "user"]}
    result = load(
        "notifications", [notice(2, **natural), notice(6, **natural), notice(7, recipient=["nobody"])]
    )
    assert result.counts == {"imported": 1, "already there": 1, "rejected": 1}
    assert "no user has the username 'nobody'" in result.err


def test_unnamed_content_types_are_assumed_only_when_all_actors_share_one(load):
    load("users", "id\n10\n20")
    mixed = [notice(1), notice(2, actor_content_type=5)]
    assert "--content-type NUMBER=auth.user" in load("notifications", mixed).error

    load("notifications", mixed, "--content-type", "9=auth.User")
    assert "taken for users" in load("notifications", [notice(3, actor_content_type="9")]).err
    assert list(Notification.objects.order_by("created_at").values_list("actor", flat=True)) == [
        "10",
        None,
        "10",
    ]


def test_a_dumps_rejects_stand_alone(load, tmp_path):
    late = notice(6, recipient=30, target_content_type=5, target_object_id="3")
    assert load("notifications", [*WHOLE, late, person(30, "late", email="nonsense")]).counts["rejected"] == 2
    rejects = tmp_path / "notifications.rejects.jsonl"
    assert "hash" not in rejects.read_text()

    rejects.write_text(rejects.read_text().replace('"nonsense"', '""'))

    assert load("notifications", rejects).counts == {"imported": 1}
    assert Notification.objects.values_list("actor", "content__entity_type").get(user="30") == ("10", "photo")


def test_a_dump_of_something_else_is_refused(load):
    assert "holds no notifications" in load("notifications", [content_type(1, "a", "b")]).error
