"""A restore must not bring back anyone who was erased after the backup."""

import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Erasure, User
from accounts.personal_data import privacy
from accounts.services import upsert_user
from operations.backup import erasures


@pytest.fixture
def record(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT / erasures.FOLDER


def repeat(*arguments):
    call_command("repeat_erasures", *arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue()


def erase_and_go_back(user):
    """To the database of before the erasure."""
    before = User.objects.get(id=user.id)
    privacy.erase_user(user=user)
    Erasure.objects.all().delete()
    upsert_user(user_id=before.id, fields={})
    User.objects.filter(id=before.id).update(created_at=before.created_at)


def test_record_holds_no_more_than_a_time_and_a_digest(record, member):
    digest = privacy.digest_of(member.id)
    privacy.erase_user(user=member)

    [file] = record.iterdir()
    assert (file.name[-65:], file.read_bytes()) == (f"-{digest}", b"")
    assert erasures.read() == {digest: Erasure.objects.get().requested_at}


def test_revived_user_is_listed_and_then_erased_once(record, owner, member):
    erase_and_go_back(member)

    assert repeat("--dry-run").splitlines() == ["member", "Erasures on record: 1. To erase again: 1."]
    assert repeat() == "Erasures on record: 1. Erased again: 1.\n"
    assert [each.id for each in User.objects.all()] == [owner.id]
    assert "again: 0" in repeat()


def test_new_user_with_an_erased_id_stays_and_imports_still_leave_the_id_out(record, member):
    privacy.erase_user(user=member)
    upsert_user(user_id="member", fields={})
    assert "again: 0" in repeat()
    Erasure.objects.all().delete()

    assert "again: 0" in repeat()

    assert User.objects.filter(id="member").exists()
    assert privacy.erased_among(["member"]) == {"member"}
    assert len(list(record.iterdir())) == 1


def test_second_erasure_of_an_id_is_repeated_although_the_first_is_known(record, member):
    erase_and_go_back(member)
    Erasure.objects.create(digest=privacy.digest_of("member"), requested_at=member.created_at - timedelta(1))

    assert "again: 1" in repeat()


@pytest.mark.parametrize("named", ["", "files", "files/erasures"])
def test_record_is_read_from_the_old_folder_and_kept_in_the_new(record, member, settings, tmp_path, named):
    erase_and_go_back(member)
    settings.MEDIA_ROOT = tmp_path / "new"
    assert "record: 0" in repeat()
    with pytest.raises(CommandError, match="no record of erasures in"):
        repeat("--from", tmp_path / "mistyped")

    assert "again: 1" in repeat("--from", tmp_path / named)

    assert list(erasures.read()) == [privacy.digest_of("member")]


def test_erasures_from_before_the_record_are_added_to_it(record, db):
    erasure = Erasure.objects.create(digest=privacy.digest_of("7"))
    erasures.record_all()
    erasures.record_all()

    assert erasures.read() == {erasure.digest: erasure.requested_at}
    assert len(list(record.iterdir())) == 1
