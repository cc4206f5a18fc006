"""Finds the frequent calls in the URL table."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.urls import URLPattern, URLResolver, get_resolver

from accounts.api.base import Access, ApiView
from accounts.api.frequent import Frequent
from core.api import unread_input

_API = "/api/v1/"


class Route(NamedTuple):
    method: str
    pattern: str
    view_name: str
    allowed_methods: bytes
    access: Access
    takes: unread_input.Declared
    frequent: Frequent


class Routes:
    def __init__(self) -> None:
        self._fixed: dict[str, dict[str, Route]] = {}  # Other calls are here too, since they hide a pattern.
        self._patterns: defaultdict[str, list[tuple[Any, Route]]] = defaultdict(list)
        for entry in _api_entries(get_resolver(), "/"):
            routes = {route.method: route for route in _routes_of(entry)}
            if not entry.pattern.converters:
                self._fixed[str(entry.pattern)] = routes
                continue
            for method, route in routes.items():
                self._patterns[method].append((entry.pattern, route))

    def __iter__(self) -> Iterator[Route]:
        yield from (route for routes in self._fixed.values() for route in routes.values())
        yield from (route for patterns in self._patterns.values() for _, route in patterns)

    def find(self, method: str, path: str) -> tuple[Route, dict[str, Any]] | None:
        """Returns the route, and the values in the path."""
        if not path.startswith(_API) or "\x00" in path:
            return None
        path = path.removeprefix(_API)
        if (routes := self._fixed.get(path)) is not None:
            return (routes[method], {}) if method in routes else None
        for pattern, route in self._patterns.get(method, ()):
            if found := pattern.match(path):
                return route, found[2]
        return None


def _api_entries(resolver: URLResolver, prefix: str) -> Iterator[URLPattern]:
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from _api_entries(entry, f"{prefix}{entry.pattern}")
        elif prefix == _API:
            yield entry


def _routes_of(entry: URLPattern) -> Iterator[Route]:
    view: ApiView = entry.callback.view_class()  # type: ignore[attr-defined]
    view.setup(None)  # type: ignore[arg-type]
    for method in view.allowed_methods:
        handler = getattr(view, method.lower())
        if method != "HEAD" and hasattr(handler, "frequent"):
            takes = unread_input.declared_by(view, method)
            assert takes is not None
            yield Route(
                method=method,
                pattern=f"{_API}{entry.pattern}",
                view_name=entry.name or entry.lookup_str,
                allowed_methods=", ".join(view.allowed_methods).encode(),
                access=handler.access,
                takes=takes,
                frequent=handler.frequent,
            )
