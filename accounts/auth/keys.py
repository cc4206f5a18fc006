"""API keys. Only a digest is stored; a key is long and random, so a fast hash is enough."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from accounts import hooks
from accounts.auth.credentials import BadToken
from accounts.models import ApiKey, Scope
from core.db import sql
from core.db.transactions import atomic
from core.errors import Invalid

PREFIX = "bfy_"

_SHOWN_CHARACTERS = 12
_LAST_USED_PRECISION = timedelta(minutes=5)
_BY_DIGEST = "SELECT {{columns}} FROM accounts_apikey WHERE digest IN {digests} AND revoked_at IS NULL"


def create_key(*, name: str, scopes: Collection[str] | None = None) -> tuple[ApiKey, str]:
    """Returns the key's row and its secret, which cannot be read again. No scopes means all."""
    if not 0 < len(name.strip()) <= 100:
        raise Invalid.field("name", "Use 1 to 100 characters.")
    if unknown := sorted(set(scopes or ()) - set(Scope.values)):
        raise Invalid.field(
            "scopes", f"There is no scope {unknown[0]}. Choose from {', '.join(Scope.values)}."
        )
    secret = PREFIX + secrets.token_hex(24)
    key = ApiKey.objects.create(
        name=name.strip(),
        prefix=secret[:_SHOWN_CHARACTERS],
        digest=_digest(secret),
        scopes=None if scopes is None else sorted(set(scopes)),
    )
    return key, secret


@atomic
def change_key(*, key: ApiKey) -> None:
    """Saves its name and scopes, and not `revoked_at`, which may have just been set."""
    before = ApiKey.objects.get(id=key.id)
    key.save(update_fields=["name", "scopes"])
    if any(before.allows(scope) and not key.allows(scope) for scope in Scope.values):
        hooks.revoked(hooks.Revoked.SCOPES, [str(key.id)], key.scopes)


@atomic
def revoke_key(*, key: ApiKey) -> None:
    if ApiKey.objects.filter(id=key.id, revoked_at=None).update(revoked_at=timezone.now()):
        hooks.revoked(hooks.Revoked.KEY, [str(key.id)], None)


def authenticate_key(secret: str) -> ApiKey:
    if key := valid_among([secret]).get(secret):
        return key
    raise BadToken


def valid_among(given: Collection[str]) -> dict[str, ApiKey]:
    """Returns the keys by their secrets. It reads the database every time, so a revocation holds at once."""
    by_digest = {_digest(secret): secret for secret in given}
    source, digests = sql.column(by_digest)
    found, now = sql.instances(ApiKey, _BY_DIGEST.format(digests=source), [digests]), timezone.now()
    for key in found:
        if key.last_used_at is None or now - key.last_used_at > _LAST_USED_PRECISION:
            ApiKey.objects.filter(id=key.id).update(last_used_at=now)
    return {by_digest[key.digest]: key for key in found}


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
