"""Belfry's own paths, under BELFRY_URL_PREFIX."""

from django.conf import settings
from django.urls import get_script_prefix, reverse


def under_prefix(path: str) -> str:
    return settings.BELFRY_URL_PREFIX + path


def path_to(name: str, *arguments: object) -> str:
    """Works like `reverse`, also on a thread that serves no request, where Django knows no prefix."""
    return under_prefix("/" + reverse(name, args=arguments).removeprefix(get_script_prefix()))
