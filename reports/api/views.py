from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api.paging import next_url, page, page_of
from reports import selectors, services
from reports.api import serializers


class ReportsView(ApiView):
    @extend_schema(
        summary="List reports, newest first",
        operation_id="reports_list",
        parameters=[serializers.ReportsQuery],
        responses=page_of(serializers.ReportSerializer),
    )
    @allow(key=Scope.REPORTS)
    def get(self, request: Request) -> Response:
        query = serializers.ReportsQuery.parse(request.query_params)
        rows = selectors.in_full()
        if "state" in query:
            rows = rows.filter(state=query["state"])
        found, cursor = page(rows, order=["-id"], limit=query["limit"], cursor=query.get("cursor"))
        self.note_read(*found)
        return Response(
            {"results": [*map(selectors.describe_report, found)], "next": next_url(request, cursor)}
        )

    @extend_schema(
        summary="Report a message, a person or anything else",
        request=serializers.NewReportSerializer,
        responses={201: serializers.ReportIdSerializer},
    )
    @allow(users=True)
    def post(self, request: Request) -> Response:
        report = services.create_report(
            reporter=self.user, **serializers.NewReportSerializer.parse(request.data)
        )
        return Response({"id": report.id}, status=201)


class ReportView(ApiView):
    @extend_schema(summary="Read a report", responses=serializers.ReportSerializer)
    @allow(key=Scope.REPORTS)
    def get(self, request: Request, report_id: str) -> Response:
        self.note_read(report := selectors.report_by_id(report_id))
        return Response(selectors.describe_report(report))


class ResolveView(ApiView):
    @extend_schema(
        summary="Dismiss a report, remove what it is about, or suspend the author",
        request=serializers.ResolutionSerializer,
        responses=serializers.ReportSerializer,
    )
    @allow(key=Scope.REPORTS, idempotent=False)  # A repeat is harmless, and the answer holds private text.
    def post(self, request: Request, report_id: str) -> Response:
        report = selectors.report_by_id(report_id)
        resolved = services.resolve_report(
            report=report, **serializers.ResolutionSerializer.parse(request.data)
        )
        self.note_read(resolved)
        return Response(selectors.describe_report(resolved))


class ReportedFileView(ApiView):
    @extend_schema(summary="Download a file as it was when it was reported", responses={(200, "*/*"): bytes})
    @allow(key=Scope.REPORTS)
    def get(self, request: Request, report_id: str, file_id: str) -> FileResponse:
        self.note_read(report := selectors.report_by_id(report_id))
        return selectors.download(report.files.all(), file_id)
