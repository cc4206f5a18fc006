from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from operations.imports.formats.records import BadFile, BadRow
from operations.imports.formats.times import Times

pytestmark = pytest.mark.once

MOMENT = datetime(2025, 4, 23, 14, 30, tzinfo=UTC)


def read(*values, **options):
    times = Times(**options)
    for line, value in enumerate(values, 2):
        times.observe(line, value)
    times.settle()
    return [times.read("created_at", value) for value in values]


@pytest.mark.parametrize(
    "written",
    [
        "2025-04-23T14:30:00Z",
        "2025-04-23 16:30:00+02",
        "2025-04-23 10:30:00 -0400",
        "2025-04-23 14:30:00 UTC",
        "20250423T143000Z",
        "20250423143000",
        "2025/4/23 14:30",
        "23.04.2025, 14:30",
        "23/04/25 14.30.00",
        "4/23/2025 2:30:00\u202fPM",
        "23-Apr-25 14:30",
        "April 23rd, 2025 at 2:30 p.m.",
        "Wed, 23 Apr 2025 14:30:00 GMT",
        "Wed Apr 23 2025 16:30:00 GMT+0200",
        "2025-04-23 09:30 UTC-5",
        "2025-04-23 16:30:00 +0200 UTC",
        "Wed 23.04.2025 14.30",
        1745418600,
        "1745418600.0",
        "1745418600000",
        1745418600000000,
        "45770.6041666667",
        "45770,60417",
    ],
)
def test_each_spelling_gives_the_same_moment(written):
    assert read(written) == [MOMENT]


@pytest.mark.parametrize(
    "written",
    [
        "soon",
        "2025-02-30",
        "2025",
        "0",
        True,
        [1],
        "1.75E+09",
        "2025-04-23 14:30 CST",
        "31/31/2025",
        "2025-13-04",
        "03 04 2025",
        "April 2025",
        "Wed Apr 2025",
        "23 April",
        "14:30",
        "2025-04-23 -0400",
        "2025-04-23 14:30 15:30",
        "23 Apr 2025" + " at" * 100,
        "2999-01-01",
    ],
)
def test_what_is_no_past_date_is_rejected(written):
    with pytest.raises(BadRow, match="created_at"):
        read(written)


@pytest.mark.parametrize("written", [["03/04/2025"], ["13/04/2025", "04/13/2025"], ["25-04-03"]])
def test_an_ambiguous_date_names_its_line_and_the_option(written):
    with pytest.raises(BadFile, match=r"line 2.*--date-order"):
        read(*written)


def test_the_option_or_another_row_settles_the_order():
    assert read("03/04/2025", order="dmy")[0].month == 4
    assert read("03/04/2025", order="mdy")[0].month == 3
    assert read("03/04/2025", "04/23/2025")[0].month == 3
    assert read("25-04-23 14:30", order="ymd") == [MOMENT]


def test_a_date_is_not_turned_around_to_fit_the_order():
    with pytest.raises(BadRow, match="not a date"):
        read("04/23/2025", order="dmy")


def test_the_zone_applies_only_to_times_without_one():
    written = ["2025-04-23 16:30", "45770.6875", "2025-04-23T14:30Z", 1745418600]
    assert read(*written, zone=ZoneInfo("Europe/Berlin")) == [MOMENT] * 4


@seed(5)
@settings(max_examples=300, deadline=None, database=None)
@given(st.text("0123456789-/.:, TZ+apm٣") | st.floats() | st.integers())
def test_any_value_gives_a_time_or_a_message(value):
    with suppress(BadRow, BadFile):
        assert read(value)[0].tzinfo is UTC
