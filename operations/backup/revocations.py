"""A record of withdrawn access that outlives the database, so that a restore gives none of it back.

Each revocation is a row that commits with its change, and then a small file among the stored files. So a
file without a row tells of something that happened after the moment that the database has gone back to.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

import orjson
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage, default_storage
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.auth import keys
from accounts.auth.revocation import revoke_all
from accounts.hooks import Revoked
from accounts.models import ApiKey, EndedLogin, Scope, User
from accounts.personal_data.privacy import digest_of
from accounts.services import upsert_users
from core.db.batches import batched, one_by_one
from core.db.transactions import after_commit
from core.errors import Invalid
from core.text.jsontext import dumps
from notifications.transports.models import Device, Webhook
from notifications.transports.webhooks import services as webhooks
from operations.backup.folder import FILES, names_in
from operations.models import Revocation
from pusher_protocol.services import apps as pusher_apps

FOLDER = "revocations"
# An empty file there says which site keeps the record. No backup holds it, so that a backup's own copy of
# the record is never taken for the present one.
MARK = "site-"

_USER_FIELDS: dict[str, dict[str, Any]] = {
    Revoked.DEACTIVATED: {"is_active": False},
    Revoked.PASSWORD: {"password": None},
    Revoked.STAFF: {"is_staff": False},
    Revoked.SUPERUSER: {"is_superuser": False},
}
_OF_USERS = {Revoked.ALL_LOGINS, Revoked.REACTIVATED, *_USER_FIELDS}


def note(kind: Revoked, ids: Collection[str], detail: Any) -> None:
    if ids:
        subjects = sorted(map(digest_of, ids) if kind in _OF_USERS else ids)
        after_commit(_write, Revocation.objects.create(kind=kind, subjects=subjects, detail=detail))


def record_all() -> None:
    """Writes what a crash or an outage kept from the files, or what was kept in another place before."""
    for ended in one_by_one(Revocation.objects.filter(kind=Revoked.LOGIN)):
        if datetime.fromisoformat(ended.detail) < timezone.now():
            default_storage.delete(_name_of(ended.id))
            ended.delete()
    listed = set(_ids_in(default_storage))
    for revocation_id, is_written in one_by_one(Revocation.objects.values_list("id", "is_written")):
        if not (is_written and revocation_id in listed):
            default_storage.delete(_name_of(revocation_id))  # It may be half written.
            _write(Revocation.objects.get(id=revocation_id))
    mark(fingerprint(settings.SECRET_KEY))


def fingerprint(secret: str) -> str:
    """Names a site, in its backups and in its record."""
    return salted_hmac("operations.backup", "", secret=secret, algorithm="sha256").hexdigest()[:16]


def mark(site: str) -> None:
    if site not in sites_in(default_storage):
        default_storage.save(f"{FOLDER}/{MARK}{site}", ContentFile(b""))


def sites_in(storage: Storage) -> set[str]:
    """Returns the names of the sites that keep their record here.

    A site has had one name for each of its secret keys.
    """
    return {name.removeprefix(MARK) for name in names_in(storage, FOLDER) if name.startswith(MARK)}


def storage_in(place: Path) -> Storage:
    """Opens the stored files of a data folder, or of its `files` under any name."""
    return FileSystemStorage(place / FILES if (place / FILES).is_dir() else place)


def unknown_ids(storage: Storage) -> list[UUID]:
    unknown = set(_ids_in(storage))
    for ids in batched(list(unknown), 500):
        unknown -= set(Revocation.objects.filter(id__in=ids).values_list("id", flat=True))
    return list(unknown)


def missing(*storages: Storage) -> list[Revocation]:
    """Returns the revocations that the database does not know of, oldest first."""
    found = {
        revocation.id: revocation
        for storage in storages
        for revocation in _read(storage, unknown_ids(storage))
    }
    return sorted(found.values(), key=lambda revocation: revocation.created_at)


def repeat(revocations: list[Revocation]) -> None:
    """Repeats the revocations. It only ever takes access away, so it can be run again after a crash."""
    _repeat_for_users([revocation for revocation in revocations if revocation.kind in _OF_USERS])
    for revocation in revocations:
        if revocation.kind not in _OF_USERS:
            _repeat(revocation)
    Revocation.objects.bulk_create(revocations, batch_size=100, ignore_conflicts=True)
    record_all()


def _repeat(revocation: Revocation) -> None:
    ids = revocation.subjects
    match revocation.kind:
        case Revoked.KEY:
            for key in ApiKey.objects.filter(id__in=ids):
                keys.revoke_key(key=key)
        case Revoked.SCOPES:
            for key in ApiKey.objects.filter(id__in=ids):
                key.scopes = [
                    scope for scope in Scope.values if key.allows(scope) and scope in revocation.detail
                ]
                key.save(update_fields=["scopes"])
        case Revoked.LOGIN:
            ended = [EndedLogin(id=login_id, expires_at=revocation.detail) for login_id in ids]
            EndedLogin.objects.bulk_create(ended, ignore_conflicts=True)
        case Revoked.DEVICE:
            Device.objects.filter(id__in=ids).delete()
        case Revoked.PUSHER_APP:
            pusher_apps.revoke_again(ids, at=revocation.created_at, deleted=revocation.detail["deleted"])
        case Revoked.WEBHOOK:
            for webhook in Webhook.objects.filter(id__in=ids):
                webhooks.delete_webhook(webhook=webhook)
        case Revoked.WEBHOOK_SETTINGS:
            Webhook.objects.filter(id__in=ids).update(enabled=False, disabled_reason="")
        case _:
            raise Invalid("The record of revocations is from a newer Belfry. Upgrade, then try again.")


def _repeat_for_users(revocations: list[Revocation]) -> None:
    times: dict[str, dict[str, datetime]] = {}
    for revocation in revocations:
        for digest in revocation.subjects:
            of_user = times.setdefault(digest, {})
            if revocation.kind == Revoked.REACTIVATED:
                of_user.pop(Revoked.DEACTIVATED, None)
            else:
                of_user[revocation.kind] = revocation.created_at
    if not times:
        return
    for user_id, created_at in one_by_one(User.objects.values_list("id", "created_at")):
        # A user who was made after the revocation only has the same id.
        kinds = {kind for kind, time in times.get(digest_of(user_id), {}).items() if created_at <= time}
        if fields := {name: value for kind in kinds for name, value in _USER_FIELDS.get(kind, {}).items()}:
            upsert_users(users={user_id: fields})
        if Revoked.ALL_LOGINS in kinds:
            revoke_all(user_ids=[user_id])


def _name_of(revocation_id: UUID) -> str:
    return f"{FOLDER}/{revocation_id.hex}.json"


def _ids_in(storage: Storage) -> Iterator[UUID]:
    for name in names_in(storage, FOLDER):
        with suppress(ValueError):
            yield UUID(name.removesuffix(".json"))


def _read(storage: Storage, ids: Iterable[UUID]) -> Iterator[Revocation]:
    for revocation_id in ids:
        try:
            with storage.open(_name_of(revocation_id)) as file:
                kind, subjects, detail, created_at = orjson.loads(file.read())
            yield Revocation(
                id=revocation_id,
                kind=kind,
                subjects=subjects,
                detail=detail,
                created_at=datetime.fromisoformat(created_at),
            )
        except (ValueError, TypeError):
            raise Invalid(
                f"{_name_of(revocation_id)} is damaged. Remove it, and run `belfry repeat_erasures`."
            ) from None


def _write(revocation: Revocation) -> None:
    fields = [revocation.kind, revocation.subjects, revocation.detail, revocation.created_at.isoformat()]
    default_storage.save(_name_of(revocation.id), ContentFile(dumps(fields)))
    Revocation.objects.filter(id=revocation.id).update(is_written=True)
