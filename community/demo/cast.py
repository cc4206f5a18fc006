"""The demo's people and its API key. Their secrets are generated, and kept in the data folder."""

import json
import secrets
import tempfile
import uuid
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from accounts.auth.keys import authenticate_key, create_key
from accounts.models import User
from accounts.services import upsert_user
from core.errors import Problem

NAMES = {
    "mira": "Mira Okafor",
    "tomas": "Tomás Lindgren",
    "yuki": "Yuki Brandt",
    "noor": "Noor Castellan",
    "felix": "Felix Amadi",
    "ines": "Inês Varga",
    "ravi": "Ravi Holloway",
    "demo-admin": "Demo Admin",
}
LOGINS = ("mira", "tomas", "demo-admin")

_NAMESPACE = uuid.UUID("6b0c7d0a-3f0e-4d55-8d1c-52f1b8a9e477")


class Login(NamedTuple):
    user: User
    password: str | None  # This is None once its owner has changed it, or the user is deactivated.


def secrets_file() -> Path:
    return settings.BELFRY_DATA_DIR / "demo.json"


def gather() -> tuple[dict[str, User], set[str]]:
    """Returns everyone by their short name, and the names of those who had to be made."""
    ids = {name: str(uuid.uuid5(_NAMESPACE, name)) for name in NAMES}
    existing = User.objects.in_bulk(ids.values())
    people = {name: existing.get(user_id) or _create(name, user_id) for name, user_id in ids.items()}
    return people, {name for name, user_id in ids.items() if user_id not in existing}


def credentials(people: dict[str, User]) -> tuple[list[Login], str]:
    """Returns the logins and the API key: the same as last time, wherever those still work."""
    saved = _load()
    logins = [_login(people[name], name, saved) for name in LOGINS]
    try:
        authenticate_key(saved.get("key", ""))
    except Problem:
        saved["key"] = create_key(name="demo")[1]
    _save(saved)
    return logins, saved["key"]


def _create(name: str, user_id: str) -> User:
    taken = User.objects.filter(username=name).exists()
    is_admin = name == "demo-admin"
    fields = {
        "username": f"{name}-{secrets.token_hex(2)}" if taken else name,
        "display_name": NAMES[name],
        "is_staff": is_admin,
        "is_superuser": is_admin,
    }
    return upsert_user(user_id=user_id, fields=fields)[0]


def _login(user: User, name: str, saved: dict[str, str]) -> Login:
    if name not in saved or not user.has_usable_password():
        saved[name] = "-".join(secrets.token_hex(2) for _ in range(4))
        user, _ = upsert_user(user_id=user.id, fields={"password": saved[name], "is_active": True})
        saved[f"{name} hash"] = user.password
    # Comparing hashes spares a start the second that checking passwords takes.
    works = user.password == saved.get(f"{name} hash") or user.check_password(saved[name])
    return Login(user, saved[name] if works and user.is_active else None)


def _load() -> dict[str, str]:
    try:
        return dict(json.loads(secrets_file().read_text()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _save(saved: dict[str, str]) -> None:
    """Saves the demo's secrets.

    A temporary file is readable by its owner alone, and renaming it never leaves half a file.
    """
    with tempfile.NamedTemporaryFile("w", dir=settings.BELFRY_DATA_DIR, delete=False) as draft:
        json.dump(saved, draft, indent=2)
    Path(draft.name).replace(secrets_file())
