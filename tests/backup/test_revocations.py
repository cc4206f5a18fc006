"""A restore must not give back access that was taken away after the backup."""

import io
from contextlib import contextmanager
from datetime import timedelta

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from accounts.auth import keys, revocation
from accounts.models import ApiKey, EndedLogin, User
from accounts.services import upsert_user
from notifications.transports import devices
from notifications.transports.models import Device, Webhook
from notifications.transports.webhooks import services as webhooks
from operations.backup import revocations
from operations.doctor import storage
from operations.models import Revocation


@pytest.fixture
def record(settings, tmp_path, db):
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT / revocations.FOLDER


@pytest.fixture
def lost(record, django_capture_on_commit_callbacks):
    """What happens in this block reaches the files. Then the database goes back, and repeats it."""

    @contextmanager
    def block():
        with transaction.atomic():
            with django_capture_on_commit_callbacks(execute=True):
                yield
            transaction.set_rollback(True)
        assert [finding.fix for finding in storage.against_database()] == ["Run `belfry repeat_erasures`."]
        assert "Revocations repeated" in repeat()
        assert list(storage.against_database()) == []

    return block


def repeat(*arguments):
    call_command("repeat_erasures", *arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue()


def test_revoked_key_stays_revoked_and_a_narrowed_one_narrow(lost):
    revoked, narrowed, kept = (keys.create_key(name=name)[0] for name in ("revoked", "narrowed", "kept"))

    with lost():
        keys.revoke_key(key=revoked)
        narrowed.scopes = ["rooms"]
        keys.change_key(key=narrowed)

    assert dict(ApiKey.objects.filter(revoked_at=None).values_list("id", "scopes")) == {
        narrowed.id: ["rooms"],
        kept.id: None,
    }


def test_ended_logins_stay_ended(lost, owner, member):
    with lost():
        revocation.end_login(user_id=owner.id, login_id="phone")
        revocation.revoke_all(user_ids=[member.id])

    assert EndedLogin.objects.get().id == "phone"
    assert [User.objects.get(id=user.id).stamp == user.stamp for user in (owner, member)] == [True, False]


def test_devices_that_were_removed_or_logged_out_get_no_push_again(lost, owner):
    removed, _, _, kept = (
        Device.objects.create(user=owner, digest=login, login_id=login, stamp=owner.stamp)
        for login in ("stolen", "provider's session", "long ago", "kept")
    )

    with lost():
        devices.remove_device(user=owner, device_id=removed.id)
        devices.on_session_left(owner.id, "provider's session")
        EndedLogin.objects.create(id="long ago", expires_at=timezone.now())
        devices.forget_logged_out()

    assert list(Device.objects.all()) == [kept]


def test_deactivation_holds_unless_it_was_taken_back(lost, owner, member):
    with lost():
        for user, is_active in [(owner, False), (member, False), (owner, True)]:
            upsert_user(user_id=user.id, fields={"is_active": is_active})

    assert dict(User.objects.values_list("id", "is_active")) == {owner.id: True, member.id: False}


@pytest.mark.parametrize("way", ["service", "django"])
def test_replaced_password_and_lost_roles_do_not_return(lost, record, way):
    admin = User.objects.create_superuser("root", "leaked password", id="root-id")

    with lost():
        upsert_user(user_id=admin.id, fields={"is_staff": False, "is_superuser": False})
        if way == "service":
            upsert_user(user_id=admin.id, fields={"password": "a better one"})
        else:
            admin.set_password("a better one")
            admin.save(update_fields=["password"])

    admin.refresh_from_db()
    assert (admin.has_usable_password(), admin.is_staff, admin.is_superuser) == (False, False, False)
    assert not any(b"root" in file.read_bytes() for file in record.iterdir())


def test_deleted_webhook_stays_deleted_and_a_changed_one_is_disabled(lost):
    deleted, moved, rotated, kept = (Webhook.objects.create(url="https://example.com/old") for _ in range(4))

    with lost():
        webhooks.delete_webhook(webhook=deleted)
        webhooks.change_webhook(webhook=moved, fields={"url": "https://example.com/new"})
        webhooks.rotate_secret(webhook=rotated)
        webhooks.change_webhook(webhook=kept, fields={"description": "Billing"})

    assert dict(Webhook.objects.values_list("id", "enabled")) == {
        moved.id: False,
        rotated.id: False,
        kept.id: True,
    }


def test_what_missed_the_files_is_written_later_and_an_expired_login_leaves_them(record):
    revocation.end_login(user_id="nobody", login_id="phone")
    assert not record.exists()

    revocations.record_all()
    assert len(list(record.glob("*.json"))) == 1

    with time_machine.travel(timezone.now() + timedelta(days=400)):
        revocations.record_all()
    assert (list(record.glob("*.json")), Revocation.objects.count()) == ([], 0)


def test_damaged_entry_is_named(record):
    default_storage.save(name := f"revocations/{'a' * 32}.json", io.BytesIO(b'["key", ['))

    with pytest.raises(CommandError, match=f"{name} is damaged"):
        repeat()
