"""Reads the users.json of a Slack export, which has the same form as the answer to its users.list call."""

from core.text.jsontext import Json

_OWN_KEYS = {"team_id", "real_name", "tz"}
_READ = {"name", "real_name", "tz", "profile", "deleted"}


def as_user(row: Json) -> Json:
    """Renames Slack's fields to ours. Any other row stays as it is, since its `name` may be no username."""
    profile = row["profile"] if isinstance(row.get("profile"), dict) else {}
    if _OWN_KEYS.isdisjoint([*row, *profile]):
        return row
    ours = {
        "username": row.get("name"),
        "display_name": row.get("real_name") or profile.get("real_name") or profile.get("display_name"),
        "email": profile.get("email"),
        "timezone": row.get("tz"),
        "is_active": False if row.get("deleted") is True else None,
    }
    rest = {key: value for key, value in row.items() if key not in _READ}
    return {name: value for name, value in ours.items() if value is not None} | rest
