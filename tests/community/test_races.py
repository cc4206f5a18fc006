"""Many people at once, on a real server."""

from concurrent.futures import ThreadPoolExecutor

import httpx
from django.conf import settings

from accounts.models import User
from community.models import Comment, Like, Post
from community.services import groups, posts
from notifications.models import Notification
from notifications.tasks import drain
from tests.harness import eventually
from tests.harness.fixtures.browser import log_in

CSRF = "a" * 32


def test_deleting_a_busy_group_fails_nobody_and_leaves_nothing_behind(start_site):
    site = start_site(env={"BELFRY_COMMUNITY": "true", "BELFRY_COMMUNITY_BURST": 1000})
    people = [site.new_user(name) for name in ("ada", "grace", "edsger", "barbara")]
    sessions = [log_in(site, person) for person in people]
    with site.orm():
        founder, *others = (User.objects.get(id=person.id) for person in people)
        group = groups.create_group(founder=founder, name="Busy")
        for user in others:
            groups.join(user=user, group_id=group.id)
        post = posts.create_post(author=founder, text="Hello", group=group)
        thread = posts.add_comment(author=founder, post=post, text="Hello")
    statuses = []

    def submit(session, path, **fields):
        cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: CSRF}
        headers = {"X-CSRFToken": CSRF, "X-Fragment": "1"}
        return httpx.post(
            site.url + path, data=fields, cookies=cookies, headers=headers, timeout=60
        ).status_code

    def keep_busy(session):
        for turn in range(50):
            text = f"{turn} @{founder.username}"
            statuses.append(submit(session, f"/posts/{post.id}/like/", **({"undo": ""} if turn % 2 else {})))
            statuses.append(submit(session, f"/comments/{thread.id}/replies/", text=text))
            statuses.append(last := submit(session, f"/groups/{group.id}/posts/", text=text))
            if last != 204:
                return

    with ThreadPoolExecutor() as pool:
        busy = pool.map(keep_busy, sessions[1:])
        eventually(lambda: len(statuses) >= 12)
        assert submit(sessions[0], f"/groups/{group.id}/delete/") == 204
        list(busy)

    assert set(statuses) == {204, 404}
    with site.orm():
        assert [model.objects.count() for model in (Post, Comment, Like)] == [0, 0, 0]
        eventually(lambda: drain() or not Notification.objects.exists())
