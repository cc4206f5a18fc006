"""Arranges rooms and events on a running site."""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import transaction

from realtime.events import log
from tests.harness.machine import unique


def new_room(site, *members, parent=None, kind="post", **definition):
    """Public, unless it has members or a parent."""
    room = f"{kind}:{unique('r')}"
    body = {"parent": parent} if parent else {"visibility": "members" if members else "public"}
    site.api.put(f"/rooms/{room}", json=body | definition).raise_for_status()
    if members:
        site.api.post(
            f"/rooms/{room}/members", json={"add": [each.id for each in members]}
        ).raise_for_status()
    return room


def publish(site, room, event="changed", *, ephemeral=False, **data):
    body = {"event": event, "data": data, "ephemeral": ephemeral}
    return site.api.post(f"/rooms/{room}/events", json=body).raise_for_status().json()["seq"]


@contextmanager
def unannounced(site):
    """Changes made in this block are committed, and the layer loses every word of them."""
    with site.orm(), patch("realtime.events.layer.send"):
        yield


def store(site, room, count, **data):
    with unannounced(site), transaction.atomic():
        log.lock([room])
        return log.append([log.NewEvent(room, "changed", data)] * count)


def seqs(frames):
    return [frame["seq"] for frame in frames if "seq" in frame]


def connections_of(site, person):
    return site.api.get(f"/users/{person.id}/connections").raise_for_status().json()["connections"]
