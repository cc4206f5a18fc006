"""Whatever arrives is refused with a Problem, or can be stored and sent."""

import json
from contextlib import suppress

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Problem
from pusher_protocol import cursors, frames, signatures
from pusher_protocol.gateway import shapes
from pusher_protocol.http import signed
from pusher_protocol.models import App
from pusher_protocol.services import triggers
from tests.harness.pusher_apps import PusherApp

pytestmark = pytest.mark.once

APP = App(id="1", key="key", secret="secret")
NAMES = "event data channel channels auth channel_data user_data user_id user_info id"
NAMES += " watchlist cursors name socket_id info batch"
WORDS = "pusher:subscribe pusher:unsubscribe pusher:signin belfry:resume client-a private-a presence-a"
WORDS += " #server-to-user-1 1.1"

texts = st.text(st.characters(), max_size=8) | st.sampled_from([*WORDS.split(), "\ud800", "\x00"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=5)
        | inner.map(json.dumps)
    ),
    max_leaves=10,
)
objects = st.dictionaries(st.sampled_from(NAMES.split()), values, max_size=6)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@seeded
@given(objects, st.fixed_dictionaries({"name": texts, "data": texts, "channel": texts}))
def test_signed_data_and_triggers(fields, event):
    text = json.dumps(fields)
    with suppress(Problem):
        json.loads(frames.subscribed("presence-a", dict([shapes.member_in(text)])))
    with suppress(Problem):
        json.loads(frames.member_added("presence-a", *shapes.user_in(text)[0]))
    for read, body in ((triggers.read, event | fields), (triggers.read_batch, fields)):
        with suppress(Problem, orjson.JSONDecodeError):
            read(APP, orjson.loads(json.dumps(body)))


@seeded
@given(values, st.text(max_size=40), st.integers(0, 200), st.characters())
def test_no_signature_or_cursor_passes_but_the_right_one(value, query, place, character):
    def changed(text):
        return text[: place % len(text)] + character + text[place % len(text) + 1 :]

    auth = f"key:{signatures.sign(APP, b'1.1:private-a')}"
    cursor = f"{cursors.ticket('e', 'room', '', 5, ['1.1'])}/{cursors.position('e', 'room', 7)}"
    for candidate in (value, auth, changed(auth), cursor, changed(cursor)):
        assert signatures.allows_channel(APP, candidate, "1.1", "private-a", "") == (candidate == auth)
        assert cursors.read(candidate, "e", "room", "") == ((7, ("1.1",)) if candidate == cursor else None)
    assert cursors.read(cursor, "another epoch", "room", "") is None

    call = signed.Call(
        "GET", "/apps/1/channels", "", b"", "", "1", signed._parameters(f"auth_signature={query}")
    )
    with pytest.raises(Problem):
        signed._verified(call, APP)


def test_no_frame_ends_a_socket_or_gets_it_in(site):
    app = PusherApp(site, client_events=True)

    @settings(seeded, max_examples=25)
    @given(
        st.lists(
            st.fixed_dictionaries({"event": texts, "data": objects | values, "channel": texts}),
            min_size=5,
            max_size=10,
        )
    )
    def survives(sent):
        socket = app.connect()
        for frame in sent:
            socket.connection.send(json.dumps(frame))
        socket.send("pusher:ping")
        while (frame := socket.next())["event"] != "pusher:pong":
            assert "error" in frame["event"] or not frame["channel"].startswith(
                ("private-", "presence-", "#")
            )
        socket.close()

    survives()
