"""Reads the users that Auth0, Clerk, Cognito, Entra ID, Firebase, Keycloak, Okta and Supabase export."""

import re
from typing import Any

from django.utils import timezone
from django.utils.dateparse import parse_datetime

from core.text.jsontext import Json
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Record, quoted
from operations.imports.importers import slack

ID_ALIASES = dict.fromkeys(["local_id", "object_id", "sub"], "id")

# Each of our fields is taken from the first of these that has a value.
_SOURCES = {
    "display_name": ("full_name", "name"),
    "email": ("primary_email_address", "primary_email", "mail"),
    "phone": ("primary_phone_number", "phone_number", "mobile_phone", "mobile"),
    "avatar_url": ("picture", "photo_url", "image_url"),
    "timezone": ("zoneinfo",),
    "locale": ("preferred_language",),
}
_GIVEN_NAMES, _FAMILY_NAMES = ("first_name", "given_name"), ("last_name", "family_name", "surname")
_OFF_IF_TRUE, _OFF_IF_FALSE = ("blocked", "banned", "disabled", "suspended"), ("enabled", "account_enabled")
_OFF_STATUSES = {"suspended", "deprovisioned", "deactivated", "disabled"}
_METADATA = ("raw_user_meta_data", "user_metadata")
FIELDS = (
    *(name for names in _SOURCES.values() for name in names),
    *(*_GIVEN_NAMES, *_FAMILY_NAMES, *_OFF_IF_TRUE, *_OFF_IF_FALSE, *_METADATA),
    *("status", "banned_until", "deleted_at"),
)

# A provider fills in these as the name of someone who gave none. Other users must not see them.
_CONTACT = re.compile(r"\S+@\S+|\+\d[\d ()-]+")


def flattened(row: Json) -> Json:
    """Lifts the fields that a provider's JSON keeps in lists and inner objects."""
    if "realm" in row and "clients" in row:  # Keycloak's file for a whole realm has an id, but is no user.
        return {}
    if isinstance(row.get("Attributes"), list):  # Cognito
        found = {str(pair.get("Name")): pair.get("Value") for pair in _objects(row["Attributes"])}
        username = row.get("Username")
        is_chosen = username != found.get("sub") and not _CONTACT.fullmatch(str(username))
        return found | {"username": username if is_chosen else None, "enabled": row.get("Enabled")}
    if isinstance(row.get("profile"), dict) and "login" in row["profile"]:  # Okta
        return dict(row["profile"]) | {"id": row.get("id"), "status": row.get("status")}
    if "primary_email_address_id" in row:  # Clerk
        return row | {
            "primary_email_address": _primary(row, "email_address", "email_addresses"),
            "primary_phone_number": _primary(row, "phone_number", "phone_numbers"),
        }
    if "createdTimestamp" in row and _CONTACT.fullmatch(str(row.get("username"))):  # Keycloak
        return row | {"username": None}
    return slack.as_user(row)


def unguarded(record: Record) -> Json:
    """Returns the values without the apostrophe that Auth0's CSV puts before each text, the id included."""
    user_id = record.values["id"]
    if isinstance(record.raw, list) and user_id.startswith("'") and user_id in map(str.strip, record.raw):
        return {name: cell.removeprefix("'") for name, cell in record.values.items() if cell != "'"}
    return record.values


def profile_in(row: Json) -> dict[str, str]:
    """Returns the text for each of our fields that the row has under a provider's name."""
    metadata = _metadata(row)
    known = metadata | {"picture": metadata.get("avatar_url")} | row
    found = {field: _first(known, names) for field, names in _SOURCES.items()}
    if not found["display_name"] or _CONTACT.fullmatch(found["display_name"]):
        found["display_name"] = f"{_first(known, _GIVEN_NAMES)} {_first(known, _FAMILY_NAMES)}".strip()
    found["phone"] = re.sub(r"[' ().-]", "", found["phone"])
    return {field: text for field, text in found.items() if text}


def with_whole_phone(row: Json) -> Json:
    """Adds the plus that Supabase leaves out."""
    if str(row.get("phone")).isdigit() and not row.keys().isdisjoint(_METADATA):
        return row | {"phone": f"+{row['phone']}"}
    return row


def is_disabled(row: Json) -> bool:
    return (
        any(values.flag(row, name) for name in _OFF_IF_TRUE)
        or any(values.flag(row, name) is False for name in _OFF_IF_FALSE)
        or _first(row, ("status",)).lower() in _OFF_STATUSES
        or _first(row, ("deleted_at",)).lower() not in {"", "null"}
        or _is_banned(_first(row, ("banned_until",)))
    )


def _is_banned(until: str) -> bool:
    if until.lower() in {"", "null"}:
        return False
    try:
        moment = parse_datetime(until)
    except ValueError:
        moment = None
    if moment is None or timezone.is_naive(moment):
        raise BadRow(f"banned_until: {quoted(until)} is not an ISO 8601 time with an offset.")
    return moment > timezone.now()


def _metadata(row: Json) -> Json:
    """Returns what users say of themselves. It may hold anything, so what cannot be read is passed over."""
    try:
        return next(filter(None, (values.json_object(row, name) for name in _METADATA)), {})
    except BadRow:
        return {}


def _first(row: Json, names: tuple[str, ...]) -> str:
    return next(
        (text for name in names if isinstance(row.get(name), str) and (text := row[name].strip())), ""
    )


def _objects(items: Any) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _primary(row: Json, name: str, listed_in: str) -> Any:
    wanted = row.get(f"primary_{name}_id")
    return next((item.get(name) for item in _objects(row.get(listed_in)) if item.get("id") == wanted), None)
