"""Keys for batches and throttles, and what a digest holds."""

from datetime import UTC, datetime, timedelta

import pytest

from notifications import services
from tests.transports.records import deliveries, prefer, send

pytestmark = pytest.mark.usefixtures("owner")

DAY = 24 * 3600
EMAIL = {"subject": "Your week", "html": "<p>All that happened</p>"}


@pytest.fixture
def takes_digest(member, clock):
    clock.move_to(datetime(2031, 6, 16, 12, tzinfo=UTC))
    prefer(member, email_frequency="daily")


def subjects(mail):
    return sorted(message["Subject"] for message in mail.received)


def test_a_batch_key_takes_the_place_of_the_entity(member, mail, deliver):
    email = {"subject": "{{ data.project }} {{ data.tenant }}: {{ count }}", "html": "x"}
    services.define_type(key="edit", template="x", email=email, batch_window=60, batch_key="{data.project}")
    for entity, project, tenant in [(1, "a", None), (2, "a", None), (1, "b", None), (3, "a", "acme")]:
        send(member, type="edit", entity=entity, data={"project": project, "tenant": tenant}, tenant=tenant)
    for entity in (4, 5):
        send(member, type="edit", entity=entity)

    deliver(after=61)

    assert subjects(mail) == [": 1", ": 1", "a : 2", "a acme: 1", "b : 1"]


def test_each_value_of_a_throttles_key_has_its_own_limit(member):
    key, throttle = "t" * 64, {"limit": 1, "window": 60, "key": "{data.project}"}
    services.define_type(key=key, template="{data.project}", throttle=throttle)
    for entity, project in enumerate(["a", "b", "a", None, None]):
        send(member, type=key, entity=entity, data={"project": project})

    assert sorted(member.notifications.values_list("content__entity_id", flat=True)) == ["0", "1", "3"]
    forecasts = (services.dry_run(type=key, recipients=[member.id], data={"project": name}) for name in "bc")
    assert [forecast["results"][0]["reason"] for forecast in forecasts] == ["throttled", None]


def test_only_types_with_digest_wait_for_it(member, takes_digest, mail, deliver):
    services.define_type(key="summary", template="A summary", email=EMAIL)
    services.define_type(key="tip", template="A tip", email=EMAIL, digest=True)
    services.define_type(key="mention", digest=False)
    for key in ("summary", "tip", "mention", "reply"):
        send(member, type=key)

    deliver(after=121)
    assert subjects(mail) == ["Owner mentioned you in a post", "Your week"]

    deliver(after=DAY)
    assert mail.received[2]["Subject"] == "Your daily digest: 2 new notifications"
    assert "A tip" in mail.received[2].text


def test_what_a_pause_held_keeps_its_own_email(member, takes_digest, mail, deliver):
    services.define_type(key="summary", template="A summary", email=EMAIL)
    send(member, type="summary")
    prefer(member, paused_until=datetime.now(UTC) + timedelta(hours=1))
    deliver(after=121)
    assert deliveries("email") == [("held", "paused", 0)]

    deliver(after=3700)
    assert subjects(mail) == ["Your week"]


def test_a_digest_groups_its_lines_by_entity(member, takes_digest, mail, deliver):
    services.define_type(key="note", template="{message}", channels=["email"])
    for number, title in enumerate(["Plan <1>", "Budget", "Roadmap", "Plan <1>", "Roadmap"]):
        send(
            member,
            type="note",
            message=f"line {number}",
            entity={"type": "doc", "id": title[0], "title": title},
        )
    deliver(after=121)
    deliver(after=DAY)

    [digest] = mail.received
    assert [line for line in digest.text.splitlines() if line.startswith(("==", "line"))] == [
        *("== Plan <1> ==", "line 0", "line 3"),
        *("== Roadmap ==", "line 2", "line 4"),
        *("== Also new ==", "line 1"),
    ]
    assert ">Plan &lt;1&gt;</h2>" in digest.html


def test_an_email_that_waits_keeps_its_wording(member, mail, deliver):
    services.define_type(key="summary", template="x", email=EMAIL)
    send(member, type="summary")
    services.define_type(key="summary", template="x", email=EMAIL | {"subject": "Changed"})
    deliver(after=121)
    assert subjects(mail) == ["Your week"]


def test_a_mute_of_the_room_stops_a_waiting_email_but_for_its_exceptions(member, key_client, mail, deliver):
    key_client.put("/api/v1/rooms/project:1", {"visibility": "public"})
    for key in ("reply", "mention"):
        send(member, type=key, within="project:1")
    services.mute(user=member, room="project:1", except_types=["mention"])
    deliver(after=121)
    assert deliveries("email") == [("skipped", "muted_room", 0), ("sent", "", 1)]
