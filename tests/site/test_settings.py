from datetime import time
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.services import block, upsert_user
from notifications import selectors, services
from notifications.models import Notification
from notifications.tasks import drain
from realtime.services import presence
from tests.site.people import PAGES, is_logged_in


def as_shown(client, path="/settings/"):
    """What a browser would post from the untouched page."""
    form = client.get(path).context["form"]
    return {field.name: field.value() for field in form if field.value() is not False}


def test_matrix_stores_only_the_cells_that_changed(as_ada, ada):
    fields = as_shown(as_ada) | {"push:like": "on", "muted:follow": "on", "sound": "on"}
    del fields["email:mention"]

    assert as_ada.post("/settings/", fields).status_code == 302

    preference = selectors.preference_of(ada)
    assert preference.channels == {"like": {"push": True}, "mention": {"email": False}}
    assert (preference.muted_types, preference.sound, preference.in_app_enabled) == (["follow"], True, True)


def test_type_added_after_the_page_was_shown_is_left_alone(as_ada, ada, key_client):
    fields = as_shown(as_ada)
    assert key_client.put("/api/v1/types/shipped", {"template": "Shipped"}).status_code == 201
    services.update_preferences(user=ada, changes={"muted_types": ["shipped"]})

    as_ada.post("/settings/", fields)

    preference = selectors.preference_of(ada)
    assert (preference.channels, preference.muted_types) == ({}, ["shipped"])


def test_quiet_hours_are_set_and_cleared(as_ada, ada):
    as_ada.post("/settings/quiet/", {"quiet_hours_start": "22:00", "quiet_hours_end": "07:00"})
    assert selectors.preference_of(ada).quiet_hours_start == time(22)
    assert 'value="07:00"' in as_ada.get("/settings/quiet/").text
    as_ada.post("/settings/quiet/", {})
    assert selectors.preference_of(ada).quiet_hours_start is None


@pytest.mark.parametrize(("end", "words"), [("", "both"), ("22:00", "different"), ("25:00", "valid time")])
def test_bad_quiet_hours_say_why(as_ada, ada, end, words):
    answer = as_ada.post("/settings/quiet/", {"quiet_hours_start": "22:00", "quiet_hours_end": end})
    assert words in str(answer.context["form"].errors)
    assert selectors.preference_of(ada).quiet_hours_start is None


def test_pause_holds_and_resuming_releases(as_ada, ada, tell):
    as_ada.post("/settings/quiet/pause/", {"span": "hour"})
    tell("Later")
    assert selectors.unread_count(ada.id) == 0
    assert "Notifications are paused" in as_ada.get("/settings/undelivered/").text

    as_ada.post("/settings/quiet/pause/", {"span": ""})
    drain()

    assert selectors.unread_count(ada.id) == 1


def test_privacy_switches(as_ada, ada):
    as_ada.post("/settings/privacy/", {"push_content": "on"})
    preference = selectors.preference_of(ada)
    assert (presence.is_hidden(ada), preference.read_receipts, preference.push_content) == (True, False, True)


def test_not_delivered_lists_own_misses_with_their_reason(as_ada, ada, tell, member):
    services.update_preferences(user=ada, changes={"muted_types": ["follow"]})
    block(blocker=member, blocked=ada)
    tell(type="follow", actor=member.id)
    tell(type="mention", actor=ada.id, recipients=[ada.id, member.id])

    misses = as_ada.get("/settings/undelivered/").context["misses"]

    assert [(miss["type"], miss["reason"]) for miss in misses] == [("New followers", "You muted this type")]


def test_not_delivered_names_a_type_in_the_readers_language(as_ada, ada, tell):
    services.define_type(key="receipt", template="Paid", translations={"pl": {"label": "Paragony"}})
    upsert_user(user_id=ada.id, fields={"locale": "pl"})
    services.update_preferences(user=ada, changes={"muted_types": ["receipt"]})
    tell(type="receipt")

    [miss] = as_ada.get("/settings/undelivered/").context["misses"]

    assert miss["type"] == "Paragony"


