"""`POST /events` and `POST /batch_events`. The calls that wait together share one commit."""

import re
from collections.abc import Sequence

import orjson

from core.backends.redis import RedisDownError
from core.db import group_commit
from core.errors import Invalid, Problem
from core.text.jsontext import Json
from pusher_protocol.http import signed
from pusher_protocol.http.signed import Call
from pusher_protocol.services import occupancy, triggers
from pusher_protocol.services.triggers import Trigger

PATH = re.compile(r"/apps/(?P<app_id>[0-9]{1,20})/(?P<name>events|batch_events)")


def run(calls: Sequence[Call], *, patience: float) -> list[Json | Exception]:
    outcomes: dict[Call, Json | Exception] = {**signed.admit_all(calls)}
    accepted: dict[Call, list[Trigger]] = {}
    for call in calls:
        try:
            if call not in outcomes:
                accepted[call] = _read(call)
        except Problem as problem:
            outcomes[call] = problem
    errors = group_commit.run(triggers.publish_lists, list(accepted.values()), patience=patience)
    for (call, stored), error in zip(accepted.items(), errors, strict=True):
        outcomes[call] = error or _answer(call, stored)
    return [outcomes[call] for call in calls]


def _is_batch(call: Call) -> bool:
    return call.path.endswith("/batch_events")


def _read(call: Call) -> list[Trigger]:
    assert call.app is not None
    try:
        body = orjson.loads(call.body)
    except orjson.JSONDecodeError as error:
        raise Invalid(f"This is not valid JSON in UTF-8: {error}", code="invalid_json") from None
    return triggers.read_batch(call.app, body) if _is_batch(call) else [triggers.read(call.app, body)]


def _answer(call: Call, stored: Sequence[Trigger]) -> Json:
    if not (asked := {channel for trigger in stored if trigger.info for channel in trigger.channels}):
        return {}
    try:
        shares = occupancy.of_channels(stored[0].app, asked)
    except RedisDownError:  # The events are stored, so the call must not fail.
        shares = {}

    def counts(trigger: Trigger, channel: str) -> Json:
        return shares[channel].counts(channel, trigger.info) if channel in shares else {}

    if _is_batch(call):
        return {"batch": [counts(trigger, trigger.channels[0]) for trigger in stored]}
    return {"channels": {channel: counts(stored[0], channel) for channel in stored[0].channels}}
