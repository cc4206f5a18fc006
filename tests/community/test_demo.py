import io
import re
import subprocess

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command
from django.test import RequestFactory

from accounts.auth.keys import authenticate_key, revoke_key
from accounts.models import ApiKey, User
from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from chat.models import Message
from chat.selectors.unread import CHAT_ORDER, chats_of
from community.models import Comment, Group, Post
from notifications import catalog
from notifications.models import Notification, Send
from tests.harness import eventually
from tests.harness.fixtures.cast import make_user


class Printed:
    def __init__(self, text):
        self.text = text
        self.logins = re.findall(r"ogin: +(\S+) / (\S+)", text)
        self.key = re.search(r"API key: +(\S+)", text)[1]
        self.curl = re.search(r"^curl .*", text, re.MULTILINE)[0]


@pytest.fixture
def demo(db, settings, tmp_path):
    settings.BELFRY_DATA_DIR = tmp_path

    def demo():
        call_command("demo", force=True, stdout=(out := io.StringIO()))
        return Printed(out.getvalue())

    return demo


def log_in(username, password):
    return authenticate(RequestFactory().post("/login/"), username=username, password=password)


def counts():
    return [model.objects.count() for model in (User, ApiKey, Group, Post, Comment, Message, Send)]


def test_it_prints_working_logins_and_a_repeat_changes_nothing(demo, tmp_path):
    first = demo()
    before = counts()

    assert (demo().text, counts()) == (first.text, before)
    assert all(before)
    assert "made up" in first.text
    users = [log_in(*login) for login in first.logins]
    assert [user.is_superuser for user in users] == [False, False, True]
    assert len({password for _, password in first.logins}) == 3
    assert (tmp_path / "demo.json").stat().st_mode & 0o077 == 0
    received = set(Notification.objects.filter(user=users[0]).values_list("type", flat=True))
    assert received == set(catalog.BUILT_IN) - {catalog.MESSAGE}
    times = Notification.objects.filter(user=users[0]).values_list("visible_at", flat=True)
    assert len({each.date() for each in times}) >= 4
    assert [each.unread_count for each in chats_of(users[0]).order_by(*CHAT_ORDER)] == [2, 1, 0]


def test_what_was_deleted_or_revoked_is_replaced(demo):
    first = demo()
    erase_user(user=User.objects.get(username="mira"))
    revoke_key(key=ApiKey.objects.get())

    second = demo()

    assert all(log_in(*login) for login in second.logins)
    assert authenticate_key(second.key)
    assert second.key != first.key


def test_a_changed_password_is_left_alone_until_the_file_is_deleted(demo, tmp_path):
    demo()
    upsert_user(user_id=User.objects.get(username="mira").id, fields={"password": "one of my own"})

    assert "mira / (changed" in demo().text
    assert log_in("mira", "one of my own")

    (tmp_path / "demo.json").unlink()
    assert all(log_in(*login) for login in demo().logins)


def test_it_never_takes_over_a_real_account(demo):
    real = make_user("demo-admin")

    admin = log_in(*demo().logins[2])

    real.refresh_from_db()
    assert (admin.is_superuser, real.is_staff, real.has_usable_password()) == (True, False, False)


def test_without_the_community_it_adds_no_posts(demo, settings):
    settings.BELFRY_COMMUNITY = False

    demo()

    assert (Post.objects.count(), Message.objects.exists()) == (0, True)


@pytest.mark.production
def test_it_refuses_production_mode(db):
    with pytest.raises(CommandError, match="--force"):
        call_command("demo")

    assert not User.objects.exists()


def test_each_paste_of_the_curl_line_makes_a_notification(start_site):
    site = start_site()
    printed = Printed(site.manage("demo", "--force", "--url", site.url).stdout)
    username, password = printed.logins[0]
    tokens = site.client().post("/auth/token", json={"username": username, "password": password}).json()
    reader = site.client(tokens["access"])

    for _ in range(2):
        subprocess.run(["sh", "-c", printed.curl], check=True, capture_output=True)

    def arrived():
        return [each["message"] for each in reader.get("/notifications").json()["results"]]

    eventually(lambda: arrived().count("Hello from curl") == 2)
