import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.jsontext import dumps
from realtime.gateway.shapes import parse

pytestmark = pytest.mark.once

TEXT = st.text(st.characters(exclude_categories=[]) | st.sampled_from("\x00\ud800"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
)
FRAMES = st.fixed_dictionaries({}, optional={"event": TEXT | VALUES, "data": VALUES, "id": VALUES})


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text() | VALUES.map(json.dumps) | FRAMES.map(json.dumps))
def test_any_frame_is_a_command_that_can_be_stored_or_a_400_that_can_be_sent(text):
    command = parse(text)

    if command.problem:
        assert command.problem.status == 400
        assert json.loads(dumps(command.problem.describe() | command.reply_to))["code"]
    else:
        assert (command.event, json.loads(dumps(command.data))) == (json.loads(text)["event"], command.data)
        assert "\\u0000" not in dumps(command.data).decode().replace("\\\\", "")
