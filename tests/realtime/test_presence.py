import pytest

from accounts.models import User
from realtime.services import presence
from tests.harness import eventually
from tests.realtime.stage import connections_of, new_room, unannounced


def seen_by(viewer, *people):
    found = viewer.api.get("/presence", params={"user": [each.id for each in people]}).json()["results"]
    return {each["user_id"]: each["online"] for each in found}


def told_of_before_a_marker(site, socket, person):
    """Whose presence the socket has been told of. The marker is a new peer of `person` who comes online."""
    marker = site.new_user("marker")
    new_room(site, person, marker)
    site.connect(marker, web=1)
    socket.expect("presence", user_id=marker.id)
    socket.drain()
    return {frame["data"]["user_id"] for frame in socket.frames if frame["event"] == "presence"} - {marker.id}


def test_online_while_any_device_is_and_no_flicker_on_a_quick_reconnect(strict_site):
    owner, member = strict_site.new_user("owner"), strict_site.new_user("member")
    new_room(strict_site, owner, member)
    new_room(strict_site, owner, member)
    watcher = strict_site.connect(owner)

    phone, laptop = strict_site.connect(member), strict_site.connect(member)
    watcher.expect("presence", user_id=member.id, online=True)
    phone.close()
    laptop.abort()
    eventually(lambda: connections_of(strict_site, member) == [])
    assert seen_by(owner, member) == {member.id: True}
    strict_site.connect(member).close()

    assert watcher.expect("presence", user_id=member.id, online=False)["data"]["last_seen"].endswith("Z")
    assert [frame["data"]["online"] for frame in watcher.frames if frame["event"] == "presence"] == [
        True,
        False,
    ]
    assert seen_by(owner, member) == {member.id: False}


def test_presence_shows_only_through_a_members_only_room(site):
    owner, member, outsider = (site.new_user(name) for name in ("owner", "member", "outsider"))
    group, public = new_room(site, owner, member), new_room(site)
    site.api.post(f"/rooms/{public}/members", json={"add": [member.id, outsider.id]})
    inside, outside = site.connect(owner), site.connect(outsider, {public: None})

    site.connect(member, {public: None}, web=1)

    inside.expect("presence", user_id=member.id, online=True)
    assert told_of_before_a_marker(site, outside, outsider) == set()
    assert seen_by(outsider, member, outsider) == {outsider.id: True}
    assert outsider.api.get(f"/rooms/{group}/presence").status_code == 404
    assert [each["user_id"] for each in outsider.api.get(f"/rooms/{public}/presence").json()["results"]] == [
        outsider.id
    ]
    first = site.api.get(f"/rooms/{group}/presence?limit=1").json()
    pages = first["results"] + site.api.get(first["next"]).json()["results"]
    assert [each["user_id"] for each in pages] == [member.id, owner.id]


def test_user_can_hide(site):
    owner, member = site.new_user("owner"), site.new_user("member")
    group = new_room(site, owner, member)
    with unannounced(site):
        presence.set_hidden(user=User.objects.get(id=member.id), hidden=True)
    watcher = site.connect(owner)

    site.connect(member, web=1)

    assert seen_by(owner, member) == {}
    assert [each["user_id"] for each in owner.api.get(f"/rooms/{group}/presence").json()["results"]] == [
        owner.id
    ]
    eventually(lambda: site.api.get(f"/presence?user={member.id}").json()["results"][0]["last_seen"])
    assert told_of_before_a_marker(site, watcher, owner) == set()


def test_large_room_is_asked_and_not_pushed_to(strict_site):
    people = [strict_site.new_user() for _ in range(4)]
    new_room(strict_site, *people)
    new_room(strict_site, people[0], people[2])
    watcher = strict_site.connect(people[0])

    strict_site.connect(people[1])
    strict_site.connect(people[2])

    assert watcher.expect("presence")["data"]["user_id"] == people[2].id
    assert seen_by(people[0], people[1]) == {people[1].id: True}


@pytest.mark.production
def test_leases_of_a_crashed_server_expire(start_site):
    site = start_site(web=2, workers=0, env={"BELFRY_LEASE_TIME": 3, "BELFRY_PRESENCE_GRACE": 0})
    owner, member = site.new_user("owner"), site.new_user("member")
    new_room(site, owner, member)
    watcher = site.connect(owner)
    site.connect(member, web=1)
    watcher.expect("presence", online=True)

    site.webs[1].kill()

    watcher.expect("presence", user_id=member.id, online=False)
    overview = site.api.get("/connections").json()
    assert (overview["by_user"], overview["complete"]) == ({owner.id: 1}, True)


def test_someone_who_polls_is_online_until_they_stop(start_site):
    site = start_site(env={"BELFRY_POLL_PRESENCE": 2, "BELFRY_LEASE_TIME": 3})
    owner, member = site.new_user("owner"), site.new_user("member")
    new_room(site, owner, member)
    watcher = site.connect(owner)

    site.api.post("/sync", json={}, headers={"On-Behalf-Of": member.id}).raise_for_status()
    assert seen_by(owner, member) == {member.id: False}

    for person in (owner, member, member):
        person.api.post("/sync", json={}).raise_for_status()

    assert seen_by(owner, member) == {member.id: True}
    told = [watcher.expect("presence", user_id=member.id)["data"]["online"] for _ in range(2)]
    assert told == [True, False]
    assert seen_by(owner, member, owner) == {member.id: False, owner.id: True}
