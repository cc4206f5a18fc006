"""The URL table, with an example for each part of a path."""

import re
from typing import NamedTuple

from django.urls import URLResolver, get_resolver

from accounts.api.base import Access, ApiView

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")


class Route(NamedTuple):
    pattern: str
    view: object
    method: str = "GET"
    access: Access | None = None

    def __str__(self):
        return f"{self.method} /{self.pattern}"

    @property
    def parameters(self):
        return [converted or plain for converted, plain in _PARAMETER.findall(self.pattern)]

    def path(self, values):
        """A parameter without a value gets one that any converter takes, and that names nothing."""
        nothing = "00000000-0000-7000-8000-000000000000"
        filled = _PARAMETER.sub(lambda found: str(values.get(found[1] or found[2], nothing)), self.pattern)
        return "/" + filled.replace("^", "").rstrip("$")


def all_routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from all_routes(entry.url_patterns, f"{prefix}{entry.pattern}")
        else:
            yield Route(f"{prefix}{entry.pattern}", getattr(entry.callback, "view_class", entry.callback))


def is_api(route):
    return isinstance(route.view, type) and issubclass(route.view, ApiView)


def api_calls():
    """Each method that a view implements, whether or not it says who may call it."""
    return [
        route._replace(method=method, access=route.view().access_for(method))
        for route in filter(is_api, all_routes())
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if hasattr(route.view, method.lower())
    ]
