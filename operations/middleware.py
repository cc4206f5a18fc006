import logging
import time
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django_prometheus.middleware import PrometheusAfterMiddleware

from core.http.middleware import Respond
from operations.logs import route_of

logger = logging.getLogger("belfry.requests")

_UNLOGGED = ("/readyz", "/metrics", "/static/")


def log_requests(respond: Respond) -> Respond:
    if not settings.BELFRY_LOG_REQUESTS or settings.BELFRY_LOG_FORMAT != "json":
        return respond

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = respond(request)
        if not request.path_info.startswith(_UNLOGGED):
            details = {
                "method": request.method,
                "route": route_of(request),
                "status": response.status_code,
                "duration_ms": round((time.perf_counter() - started) * 1000, 1),
                "address": request.META.get("REMOTE_ADDR", ""),
            }
            logger.info("%(method)s %(route)s %(status)d", details, extra=details)
        return response

    return middleware


class RequestMetrics(PrometheusAfterMiddleware):
    """django-prometheus labels its latencies with the method as sent, and a caller can make those up."""

    def label_metric(self, metric: Any, request: HttpRequest, response: Any = None, **labels: str) -> Any:
        if "method" in labels:
            labels["method"] = self._method(request)
        return super().label_metric(metric, request, response, **labels)
