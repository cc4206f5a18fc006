"""The admin's first page, and its menu."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import Count
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.text import capfirst

from core.charts import bars
from core.text.jsontext import Json
from notifications.engine import overload, queue
from notifications.models import Priority, Send
from notifications.selectors import deliveries
from operations.first_steps import first_steps
from operations.sections import INTERNALS, SECTIONS, Section, section_of
from realtime.services import directory
from reports.models import ReportState
from reports.selectors import reports_for

_RECENT_SENDS = 8


class BelfryAdminSite(admin.AdminSite):
    site_header = site_title = "Belfry admin"
    index_title = "Dashboard"
    index_template = "admin/belfry/dashboard.html"

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        panels: Json = {"connections": _connections(), "steps": first_steps(request)}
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

    def get_urls(self) -> list[Any]:
        return [
            path("section/<slug:slug>/", self.admin_view(self.section_view), name="section"),
            path("timeline/", self.admin_view(self.timeline_view), name="timeline"),
            *super().get_urls(),
        ]

    def timeline_view(self, request: HttpRequest) -> TemplateResponse:
        # That module imports admins, which need this site to exist.
        from operations.timeline.page import timeline_view  # noqa: PLC0415

        return timeline_view(request)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Lists the sections in place of the apps. The internals are one link, to a page of their own."""
        if app_label:
            return super().get_app_list(request, app_label)
        menu = []
        for section, models in self._arranged(request):
            url = reverse("admin:section", args=[section.slug])
            link = {
                "name": "All other tables",
                "object_name": section.slug,
                "admin_url": url,
                "view_only": True,
            }
            shown = [link] if section is INTERNALS else models
            menu.append({"name": section.name, "app_label": section.slug, "app_url": url, "models": shown})
        return menu

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        """Adds `place`, for the breadcrumbs of a model's pages."""
        context = super().each_context(request)
        view = request.resolver_match and request.resolver_match.func
        if model_admin := getattr(view, "model_admin", None):
            section, opts = section_of(model_admin.model), model_admin.opts
            listing = reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist")
            context["place"] = {
                "section": section,
                "name": section.names.get(opts.label) or capfirst(opts.verbose_name_plural),
                "url": listing if model_admin.has_view_or_change_permission(request) else "",
            }
        return context

    def section_view(self, request: HttpRequest, slug: str) -> TemplateResponse:
        for section, models in self._arranged(request):
            if section.slug == slug:
                context = {"title": section.name, "section": section, "models": models}
                return TemplateResponse(
                    request, "admin/belfry/section.html", self.each_context(request) | context
                )
        raise Http404

    def _arranged(self, request: HttpRequest) -> Iterator[tuple[Section, list[Json]]]:
        """Yields each section in which this user may open something, with Django's entries for its models."""
        allowed = {
            entry["model"]._meta.label: entry | {"app": app["name"]}
            for app in super().get_app_list(request)
            for entry in app["models"]
        }
        for section in SECTIONS[:-1]:
            if models := [
                entry | {"name": name or entry["name"], "app": ""}
                for label, name in section.names.items()
                if (entry := allowed.pop(label, None))
            ]:
                yield section, models
        if allowed:
            yield INTERNALS, list(allowed.values())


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
