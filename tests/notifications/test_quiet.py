from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.services import upsert_user
from notifications.engine.quiet import quiet_ends
from notifications.tasks import drain
from tests.notifications.acting import heard_by_transports

NOON_QUIET = {"quiet_hours_start": "11:00", "quiet_hours_end": "13:00"}


def at(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.once
@pytest.mark.parametrize(
    ("end", "now", "expected"),
    [
        ("07:00", "2031-01-10T20:59", None),
        ("07:00", "2031-01-10T21:00", "2031-01-11T06:00"),
        ("07:00", "2031-01-11T05:59", "2031-01-11T06:00"),
        ("07:00", "2031-01-11T06:00", None),
        ("07:00", "2031-03-29T22:00", "2031-03-30T05:00"),  # a short night
        ("07:00", "2031-10-25T22:00", "2031-10-26T06:00"),  # a long one
        ("02:30", "2031-03-29T22:00", "2031-03-30T01:00"),  # 02:30 never comes
        ("02:30", "2031-10-25T22:00", "2031-10-26T00:30"),  # it comes twice
        ("02:30", "2031-10-26T01:10", "2031-10-26T01:30"),
    ],
)
def test_quiet_from_ten_in_berlin(end, now, expected):
    assert quiet_ends(time(22), time.fromisoformat(end), "Europe/Berlin", at(now)) == at(expected)


@pytest.mark.once
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    start=st.integers(0, 95),
    end=st.integers(0, 95),
    minutes=st.integers(-1500, 1500),
    change=st.sampled_from(
        [
            ("America/New_York", "2031-03-09T07:00"),
            ("America/New_York", "2031-11-02T06:00"),
            ("Australia/Lord_Howe", "2031-10-04T15:30"),
            ("America/Santiago", "2031-09-07T04:00"),
        ]
    ),
)
def test_a_hold_ends_in_the_future_and_lasts_while_the_wall_clock_is_quiet(start, end, minutes, change):
    start, end = (time(*divmod(quarter * 15, 60)) for quarter in (start, end))
    zone, now = change[0], at(change[1]) + timedelta(minutes=minutes)

    def is_quiet(moment):
        clock = moment.astimezone(ZoneInfo(zone)).time()
        return start <= clock < end if start <= end else not end <= clock < start

    until = quiet_ends(start, end, zone, now)
    assert (until is not None) == is_quiet(now)
    if until:
        assert now < until <= now + timedelta(hours=25)
        assert is_quiet(until - timedelta(minutes=1))


def test_a_held_notification_waits_unseen_and_then_arrives_on_top(
    backend, reader, member, clock, monkeypatch
):
    heard = heard_by_transports(monkeypatch)
    reader.prefer(**NOON_QUIET)
    send = backend.send()
    assert (send["held"], backend.outcomes(send)) == (1, {"owner": ("held", "quiet_hours")})
    assert (reader.items(), reader.frames(), reader.count, heard) == ([], [], 0, [])
    [held] = reader.items(held="true")
    assert held["until"] == "2031-06-16T13:00:00Z"
    clock.shift(60)
    assert backend.announce("Fire", urgent=True)["created"] == 1
    assert backend.send(type="mention", entity=None)["held"] == 1
    backend.announce("Later", recipients=["member"])

    clock.shift(3540)
    drain()

    assert reader.messages() == ["Member mentioned you", "Member liked your post", "Fire"]
    assert reader.items()[1]["created_at"] == held["created_at"]
    assert (reader.count, reader.items(held="true")) == (3, [])
    assert backend.outcomes(send) == {"owner": ("stored", None)}
    assert [(each.seq, each.released) for each in heard if each.user_id == "owner"] == [
        (1, False),
        (2, True),
        (3, True),
    ]


def test_changing_the_hours_reschedules(backend, reader, member, clock):
    reader.prefer(**NOON_QUIET)
    backend.send()
    reader.prefer(quiet_hours_end="15:00")
    assert reader.items(held="true")[0]["until"] == "2031-06-16T15:00:00Z"
    reader.prefer(quiet_hours_start=None, quiet_hours_end=None)
    drain()
    assert reader.count == 1


def test_moving_to_another_zone_reschedules(
    backend, reader, member, clock, django_capture_on_commit_callbacks
):
    reader.prefer(**NOON_QUIET)
    backend.send()
    with django_capture_on_commit_callbacks(execute=True):
        upsert_user(user_id="owner", fields={"timezone": "Asia/Tokyo"})
    drain()
    assert reader.count == 1


def test_a_pause_that_ends_in_quiet_hours_lasts_until_they_end(backend, reader, member, clock):
    reader.prefer(paused_until="2031-06-16T23:00:00Z", quiet_hours_start="22:00", quiet_hours_end="07:00")
    assert backend.outcomes(backend.send()) == {"owner": ("held", "paused")}
    assert reader.items(held="true")[0]["until"] == "2031-06-17T07:00:00Z"


def test_what_was_muted_while_held_never_arrives(backend, reader, member, clock):
    reader.prefer(**NOON_QUIET)
    send = backend.send()
    reader.prefer(muted_types=["like"])
    clock.shift(3600)
    drain()
    assert (reader.frames(), backend.outcomes(send)) == ([], {"owner": ("skipped", "muted_type")})


def test_an_urgent_repeat_frees_what_was_held(backend, reader, clock):
    reader.prefer(**NOON_QUIET)
    backend.announce("Fire")
    backend.announce("Fire", urgent=True)
    assert reader.messages() == ["Fire"]


def test_push_without_in_app_waits_for_the_quiet_too(backend, reader, member, clock, monkeypatch):
    heard = heard_by_transports(monkeypatch)
    reader.prefer(**NOON_QUIET, in_app_enabled=False)
    backend.send(type="mention")
    assert (heard, reader.items(held="true")) == ([], [])
    clock.shift(3600)
    drain()
    assert [(each.seq, each.released) for each in heard] == [(0, True)]
    assert reader.frames() == []


@pytest.mark.parametrize("key", ["mention", "outage"])
def test_an_urgent_send_of_any_type_passes_the_quiet(backend, reader, member, clock, key):
    backend.call("put", "/types/outage", {"template": "Down"}, 201)
    reader.prefer(**NOON_QUIET)
    assert (backend.send(type=key, urgent=True)["created"], reader.count) == (1, 1)
