from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.personal_data.privacy import erase_user
from chat.services import retention

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)

# Closing a download ends its request, which gives up the connection and any transaction on it.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.glob("chat/*/*") if path.is_file()]


def upload(caller, chat, name="bell.png", content=PNG, **options):
    body = {"file": SimpleUploadedFile(name, content, "image/png")}
    return caller("post", f"/chats/{chat['id']}/attachments", body, format="multipart", **options)


def test_file_is_served_to_members_once_it_is_sent(group, as_owner, as_member, as_outsider):
    file = upload(as_owner, group)
    as_member("get", file["url"], status=404)
    message = as_owner.say(group, "", attachments=[file["id"]])

    response = as_member.client.get(file["url"])
    assert (response.getvalue(), response["Content-Type"]) == (PNG, "image/png")
    assert as_member.history(group)[0]["attachments"] == message["attachments"] == [file]
    as_outsider("get", file["url"], status=404)
    as_member("post", f"/chats/{group['id']}/leave")
    as_member("get", file["url"], status=404)


@pytest.mark.parametrize("name", ["page.html", "drawing.svg", "fake.png", 'a"b\u202egnp.exe'])
def test_active_content_is_only_a_download(group, as_owner, name, stored):
    file = upload(as_owner, group, name, b"<svg><script>alert(1)</script></svg>")
    response = as_owner.client.get(file["url"])
    response.close()

    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response["Content-Security-Policy"]
    assert "\u202e" not in file["name"]
    assert [path.suffix for path in stored()] == [""]


def test_file_is_sent_once_by_its_uploader_in_its_chat(group, direct, as_owner, as_member):
    body = {"attachments": [upload(as_owner, group)["id"]]}
    assert as_member.refusal("post", f"/chats/{group['id']}/messages", body) == (400, "invalid")
    assert as_owner.refusal("post", f"/chats/{direct['id']}/messages", body) == (400, "invalid")
    message = as_owner.say(group, **body)
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", body) == (400, "invalid")
    assert as_owner.history(group) == [message]


def test_files_are_limited(group, as_owner, settings, stored):
    settings.BELFRY_MAX_UPLOAD_BYTES = len(PNG)
    settings.BELFRY_CHAT_MAX_UNSENT_FILES, settings.BELFRY_CHAT_MAX_ATTACHMENTS = 2, 1
    upload(as_owner, group, content=PNG + b"!", status=413)
    upload(as_owner, group, content=b"", status=400)
    ids = [upload(as_owner, group)["id"] for _ in range(2)]
    upload(as_owner, group, status=409)
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", {"attachments": ids}) == (
        400,
        "invalid",
    )

    as_owner("delete", f"/attachments/{ids[0]}")
    assert len(stored()) == 1
    settings.BELFRY_CHAT_MAX_ATTACHMENTS = 0
    upload(as_owner, group, status=403)


def test_upload_can_be_retried_with_a_key(group, as_owner, stored):
    first, again = (upload(as_owner, group, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert first == again
    assert [path.read_bytes() for path in stored()] == [PNG]


def test_unsent_deleted_and_erased_files_leave_the_storage(group, owner, as_owner, stored):
    _, deleted, kept = (upload(as_owner, group) for _ in range(3))
    as_owner.say(group, attachments=[kept["id"]])
    marker = as_owner("delete", f"/messages/{as_owner.say(group, attachments=[deleted['id']])['id']}")
    assert marker["attachments"] == []
    as_owner("get", deleted["url"], status=404)

    for days, left in [(0, 3), (1, 2), (90, 1)]:
        with time_machine.travel(datetime.now(UTC) + timedelta(days=days)):
            retention.purge()
        assert len(stored()) == left
    erase_user(user=owner)
    assert stored() == []


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("نامه\u200cها.txt", None),  # noqa: RUF001
        ("ශ්\u200dරී അവന്\u200d.txt", None),
        ("👩\u200d🔬 資料\u3000R&copy.txt", None),
        ("photo\u202egnp\u2066\u200f.exe", "photognp.exe"),
        ("run.e\u200dx\u200be\u2028", "run.exe"),
    ],
)
def test_a_name_keeps_its_joiners_and_loses_direction_marks(group, as_owner, client, owner, name, kept):
    client.force_login(owner)
    client.post(f"/chat/{group['id']}/send/", {"files": SimpleUploadedFile(name, PNG)})

    assert upload(as_owner, group, name)["name"] == (kept or name)
    assert as_owner.history(group)[0]["attachments"][0]["name"] == (kept or name)
