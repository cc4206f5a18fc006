"""The base of every admin: lists that stay quick at millions of rows, and changes through services."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.contrib.admin.utils import get_fields_from_path
from django.contrib.auth import get_permission_codename, get_user_model
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, Value
from django.db.models.constants import LOOKUP_SEP
from django.db.models.functions import Upper
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from core import security_log
from core.admin_forms import OnlyChangesAdmin
from core.background import runner
from core.errors import Forbidden, Invalid, Problem
from core.models import BulkJob, Failure, IdempotencyRecord, PeriodicTask

PRIVATE_READ = "Read private content"

_MAX_TEXT_MATCHES = 1000
_MAX_SELECTED = 1000


class UnconfirmedError(Exception):
    def __init__(self, page: HttpResponse) -> None:
        self.page = page


class CappedPaginator(Paginator):
    """Stops counting at BELFRY_ADMIN_LIST_ROWS. Rows beyond are reached by a search or a filter."""

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[: settings.BELFRY_ADMIN_LIST_ROWS].count()

    @property
    def is_capped(self) -> bool:
        return self.count >= settings.BELFRY_ADMIN_LIST_ROWS


def users_named(term: str) -> QuerySet[Any]:
    """Finds users by id, username or email, each of which has an index."""
    users = get_user_model().objects.alias(folded=Upper("email"))
    return users.filter(Q(pk=term) | Q(username=term) | Q(folded=Upper(Value(term))))


class LargeTableAdmin(OnlyChangesAdmin):
    """This admin makes no full count, shows no dropdown of a whole table, and sorts only by an index.

    In `search_fields`, "=name" is an exact match on the whole table, so give it an index; a foreign key to a
    user also takes a username or an email. Failing that, other names match any part of the text, in the
    first BELFRY_ADMIN_SEARCH_ROWS rows. A Problem from a service is shown as a message. Actions are also
    buttons on a row's own page.
    """

    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by = []
    change_form_template = "admin/belfry/change_form.html"
    # A row's page shows what a user wrote in private, so opening it is logged. Keep that out of the list.
    private = False
    text_searched_in = Q()  # These are the rows whose text a search may match.

    def __init__(self, model: Any, admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        relations = [field.name for field in model._meta.fields if field.is_relation and field.concrete]
        self.raw_id_fields = [*self.raw_id_fields, *relations]  # type: ignore[misc]
        # Django would join every table that the model leads to.
        shown = [name for name in relations if name in self.list_display]
        self.list_select_related = self.list_select_related or shown  # type: ignore[misc]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.strip()
        if not term:
            return queryset, False
        found, is_found, in_text = Q(pk__in=[]), False, Q()
        for name in self.get_search_fields(request):
            if name.startswith("="):
                # No index serves an OR across a join, so the fields that match nothing are left out of it.
                if queryset.filter(exact := self._exactly(name[1:], term)).exists():
                    found, is_found = found | exact, True
            else:
                in_text |= Q(**{f"{name}__icontains": term})
        if in_text and not is_found:
            first = queryset.order_by(*self.get_ordering(request)).values("pk")
            matches = queryset.filter(
                in_text, self.text_searched_in, pk__in=first[: settings.BELFRY_ADMIN_SEARCH_ROWS]
            )
            found |= Q(pk__in=list(matches.values_list("pk", flat=True)[:_MAX_TEXT_MATCHES]))
        return queryset.filter(found), False

    def _exactly(self, name: str, term: str) -> Q:
        field: Any = get_fields_from_path(self.model, name)[-1]
        if get_user_model() in (field.related_model, field.model if field.primary_key else None):
            # The term itself is searched for too, since a delivery may name a user who never existed.
            return Q(**{f"{name}__in": [term, *users_named(term).values_list("pk", flat=True)[:100]]})
        field = field.target_field if field.is_relation else field
        with suppress(ValidationError):
            value = field.to_python(term)
            field.run_validators(value)
            return Q(**{name: value})
        return Q(pk__in=[])

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allows only the declared filters.

        Django takes any column as a filter: `?content__startswith=` would spell out a message unlogged.
        """
        offered = [
            list_filter[0] if isinstance(list_filter, tuple) else list_filter
            for list_filter in self.list_filter
        ]
        names = {getattr(choice, "parameter_name", choice) for choice in offered}
        return lookup.partition(LOOKUP_SEP)[0] in names and super().lookup_allowed(lookup, value, request)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Leaves out Django's bulk delete, which loads every related row and goes around the services."""
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def has_operate_permission(self, request: HttpRequest) -> bool:
        """Checks the model's change permission for `@admin.action(permissions=["operate"])`, even if the
        admin has no form.
        """
        codename = get_permission_codename("change", self.opts)
        return request.user.has_perm(f"{self.opts.app_label}.{codename}")

    def offers(self, action: str, row: Any) -> bool:
        """Says whether the row's page has a button for this action."""
        return True

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context["row_actions"] = [
            (name, label)
            for name, label in self.get_action_choices(request, default_choices=[])
            if context["original"] and self.offers(name, context["original"])
        ]
        if self.private and context["original"]:
            self.log_private_read(request, [context["original"]])
        return super().render_change_form(request, context, *args, **kwargs)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Treats the history as a private read, because its heading names the row, which for a post is its
        first words.
        """
        response = super().history_view(request, object_id, extra_context)
        if self.private and isinstance(response, TemplateResponse) and response.context_data:
            self.log_private_read(request, [response.context_data["object"]])
        return response

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _showing_problems(super().changelist_view, request, *args, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _showing_problems(super().changeform_view, request, *args, **kwargs)

    def protect_staff(self, request: HttpRequest, user_ids: Collection[str]) -> None:
        """Checks an action on what belongs to these users. Only a superuser may act against other staff."""
        others = get_user_model().objects.filter(pk__in=user_ids).exclude(pk=request.user.pk)
        if others.filter(Q(is_staff=True) | Q(is_superuser=True)).exists() and not request.user.is_superuser:
            raise Forbidden("Only a superuser may change staff.")

    def selected(self, queryset: QuerySet[Any]) -> list[Any]:
        """Returns the rows that an action is for. "Select all" can mean millions."""
        rows = list(queryset[: _MAX_SELECTED + 1])
        if len(rows) > _MAX_SELECTED:
            raise Invalid(f"Select at most {_MAX_SELECTED} rows at a time.")
        return rows

    def confirm(
        self, request: HttpRequest, rows: Sequence[Any], warning: str, *, note_length: int = 0
    ) -> None:
        """Returns once the admin has said yes. Until then it ends the action with a page that asks.

        With a `note_length`, the page also asks for a `note`.
        """
        if request.POST.get("confirmed"):
            return
        action = request.POST["action"]
        context = {
            **self.admin_site.each_context(request),
            "title": dict(self.get_action_choices(request))[action],
            "opts": self.opts,
            "action": action,
            "rows": rows,
            "warning": warning,
            "note_length": note_length,
        }
        raise UnconfirmedError(TemplateResponse(request, "admin/belfry/confirm.html", context))

    def report(self, request: HttpRequest, rows: Sequence[Any], done: str) -> None:
        """Puts what an action did into each row's history, and tells the admin."""
        LogEntry.objects.bulk_create(_entry(request, row, done) for row in rows)
        noun = self.opts.verbose_name if len(rows) == 1 else self.opts.verbose_name_plural
        self.message_user(request, f"{done}: {len(rows)} {noun}.")

    def log_private_read(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        """Records in the admin's log and the security log that staff saw what a user wrote in private."""
        if not rows:
            return
        entries = [_entry(request, row, PRIVATE_READ) for row in rows]
        LogEntry.objects.bulk_create(entries)
        security_log.logger.warning(
            "Staff read private content: staff=%r model=%s ids=%r",
            request.user.pk,
            rows[0]._meta.label,
            [entry.object_id for entry in entries],
        )


class ReadOnlyAdmin(LargeTableAdmin):
    """This admin is for rows that only services may write. Give it actions that call them."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _entry(request: HttpRequest, row: Any, what: str) -> LogEntry:
    """Names the row by its id, since its own words would outlast its removal and its author's erasure."""
    return LogEntry(
        user_id=str(request.user.pk),
        content_type=get_content_type_for_model(row),
        object_id=str(row.pk),
        object_repr=f"{row._meta.verbose_name} {row.pk}"[:200],
        action_flag=CHANGE,
        change_message=what,
    )


def _showing_problems(
    view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
) -> HttpResponse:
    try:
        return view(request, *args, **kwargs)
    except UnconfirmedError as question:
        return question.page
    except Problem as problem:
        if request.method != "POST":
            raise
        messages.error(request, problem.message)
        return HttpResponseRedirect(request.get_full_path())


@admin.register(Failure)
class FailureAdmin(ReadOnlyAdmin):
    list_display = ["id", "kind", "key", "state", "error", "attempts", "created_at", "retry_at"]
    list_filter = ["kind"]
    search_fields = ["key", "error"]
    actions = ["replay"]

    def state(self, failure: Failure) -> str:
        return "will be retried" if failure.retry_at else "failed"

    @admin.action(description="Replay", permissions=["operate"])
    def replay(self, request: HttpRequest, queryset: QuerySet[Failure]) -> None:
        failures = self.selected(queryset)
        runner.replay(queryset)
        self.report(request, failures, "Replayed")


@admin.register(BulkJob)
class BulkJobAdmin(ReadOnlyAdmin):
    list_display = ["id", "kind", "subject", "created_at", "due_at"]
    search_fields = ["=subject"]


@admin.register(PeriodicTask)
class PeriodicTaskAdmin(ReadOnlyAdmin):
    list_display = ["name", "due_at", "finished_at", "error"]
    search_fields = ["name"]
    ordering = ["name"]


@admin.register(IdempotencyRecord)
class IdempotencyRecordAdmin(ReadOnlyAdmin):
    list_display = ["digest", "caller", "status", "created_at"]
    exclude = ["answer"]  # It may hold a private message.
    search_fields = ["=digest", "caller"]
    ordering = ["-created_at"]
