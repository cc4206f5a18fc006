"""The admin's first page."""

from collections import Counter
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest
from django.template.response import TemplateResponse

from core.charts import bars
from core.text.jsontext import Json
from notifications.engine import overload, queue
from notifications.models import Priority, Send
from notifications.selectors import deliveries
from realtime.services import directory
from reports.models import ReportState
from reports.selectors import reports_for

_RECENT_SENDS = 8


class BelfryAdminSite(admin.AdminSite):
    site_header = site_title = "Belfry admin"
    index_title = "Dashboard"
    index_template = "admin/belfry/dashboard.html"

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        panels: Json = {"connections": _connections()}
        if request.user.has_perm("notifications.view_send"):
            panels |= {
                "backlog": _backlog(),
                "sends": Send.objects.select_related("content").order_by("-number")[:_RECENT_SENDS],
            }
        if request.user.has_perm("notifications.view_delivery"):
            panels["deliveries"] = _deliveries()
        if any(request.user.has_perm(f"reports.{verb}_report") for verb in ("view", "change")):
            panels["open_reports"] = reports_for(request.user.pk).filter(state=ReportState.OPEN).count()
        return super().index(request, {**panels, **(extra_context or {})})


def _connections() -> Json:
    overview = directory.overview()
    return overview | {"bars": bars(dict(sorted(overview["by_server"].items())))}


def _backlog() -> Json:
    counts = dict(queue.due().values_list("priority").annotate(Count("number")).order_by())
    return {
        "waiting": (waiting := sum(counts.values())),
        "oldest": round(overload.oldest_wait()),
        "level": overload.level(waiting).name.lower(),
        "bars": bars({priority.label: counts.get(priority, 0) for priority in Priority}),
    }


def _deliveries() -> Json:
    latest = deliveries().order_by("-id").values_list("channel", "outcome")  # type: ignore[misc]
    counts = Counter(latest[: settings.BELFRY_ADMIN_LIST_ROWS])
    labelled = {
        f"{channel.replace('_', '-')}: {outcome}": n for (channel, outcome), n in sorted(counts.items())
    }
    return {"total": counts.total(), "bars": bars(labelled)}
