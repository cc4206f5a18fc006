from tests.harness.machine import unique


def new_room(site, *members):
    """A public room, or one for these members alone."""
    room = f"post:{unique('p')}"
    site.api.put(f"/rooms/{room}", json={"visibility": "members" if members else "public"}).raise_for_status()
    if members:
        site.api.post(
            f"/rooms/{room}/members", json={"add": [each.id for each in members]}
        ).raise_for_status()
    return room


def publish(site, room, count=1):
    """Store `count` events and return the last one's seq."""
    for _ in range(count):
        answer = site.api.post(f"/rooms/{room}/events", json={"event": "note", "data": {}}).raise_for_status()
    return answer.json()["seq"]
