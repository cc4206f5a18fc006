"""Attachments and archives."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django.conf import global_settings

from config.env import BadSettingError, Reader
from config.settings.base import BELFRY_DATA_DIR, BELFRY_DATA_DIR_IS_RELATIVE, BELFRY_EMBEDDED

env = Reader(__name__)

_S3_OPTIONS = {
    "endpoint_url": "endpoint_url",
    "region": "region_name",
    "addressing_style": "addressing_style",
}


def _place(raw: str) -> Path | dict[str, Any]:
    """Returns a folder, or django-storages' options for a bucket."""
    if "://" not in raw:
        if not Path(raw).expanduser().is_absolute():
            raise ValueError(raw)
        return Path(raw).expanduser().resolve()
    url = urlsplit(raw)
    if url.scheme == "file" and url.path and not (url.netloc or url.query or url.fragment):
        return Path(unquote(url.path)).resolve()
    given = dict(parse_qsl(url.query, keep_blank_values=True))
    if (
        url.scheme != "s3"
        or not url.hostname
        or url.port
        or url.fragment
        or given.keys() - _S3_OPTIONS.keys()
    ):
        raise ValueError(raw)
    if bool(url.username) != bool(url.password) or not all(given.values()):
        raise ValueError(raw)
    endpoint = urlsplit(given.get("endpoint_url", "https://default"))
    if endpoint.scheme not in {"http", "https"} or not endpoint.hostname or endpoint.port == 0:
        raise ValueError(raw)
    if given.get("addressing_style") not in {None, "path", "virtual"}:
        raise ValueError(raw)
    options = {_S3_OPTIONS[name]: value for name, value in given.items()}
    if url.username and url.password:
        # The environment's session token would belong to other keys.
        login = {"access_key": unquote(url.username), "secret_key": unquote(url.password)}
        options |= {**login, "security_token": ""}
    return {"bucket_name": url.hostname, "location": unquote(url.path).strip("/"), **options}


_storage = env.parsed(
    "BELFRY_STORAGE_URL",
    None,
    "Where attachments and archives are kept: a folder, or `s3://bucket/prefix` with the extra `s3`. "
    "Unset: `files` in the data folder.",
    _place,
    "a folder's absolute path, or like "
    "s3://key:secret@bucket/prefix?region=eu-west-1&endpoint_url=https://s3.example.com, "
    "where all but the bucket may be left out, and a / in the secret is written %2F",
)
BELFRY_STORAGE_TIMEOUT = env.seconds(
    "BELFRY_STORAGE_TIMEOUT", 10, "How long S3 may take to connect, and to answer. A call is tried twice."
)
# Embedded, the files lie beside the database, so no working folder can part them from their rows.
if _storage is None and BELFRY_DATA_DIR_IS_RELATIVE and not BELFRY_EMBEDDED:
    raise BadSettingError(
        "BELFRY_DATA_DIR",
        "must be an absolute path in production, unless BELFRY_STORAGE_URL is set. Otherwise each working "
        "folder would get files of its own. If Belfry has run before, name the folder that has its files: "
        f"from this working folder, that was {BELFRY_DATA_DIR}.",
    )
BELFRY_FILES_ELSEWHERE = _storage not in (None, BELFRY_DATA_DIR / "files")

MEDIA_ROOT = _storage if isinstance(_storage, Path) else BELFRY_DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES: dict[str, Any] = {
    **global_settings.STORAGES,
    "default": {"BACKEND": "core.backends.disk.DiskStorage"},
}
if isinstance(_storage, dict):
    if not (find_spec("storages") and find_spec("boto3")):
        raise BadSettingError(
            "BELFRY_STORAGE_URL", "needs django-storages. Install it with: pip install 'belfry-server[s3]'"
        )
    STORAGES["default"] = {"BACKEND": "core.backends.s3.S3Storage", "OPTIONS": _storage}
