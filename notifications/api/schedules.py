"""Sends that are made at local times, once or by a rule."""

from bisect import bisect
from itertools import accumulate

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.api.fields import List, Shape, Text
from notifications.api.serializers.fields import Described, Moment, serializer_for
from notifications.api.serializers.sends import DryRunSerializer
from notifications.api.submissions import check_scope
from notifications.models import Schedule
from notifications.schedules import definitions, selectors, services

_MAX_NAMED_IN_A_PAGE = 50_000  # A page of schedules ends early rather than list more recipients.

NewScheduleSerializer = serializer_for(
    definitions.SCHEDULE._replace(fields={**definitions.SCHEDULE.fields, "send": definitions.SEND})
)


class ScheduleSerializer(Shape):
    key = Text()
    send = Described({"type": "object", "additionalProperties": True})
    start = Text()
    timezone = Text()
    rule = Text(allow_null=True)
    next = List(
        child=Text(), help_text="The coming five local times. It is empty once the schedule has ended."
    )
    error = Text(allow_null=True, help_text="Why its latest send was refused.")
    created_at = Moment()
    dry_run = DryRunSerializer(required=False, help_text="If one was asked for: what its send would do.")


class SchedulesView(ApiView):
    @extend_schema(
        summary="List schedules",
        operation_id="schedules_list",
        parameters=[paging.PageQuery],
        responses=paging.page_of(ScheduleSerializer),
    )
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        query = paging.PageQuery.parse(request.query_params)

        def page(limit: int) -> tuple[list[Schedule], str | None]:
            return paging.page(Schedule.objects.all(), order=["key"], limit=limit, cursor=query.get("cursor"))

        found, cursor = page(query["limit"])
        fitting = max(1, bisect([*accumulate(schedule.size for schedule in found)], _MAX_NAMED_IN_A_PAGE))
        if fitting < len(found):
            found, cursor = page(fitting)
        return Response(
            {"results": selectors.describe_schedules(found), "next": paging.next_url(request, cursor)}
        )


class ScheduleView(ApiView):
    @extend_schema(summary="Read a schedule", responses=ScheduleSerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request, key: str) -> Response:
        return Response(selectors.describe_schedule(selectors.schedule_by_key(key)))

    @extend_schema(
        summary="Add or replace a schedule",
        request=NewScheduleSerializer,
        responses={200: ScheduleSerializer, 201: ScheduleSerializer},
    )
    @allow(key=Scope.NOTIFICATIONS)
    def put(self, request: Request, key: str) -> Response:
        check_scope(request.auth, [request.data.get("send")])
        if request.data.get("dry_run") is True:
            return Response(services.dry_run(key, request.data))
        schedule, is_new = services.define_schedule(key, request.data)
        return Response(selectors.describe_schedule(schedule), status=201 if is_new else 200)

    @extend_schema(summary="Delete a schedule", responses={204: None})
    @allow(key=Scope.NOTIFICATIONS)
    def delete(self, request: Request, key: str) -> Response:
        services.delete_schedule(key=key)
        return Response(status=204)
