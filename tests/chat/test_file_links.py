# ruff: noqa: F401 (a fixture is imported)
import io
from datetime import timedelta

import pytest
from django.test import Client
from PIL import Image

from accounts.auth.revocation import revoke_all
from accounts.services import upsert_user
from tests.chat.test_attachments import PNG, stored, upload

pytestmark = pytest.mark.django_db(transaction=True)


def fetch(url):
    response = Client().get(url)
    return response.getvalue() if response.status_code == 200 else response.status_code


@pytest.fixture
def sent(group, as_owner):
    return as_owner.say(group, "", attachments=[upload(as_owner, group)["id"]])


def link_to(caller, message):
    return caller("get", f"/attachments/{message['attachments'][0]['id']}/link")["url"]


def test_a_link_needs_no_header_and_is_good_for_one_file_and_a_short_time(
    sent, group, as_owner, as_member, clock
):
    url, other = link_to(as_member, sent), upload(as_owner, group)

    assert url.startswith("http://testserver/")
    assert fetch(url) == fetch(as_owner("get", f"/attachments/{other['id']}/link")["url"]) == PNG
    assert fetch(url.replace(sent["attachments"][0]["id"], other["id"])) == 404
    assert fetch(url[:-2]) == fetch(url + "é") == 404
    assert fetch(url.partition("?")[0]) == 400
    clock.shift(timedelta(seconds=301))
    assert fetch(url) == 403


def test_a_link_stops_with_its_holders_access(sent, group, as_owner, as_user, as_backend, member):
    def stops(end):
        member.refresh_from_db()
        url = link_to(as_user(member), sent)
        assert fetch(url) == PNG
        end()
        return fetch(url) == 404

    members = f"/chats/{group['id']}/members"
    assert stops(lambda: revoke_all(user_ids=[member.id]))
    assert stops(lambda: upsert_user(user_id=member.id, fields={"is_active": False}))
    upsert_user(user_id=member.id, fields={"is_active": True})
    assert stops(lambda: as_backend("post", members, {"remove": [member.id]}))
    as_backend("post", members, {"add": [member.id]})
    assert stops(lambda: as_owner("delete", f"/messages/{sent['id']}"))


def test_a_link_also_leads_to_a_pictures_thumbnail(group, as_owner):
    large = io.BytesIO()
    Image.new("RGB", (2000, 1000)).save(large, "PNG")
    picture, text = (upload(as_owner, group, content=content) for content in (large.getvalue(), b"words"))

    link = as_owner("get", f"/attachments/{picture['id']}/link")

    assert Image.open(io.BytesIO(fetch(link["thumbnail_url"]))).size == (768, 384)
    assert Image.open(io.BytesIO(fetch(link["url"]))).size == (2000, 1000)
    assert as_owner("get", f"/attachments/{text['id']}/link")["thumbnail_url"] is None
