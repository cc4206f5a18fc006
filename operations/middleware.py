import functools
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django_prometheus.middleware import Metrics, PrometheusAfterMiddleware
from prometheus_client import Counter, Histogram

from core.http.middleware import Respond
from core.text.jsontext import Json
from operations.logs import LINES, route_of

logger = logging.getLogger("belfry.requests")

_UNLOGGED = ("/readyz", "/metrics", "/static/")
_LINE = "%(method)s %(route)s %(status)d"

_frequent_calls = Counter("belfry_frequent_calls", "Calls that were answered from a batch")


class Answered(NamedTuple):
    method: str
    route: str
    view: str
    scheme: str
    status: int
    address: str
    request_id: str
    request_bytes: int
    response_bytes: int
    seconds: float


def log_requests(respond: Respond) -> Respond:
    if not _logs_requests():
        return respond

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = respond(request)
        if not request.path_info.startswith(_UNLOGGED):
            seconds, address = time.perf_counter() - started, request.META.get("REMOTE_ADDR", "")
            details = _details(
                request.method or "", route_of(request), response.status_code, seconds, address
            )
            logger.info(_LINE, details, extra=details)
        return response

    return middleware


def record(calls: Sequence[Answered]) -> None:
    """Does the work of both middlewares for calls that have passed neither."""
    _frequent_calls.inc(len(calls))
    _count(calls)
    if _logs_requests():
        lines = []
        for call in calls:
            details = _details(call.method, call.route, call.status, call.seconds, call.address)
            details["message"], details["request_id"] = _LINE % details, call.request_id
            lines.append(details)
        logger.info("%d calls were answered.", len(calls), extra={LINES: lines})


def _logs_requests() -> bool:
    return settings.BELFRY_LOG_REQUESTS and settings.BELFRY_LOG_FORMAT == "json"


def _details(method: str, route: str, status: int, seconds: float, address: str) -> Json:
    return {
        "method": method,
        "route": route,
        "status": status,
        "duration_ms": round(seconds * 1000, 1),
        "address": address,
    }


def _count(calls: Sequence[Answered]) -> None:
    metrics = Metrics.get_instance()
    alike = defaultdict(list)
    for call in calls:
        alike[call.view, call.method, call.scheme, call.status].append(call)
    for labels, group in alike.items():
        counters, latency = _series(*labels)
        for counter in counters:
            counter.inc(len(group))
        for call in group:
            latency.observe(call.seconds)
            metrics.requests_body_bytes.observe(call.request_bytes)
            metrics.responses_body_bytes.observe(call.response_bytes)


@functools.cache
def _series(view: str, method: str, transport: str, status: int) -> tuple[list[Counter], Histogram]:
    metrics = Metrics.get_instance()
    counters = [
        metrics.requests_by_method.labels(method=method),
        metrics.requests_by_transport.labels(transport=transport),
        metrics.requests_by_view_transport_method.labels(view=view, transport=transport, method=method),
        metrics.responses_by_status.labels(status=status),
        metrics.responses_by_status_view_method.labels(status=status, view=view, method=method),
        metrics.responses_by_charset.labels(charset=settings.DEFAULT_CHARSET),
    ]
    if status < 400:  # The library counts each Response of DRF's as a template without a name.
        counters.append(metrics.responses_by_templatename.labels(templatename="None"))
    return counters, metrics.requests_latency_by_view_method.labels(view=view, method=method)


class RequestMetrics(PrometheusAfterMiddleware):
    """django-prometheus labels its latencies with the method as sent, and a caller can make those up."""

    def label_metric(self, metric: Any, request: HttpRequest, response: Any = None, **labels: str) -> Any:
        if "method" in labels:
            labels["method"] = self._method(request)
        return super().label_metric(metric, request, response, **labels)
