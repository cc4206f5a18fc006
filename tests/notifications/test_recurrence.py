from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule

from notifications.schedules import recurrence

pytestmark = pytest.mark.once

START = datetime.fromisoformat("2031-06-16T09:00")  # It is a Monday.
RULES = [
    "FREQ=HOURLY;INTERVAL=7;BYDAY=SA",
    "FREQ=DAILY;INTERVAL=11;BYMONTH=2;BYHOUR=8,20",
    "FREQ=WEEKLY;INTERVAL=3;BYDAY=SU,WE;WKST=SU",
    "FREQ=MONTHLY;INTERVAL=5;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=2,-1",
    "FREQ=MONTHLY;BYDAY=5FR,-5MO",
    "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29",
    "FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1,53;BYDAY=MO,SU",
    "FREQ=YEARLY;INTERVAL=3;BYDAY=53MO,-53FR,1SU;COUNT=20",
]


def times(text, start=START, passed=0, zone=None):
    return list(islice(recurrence.parse(text, zone).times(start, passed), 40))


@pytest.mark.parametrize("year", [1960, 2031, 2095])
@pytest.mark.parametrize("text", RULES)
def test_the_times_are_dateutils_own_from_the_start_and_from_any_later_one(text, year):
    start = START.replace(year=year)
    expected = list(islice(rrule.rrulestr(text, dtstart=start), 40))

    assert times(text, start) == expected
    for passed in range(1, len(expected), 6):
        assert times(text, expected[passed], passed)[: 40 - passed] == expected[passed:]


@pytest.mark.parametrize(
    "text",
    [
        "FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=HOURLY;INTERVAL=2;BYHOUR=10",
        "FREQ=HOURLY;INTERVAL=168;BYDAY=TU",
        "FREQ=DAILY;INTERVAL=7;BYDAY=TU",
        "FREQ=WEEKLY;BYMONTH=4;BYMONTHDAY=31",
        "FREQ=MONTHLY;BYDAY=MO;BYSETPOS=6",
        "FREQ=YEARLY;BYWEEKNO=20;BYMONTH=1",
    ],
)
def test_a_rule_that_never_occurs_is_searched_for_decades_and_not_for_millennia(monkeypatch, text):
    asked = []

    def parse(pattern, dtstart):
        asked.append(dtstart.year)
        return rrule.rrulestr(pattern, dtstart=dtstart)

    monkeypatch.setattr(recurrence, "rrulestr", parse)
    assert times(text) == []
    assert asked.pop() >= 9999 - 2 * recurrence.HORIZON
    assert not asked


def test_until_includes_its_day_and_may_be_in_utc():
    assert len(times("RRULE:freq=daily;until=20310618")) == 3
    assert len(times("FREQ=DAILY;UNTIL=20310618T000000Z", zone=ZoneInfo("Asia/Tokyo"))) == 3
    assert len(times("FREQ=DAILY;UNTIL=20310617T235959Z", zone=ZoneInfo("Asia/Tokyo"))) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 9 * * 1", "Give one RRULE"),
        ("DTSTART:20310101T090000\nRRULE:FREQ=DAILY", "`start`"),
        ("BYDAY=MO", "needs FREQ"),
        ("FREQ=DAILY;FREQ=WEEKLY", "twice"),
        ("FREQ=DAILY;BYMINUTE=0,30", "hourly at most"),
        ("FREQ=DAILY;INTERVAL=0", "from 1 to 1000"),
        ("FREQ=HOURLY;BYHOUR=24", "from 0 to 23"),
        ("FREQ=MONTHLY;BYMONTHDAY=0", "not 0"),
        ("FREQ=MONTHLY;BYDAY=9MO", "at most 5"),
        ("FREQ=MONTHLY;BYDAY=MO,1TU", "all days or none"),
        ("FREQ=HOURLY;BYSETPOS=2", "needs FREQ=MONTHLY"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20400101", "either"),
        ("FREQ=DAILY;UNTIL=20400231", "no valid date"),
        ("FREQ=DAILY;UNTIL=20400101T000000Z", "Leave out its Z"),
    ],
)
def test_a_bad_rule_is_refused_with_what_to_do(text, words):
    with pytest.raises(ValueError, match=words):
        recurrence.parse(text, None)
