"""Missed events, with raw frames. test_libraries.py has the helper on the real pusher-js."""

from datetime import timedelta

import pytest
from django.utils import timezone

from pusher_protocol.models import App
from pusher_protocol.names import root_of
from realtime.models import Event
from tests.harness.pusher_apps import CURSOR, PusherApp


def away(app, channel, user_id=None):
    """Returns a socket that has subscribed, and then lost its connection."""
    socket = app.connect(cursors={})
    socket.subscribe(channel, user_id)
    socket.abort()
    return socket


def trigger(app, channel, *numbers, **fields):
    batch = [{"channel": channel, "name": "n", "data": str(number), **fields} for number in numbers]
    for start in range(0, len(batch), 100):
        assert app.call("/batch_events", {"batch": batch[start : start + 100]}).status_code == 200


def test_a_resumed_socket_gets_what_it_missed_and_a_plain_one_sees_none_of_it(app):
    trigger(app, "private-a", -1)
    first, plain = away(app, "private-a"), app.connect()
    plain.subscribe("private-a")
    trigger(app, "private-a", *range(450))

    second = app.connect(web=1, cursors=first.cursors)
    second.subscribe("private-a")
    trigger(app, "private-a", 450)

    for socket in (second, plain):
        assert [socket.expect("n", "private-a") for _ in range(451)] == list(range(451))
    assert CURSOR not in {frame["event"] for frame in plain.frames}
    third = app.connect(cursors=second.cursors)
    third.subscribe("private-a")
    third.expect_nothing_before_marker("private-a")


def test_client_events_and_a_clients_own_events_are_not_replayed_even_two_sockets_later(app):
    first, other = away(app, "private-a"), app.connect()
    second = app.connect(cursors=first.cursors)
    second.subscribe("private-a")
    second.abort()
    other.subscribe("private-a")
    other.send("client-typing", {}, channel="private-a")
    for number, socket in enumerate((first, second, other)):
        trigger(app, "private-a", number, socket_id=socket.id)

    third = app.connect(cursors=second.cursors)
    third.subscribe("private-a")

    assert third.expect("n", "private-a") == 2
    third.expect_nothing_before_marker("private-a")


def test_a_resumed_cache_channel_gets_its_last_event_once(app):
    trigger(app, "cache-a", 1)
    first = app.connect(cursors={})
    first.subscribe("cache-a")
    assert first.expect("n", "cache-a") == 1
    trigger(app, "cache-a", 2, 3)

    second = app.connect(cursors=first.cursors)
    second.subscribe("cache-a")

    assert [second.expect("n", "cache-a") for _ in range(2)] == [2, 3]
    second.expect_nothing_before_marker("cache-a")


def test_a_forged_or_borrowed_cursor_gets_nothing(app, site):
    channel = "presence-a"
    early = away(app, channel, "ada").cursors[channel]
    elsewhere = away(app, "presence-b", "ben").cursors["presence-b"]
    foreign = away(PusherApp(site), channel, "ben").cursors[channel]
    trigger(app, channel, 1, 2)
    own = away(app, channel, "ben").cursors[channel]
    ticket, position = own.split("/")

    spliced = [f"{ticket}/{early.split('/')[1]}", f"{early.split('/')[0]}/{position}"]
    for cursor in (
        early,
        elsewhere,
        foreign,
        *spliced,
        f"0{ticket[1:]}/0{position[1:]}",
        "0",
        0,
        ["é"],
        "é/é",
    ):
        socket = app.connect(cursors={channel: cursor})
        socket.subscribe(channel, "ben")
        socket.expect("belfry:reset", channel)
        app.backend.trigger(channel, "marker", {})
        while (event := socket.next()["event"]) != "marker":
            assert event.startswith("pusher_internal:member_")


def test_a_private_channels_cursor_is_for_the_user_whom_the_backend_has_named(app):
    cursors = away(app, "private-a", "ada").cursors
    trigger(app, "private-a", 1)

    for user_id, first_event in (("ben", "belfry:reset"), (None, "belfry:reset"), ("ada", "n")):
        socket = app.connect(cursors=cursors)
        assert socket.subscribe("private-a", user_id) == {}
        socket.expect(first_event, "private-a")
        socket.expect_nothing_before_marker()


def test_a_cursor_is_no_signature(app):
    first = away(app, "private-a")
    trigger(app, "private-a", 1)

    second = app.connect(cursors=first.cursors)
    second.send("pusher:subscribe", {"channel": "private-a", "auth": first.auth("private-a")})

    second.expect_refusal("private-a")
    second.expect_nothing_before_marker()


@pytest.mark.parametrize("history", [0, 600])
def test_a_channel_is_reset_only_if_it_has_missed_something_that_is_past_its_history(site, history):
    app = PusherApp(site, history=history)
    cursors = away(app, "busy").cursors | away(app, "quiet").cursors
    trigger(app, "busy", 1)
    if history:
        with site.orm():
            own = Event.objects.filter(room__key__startswith=root_of(App.objects.get(id=app.id).namespace))
            assert own.update(created_at=timezone.now() - timedelta(seconds=601)) == 1

    socket = app.connect(cursors=cursors)
    socket.subscribe("quiet")
    socket.subscribe("busy")

    socket.expect("belfry:reset", "busy")
    socket.expect_nothing_before_marker("busy")
