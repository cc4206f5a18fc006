import gzip
import io
import socket
import sys
from datetime import UTC, datetime

import orjson
import pytest
from botocore.config import Config
from django.core.files.storage import default_storage, storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from accounts.personal_data.privacy import erase_user
from config.env import BadSettingError
from core.ids import new_id
from notifications import services
from notifications.models import Notification
from operations.backup import folder
from operations.doctor import storage
from tests.harness import free_port
from tests.notifications.old_rows import store_old

pytestmark = pytest.mark.once


@pytest.fixture
def upload(owner, member, client_for):
    api = client_for(owner)
    chat = api.post("/api/v1/chats", {"members": [member.id]}).json()["id"]

    def post():
        file = SimpleUploadedFile("notes.html.gz", b"A note", "text/html")
        return api.post(f"/api/v1/chats/{chat}/attachments", {"file": file}, format="multipart")

    return post


@pytest.fixture
def old_notifications(owner, member):
    long_ago = datetime(2001, 2, 3, tzinfo=UTC)
    store_old(
        [
            services.Imported(
                id=new_id(), recipient=each.id, type="system", message="Hi", created_at=long_ago
            )
            for each in (owner, member)
        ]
    )


def retention():
    call_command("retention", stdout=io.StringIO())


def archived(bucket):
    [file] = [each for key, each in bucket.objects().items() if key.endswith(".jsonl.gz")]
    return sorted(
        orjson.loads(line)["recipient"] for line in gzip.decompress(file["Body"].read()).splitlines()
    )


def test_attachment_is_kept_in_the_bucket_until_it_is_removed(bucket, store_at, upload, owner, client_for):
    store_at(bucket.url)
    api, path = client_for(owner), f"/api/v1/attachments/{upload().json()['id']}"

    [(key, stored)] = bucket.objects().items()
    assert (key.startswith("belfry/chat/"), stored["ContentType"]) == (True, "application/octet-stream")
    download = api.get(path)
    assert (download["Content-Length"], download.getvalue()) == ("6", b"A note")

    assert (api.delete(path).status_code, bucket.objects()) == (204, {})


def test_rows_are_compared_with_the_bucket(bucket, store_at, upload):
    store_at(bucket.url)
    upload()
    assert list(storage.against_database()) == []

    store_at(bucket.url.replace("/belfry?", "/other?"))

    assert [finding.problem for finding in storage.against_database()] == [
        "Files missing from BELFRY_STORAGE_URL: 1 of 1."
    ]


def test_attachment_that_left_the_bucket_is_missing(bucket, store_at, upload, owner, client_for):
    store_at(bucket.url)
    path = f"/api/v1/attachments/{upload().json()['id']}"
    [key] = bucket.objects()
    default_storage.delete(key.removeprefix("belfry/"))

    assert client_for(owner).get(path).json()["error"]["code"] == "file_missing"


def test_archive_goes_to_the_bucket_and_follows_an_erasure(bucket, store_at, old_notifications, member):
    store_at(bucket.url)

    retention()

    assert (archived(bucket), Notification.objects.count()) == (["member", "owner"], 0)
    assert not any("ContentEncoding" in each for each in bucket.objects().values())
    erase_user(user=member)
    retention()
    assert archived(bucket) == ["owner"]


def test_archive_works_on_a_storage_that_decompresses(bucket, store_at, old_notifications, member, settings):
    store_at(bucket.url)
    options = {"gzip": True, "client_config": Config(request_checksum_calculation="when_required")}
    options |= settings.STORAGES["default"]["OPTIONS"]
    own = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"archive": own}

    retention()

    [key] = bucket.objects()
    assert storages["archive"].open(key.removeprefix("belfry/")).read(1) == b"{"
    assert (archived(bucket), Notification.objects.count()) == (["member", "owner"], 0)
    erase_user(user=member)
    retention()
    assert archived(bucket) == ["owner"]


def test_bucket_that_refuses_loses_nothing_and_doctor_says_why(bucket, store_at, upload, old_notifications):
    store_at(bucket.url)
    assert (list(storage.round_trip()), bucket.objects()) == ([], {})
    store_at(bucket.url.replace("AKID", "OTHER"))

    answer = upload()

    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "storage_unavailable")
    with pytest.raises(CommandError, match="could not be written"):
        retention()
    assert Notification.objects.count() == 2
    assert ["403" in each.problem for each in storage.round_trip()] == [True]


def test_silent_storage_times_out(store_at, upload, settings):
    settings.BELFRY_STORAGE_TIMEOUT = 0.1
    with socket.create_server(("127.0.0.1", port := free_port())):
        store_at(f"s3://key:secret@files?endpoint_url=http://127.0.0.1:{port}")

        assert upload().status_code == 503


def test_restored_or_moved_files_go_to_the_bucket(bucket, store_at, tmp_path):
    (tmp_path / "files/chat").mkdir(parents=True)
    (tmp_path / "files/chat/a").write_bytes(b"A note")
    store_at(bucket.url)

    for _ in range(2):
        folder.copy_files(tmp_path)

    assert {key: each["Body"].read() for key, each in bucket.objects().items()} == {
        "belfry/chat/a": b"A note"
    }
    assert list(folder.kept_files(tmp_path)) == [tmp_path / folder.SECRET]


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_it_may_name_a_folder(store_at, upload, tmp_path, scheme):
    store_at(f"{scheme}{tmp_path}")

    upload()

    assert [each.read_bytes() for each in tmp_path.glob("chat/*/*")] == [b"A note"]


@pytest.mark.parametrize(
    "url",
    [
        "gs://files",
        "relative/folder",
        "s3://",
        "s3://key@files",
        "s3://key:hidden/part@files",
        "s3://localhost:9000/files",
        "s3://key:hidden@files?endpoint=https://s3.example.com",
        "s3://files?endpoint_url=s3.example.com",
        "s3://files?addressing_style=any",
        "s3://files?region=",
        "file://host/files",
    ],
)
def test_bad_value_stops_the_start_and_shows_no_secret(store_at, url):
    with pytest.raises(BadSettingError, match="BELFRY_STORAGE_URL must be") as refusal:
        store_at(url)

    assert "hidden" not in str(refusal.value)


def test_missing_extra_is_named(store_at, monkeypatch):
    monkeypatch.setitem(sys.modules, "storages", None)

    with pytest.raises(BadSettingError, match=r"belfry-server\[s3\]"):
        store_at("s3://files")
