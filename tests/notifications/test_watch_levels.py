"""Mutes with exceptions, and mutes of the room that a send is within."""

import pytest


@pytest.fixture(autouse=True)
def project(backend, owner, member):
    backend.call("put", "/rooms/project:1", {"visibility": "members"}, 201)
    backend.call("post", "/rooms/project:1/members", {"add": ["owner", "member"]})
    backend.call("put", "/rooms/task:7", {"parent": "project:1"}, 201)


def reason(backend, key, **about):
    """Returns what a send's delivery says, after checking that a dry run foresaw it."""
    fields = {"type": key, "entity": None, "recipients": None if "room" in about else ["owner"], **about}
    results = backend.call("post", "/notifications", fields | {"dry_run": True})["results"]
    given = backend.outcomes(backend.send(**fields))["owner"][1]
    assert [result["reason"] for result in results if result["user"] == "owner"] == [given]
    return given


@pytest.mark.parametrize(
    "about",
    [
        {"within": "project:1"},
        {"within": "task:7"},
        {"room": "project:1"},
        {"entity": {"type": "task", "id": "7"}},
    ],
)
def test_only_mentions_arrive_from_a_project(backend, reader, about):
    reader.call("post", "/mutes", {"room": "project:1", "except_types": ["mention"]})

    assert (reason(backend, "comment", **about), reason(backend, "mention", **about)) == ("muted_room", None)
    assert [item["type"] for item in reader.items()] == ["mention"]


def test_an_exception_does_not_lift_another_mute(backend, reader):
    reader.call("post", "/mutes", {"room": "project:1", "except_types": ["mention"]})
    reader.call("post", "/mutes", {"entity": {"type": "task", "id": "7"}})
    assert reason(backend, "mention", within="task:7") == "muted_entity"


def test_muting_again_replaces_the_exceptions(backend, reader):
    reader.call("post", "/mutes", {"room": "project:1", "except_types": ["mention", "mention"]})
    refusal = reader.call("post", "/mutes", {"room": "project:1", "except_types": ["mentoin"]}, 400)
    assert list(refusal["error"]["fields"]) == ["except_types"]
    assert reader.call("get", "/mutes")["results"][0]["except_types"] == ["mention"]

    assert reader.call("post", "/mutes", {"room": "project:1"})["except_types"] == []
    assert reason(backend, "mention", within="project:1") == "muted_room"