def test_tests_in_the_app_arrive_each_time_within_a_limit(as_ada, settings):
    settings.BELFRY_TEST_BURST = 2
    answers = [as_ada.post("/settings/channels/", {"channel": "in_app"}).status_code for _ in range(3)]
    drain()
    assert (answers, Notification.objects.count()) == ([302, 302, 429], 2)


def test_test_of_an_unusable_channel_says_why(as_ada):
    answer = as_ada.post("/settings/channels/", {"channel": "push"}, follow=True)
    assert [str(message) for message in answer.context["messages"]] == ["No device is set up for push."]


def test_logging_out_elsewhere_keeps_this_browser(as_ada, ada):
    other = Client()
    other.force_login(ada)
    as_ada.post("/settings/devices/log-out-others/")
    assert (is_logged_in(as_ada), is_logged_in(other)) == (True, False)


@pytest.mark.parametrize("path", PAGES)
def test_page_needs_a_login(visitor, path):
    assert visitor.get(path).url.startswith("/login/?next=")


def test_query_counts_do_not_grow_with_the_rows(as_ada, ada, tell):
    def add(numbers):
        for n in numbers:
            fan, friend, pest = (upsert_user(user_id=f"{kind}{n}", fields={})[0] for kind in "abc")
            post = {"type": "post", "id": str(n), "title": "Bells"}
            block(blocker=ada, blocked=pest)
            for actor in (fan, friend, pest):
                tell(type="like", actor=actor.id, entity=post)
            services.mute(user=ada, entity=post)

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert as_ada.get(path).status_code == 200
        return len(captured)

    add(range(1))
    few = {path: queries(path) for path in PAGES}
    add(range(1, 8))
    assert {path: queries(path) for path in PAGES} == few


def test_a_stale_tab_saves_only_what_was_changed_in_it(as_ada, ada):
    edits = {
        "/settings/": {"muted:follow": "on"},
        "/settings/privacy/": {"push_content": ""},
        "/settings/profile/": {"display_name": "Ada L."},
    }
    stale = {path: as_shown(as_ada, path) | edit for path, edit in edits.items()}
    elsewhere = {"muted_types": ["like"], "sound": True, "read_receipts": False, "digest_time": time(7)}
    services.update_preferences(
        user=ada, changes=elsewhere | {"channels": {"mention": {"push": False}}, "timezone": "Asia/Tokyo"}
    )

    assert [as_ada.post(path, fields).status_code for path, fields in stale.items()] == [302] * 3

    ada.refresh_from_db()
    expected = elsewhere | {
        "muted_types": ["like", "follow"],
        "channels": {"mention": {"push": False}},
        "push_content": False,
    }
    assert {name: getattr(selectors.preference_of(ada), name) for name in expected} == expected
    assert (ada.display_name, ada.timezone) == ("Ada L.", "Asia/Tokyo")


def test_not_delivered_says_what_and_quotes_only_what_the_user_has(as_ada, ada, tell, member, outsider):
    about = {"type": "post", "id": "1", "title": "Bell ropes"}
    services.update_preferences(user=ada, changes={"muted_types": ["like", "system"]})
    block(blocker=ada, blocked=outsider)
    as_ada.post("/settings/quiet/pause/", {"span": "hour"})
    tell("Back at noon")
    tell(type="like", actor=member.id, entity=about)
    tell("Abuse", type="comment", actor=outsider.id, entity=about)
    tell(type="comment", actor=member.id, entity=about)

    assert [miss["what"] for miss in as_ada.get("/settings/undelivered/").context["misses"]] == [
        f"{member} commented on your post “Bell ropes”",
        "",
        f"{member} liked your post",
        "Back at noon",
    ]


def test_the_mute_list_shows_no_uuid(as_ada, ada):
    for kind, name in [("user", ada.id), ("post", str(uuid4())), ("project", "apollo")]:
        services.mute(user=ada, entity={"type": kind, "id": name})

    project, post, follows = (title for _, title, _ in as_ada.get("/settings/quiet/").context["mutes"])

    assert (project, follows) == ("Project: apollo", "New followers")
    assert post.startswith("Post: muted on ")
