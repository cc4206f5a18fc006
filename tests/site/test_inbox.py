import html
import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounts.services import upsert_user
from notifications import selectors, services
from notifications.models import Mute, Notification
from notifications.pages import spans
from notifications.tasks import drain
from tests.site.people import MARKUP

POST = {"type": "post", "id": "42", "title": "Bells", "url": "https://app.example.com/posts/42"}


def shown(client, query=""):
    return [item["message"] for item in client.get(f"/inbox/{query}").context["items"]]


def act(client, action, query=""):
    """Presses a button of the top row, as a browser without scripts would."""
    button = re.search(
        rf'formaction="(/inbox/\d[^"]+)" name="action" value="{action}"', client.get(f"/inbox/{query}").text
    )
    return client.post(button[1], {"action": action, "next": f"/inbox/{query}"})


def test_rows_are_read_and_made_unread(as_ada, ada, tell):
    tell("One")
    tell("Two")
    assert act(as_ada, "read", "?view=unread").url == "/inbox/?view=unread"
    assert (shown(as_ada), shown(as_ada, "?view=unread")) == (["Two", "One"], ["One"])
    act(as_ada, "unread")
    assert selectors.unread_count(ada.id) == 2


@pytest.mark.parametrize(("action", "view"), [("archive", "archived"), ("snooze-hour", "snoozed")])
def test_rows_are_put_away_and_brought_back(as_ada, tell, action, view):
    tell("One")
    act(as_ada, action)
    assert (shown(as_ada), shown(as_ada, f"?view={view}")) == ([], ["One"])
    act(as_ada, "restore", f"?view={view}")
    assert (shown(as_ada), shown(as_ada, f"?view={view}")) == (["One"], [])


def test_held_rows_have_their_own_view(as_ada, ada, tell):
    services.update_preferences(user=ada, changes={"paused_until": timezone.now() + timedelta(hours=1)})
    tell("Later")
    assert (shown(as_ada), shown(as_ada, "?view=held")) == ([], ["Later"])
    assert "are held until" in as_ada.get("/inbox/").text


def test_action_on_a_group_spares_later_arrivals_and_other_views(as_ada, ada, tell, owner, member, outsider):
    tell(type="like", actor=owner.id, entity=POST)
    act(as_ada, "archive")
    tell(type="like", actor=member.id, entity=POST)
    tell(type="like", actor=outsider.id, entity=POST)
    [row] = as_ada.get("/inbox/").context["items"]
    assert row["message"].startswith("Outsider and Member liked")
    assert len(shown(as_ada, "?grouped=no")) == 2
    tell(type="like", actor="latecomer", entity=POST)

    as_ada.post(f"/inbox/{row['id']}/{row['scope']}", {"action": "delete"})

    assert set(Notification.objects.values_list("actor", flat=True)) == {owner.id, "latecomer"}


def test_opening_reads_the_whole_group_and_leads_to_the_entity(as_ada, ada, tell, owner, member):
    for actor in (owner, member):
        tell(type="like", actor=actor.id, entity=POST)
    link = re.search(r'inbox-link user-text" href="([^"]+)"', as_ada.get("/inbox/").text)[1]

    as_ada.get(link, HTTP_SEC_PURPOSE="prefetch")
    assert selectors.unread_count(ada.id) == 2

    assert as_ada.get(link).url == POST["url"]
    assert selectors.unread_count(ada.id) == 0


def test_read_all_spares_what_came_after_the_page(as_ada, tell):
    tell("Seen")
    seq = as_ada.get("/inbox/").context["seq"]
    tell("New")
    as_ada.post("/inbox/read-all/", {"up_to_seq": seq})
    assert shown(as_ada, "?view=unread") == ["New"]


def test_another_users_notification_is_out_of_reach(as_ada, tell, member):
    tell("Private", recipients=[member.id], entity=POST)
    theirs = Notification.objects.get()
    as_ada.post(f"/inbox/{theirs.id}/", {"action": "delete"})
    assert as_ada.get(f"/inbox/{theirs.id}/open/").url == "/inbox/"
    assert selectors.unread_count(member.id) == 1


def test_muting_from_a_row_is_listed_by_title_and_undone(as_ada, tell, member):
    tell(type="comment", actor=member.id, entity=POST)
    act(as_ada, "mute")
    assert "<bdi>Bells</bdi>" in as_ada.get("/settings/quiet/").text
    as_ada.post("/settings/quiet/unmute/", {"target": "post:42"})
    assert not Mute.objects.exists()


def test_older_pages_keep_the_filter_and_miss_nothing(as_ada, ada, tell, member):
    services.notify_many([{"type": "system", "message": f"N{n}", "recipients": [ada.id]} for n in range(65)])
    tell(type="follow", actor=member.id)
    drain()
    found, address = [], "/inbox/?type=system"
    while address:
        page = as_ada.get(address)
        found += [item["message"] for item in page.context["items"]]
        address = (link := re.search(r'href="([^"]+)" rel="next"', page.text)) and html.unescape(link[1])
    assert sorted(found) == sorted(f"N{n}" for n in range(65))


@pytest.mark.parametrize(
    ("query", "words"),
    [("", "No notifications yet"), ("?view=unread", "Nothing unread"), ("?type=like", "Nothing matches")],
)
def test_empty_states_differ(as_ada, query, words):
    assert words in as_ada.get(f"/inbox/{query}").text


def test_markup_stays_text(as_ada, tell):
    tell(MARKUP)
    page = as_ada.get("/inbox/", {"type": "system"}).text
    assert "&lt;b&gt;bold" in page
    assert "<b>" not in page + as_ada.get("/inbox/", {"type": MARKUP, "view": MARKUP}).text


def test_names_are_set_apart_and_stay_text(as_ada, tell, owner, member):
    upsert_user(user_id=owner.id, fields={"display_name": "<i>(.*"})
    upsert_user(user_id=member.id, fields={"display_name": "مريم"})
    for actor in (owner, member):
        tell(type="follow", actor=actor.id)
    names = [f"<strong><bdi>{name}</bdi></strong>" for name in ("مريم", "&lt;i&gt;(.*")]
    assert f"{names[0]} and {names[1]} started following you" in as_ada.get("/inbox/").text


def test_bad_input_is_refused_and_changes_nothing(as_ada, ada, tell):
    tell("One")
    item = f"/inbox/{Notification.objects.get().id}/"
    answers = [
        as_ada.get("/inbox/?cursor=nonsense"),
        as_ada.post(item, {"action": "explode"}),
        as_ada.post(item, {"action": "mute"}),
        as_ada.post("/inbox/read-all/", {"up_to_seq": "9" * 30}),
        as_ada.post("/settings/quiet/pause/", {"span": "forever"}),
        as_ada.post("/settings/quiet/unmute/", {"target": "\x00"}),
        as_ada.post("/settings/devices/disconnect/"),
    ]
    assert [answer.status_code for answer in answers] == [400] * len(answers)
    assert selectors.unread_count(ada.id) == 1


@pytest.mark.parametrize(("hour", "day"), [(2, 28), (8, 29), (23, 29)])
def test_the_morning_is_the_readers_next_one_even_when_clocks_change(monkeypatch, hour, day):
    berlin = ZoneInfo("Europe/Berlin")
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 28, hour, tzinfo=berlin))
    with timezone.override(berlin):
        end = spans.end_of("morning").astimezone(berlin)
    assert (end.day, end.time()) == (day, time(8))
