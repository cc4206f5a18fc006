"""The address that a server listens on, which the settings cannot know."""

import os
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host

_ALL_INTERFACES = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def url_of(host: str, port: int) -> str:
    host = _ALL_INTERFACES.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def is_allowed(url: str) -> bool:
    return validate_host(split_domain_port(urlsplit(url).netloc)[0], settings.ALLOWED_HOSTS)


def use_for_links(url: str) -> None:
    """Uses this address in links, in place of the guess at port 8000.

    Only an embedded server writes the emails and pushes itself.
    """
    guessed = not os.environ.get("BELFRY_PUBLIC_URL", "").strip()
    if settings.BELFRY_EMBEDDED and guessed and settings.BELFRY_PUBLIC_URL.startswith("http://"):
        settings.BELFRY_PUBLIC_URL = url
