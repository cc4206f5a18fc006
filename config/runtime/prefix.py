"""Serving under BELFRY_URL_PREFIX."""

from typing import Any

from django.conf import settings


def mounted(application: Any) -> Any:
    """Serves the application under the prefix.

    Paths without the prefix are served too, for probes and backends that do not pass the proxy.
    """
    prefix = settings.BELFRY_URL_PREFIX

    async def under_prefix(scope: Any, receive: Any, send: Any) -> None:
        if "path" in scope:
            path = scope["path"]
            within = path.removeprefix(prefix) if f"{path}/".startswith(f"{prefix}/") else path
            headers = [(name, _one_session(it) if name == b"cookie" else it) for name, it in scope["headers"]]
            scope = scope | {"root_path": prefix, "path": prefix + (within or "/"), "headers": headers}
        await application(scope, receive, send)

    return under_prefix


def _one_session(header: bytes) -> bytes:
    """Leaves one session cookie in the header.

    A login from before the prefix has a cookie for `/`, which goes on working until there is a newer one.

    Browsers send the cookie with the longer path first, but Django would believe the last.
    """
    cookies, start = header.split(b";"), f"{settings.SESSION_COOKIE_NAME}=".encode()
    older = [number for number, cookie in enumerate(cookies) if cookie.lstrip().startswith(start)][1:2]
    return b";".join(cookie for number, cookie in enumerate(cookies) if number not in older)
