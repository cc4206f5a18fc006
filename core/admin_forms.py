"""What the admin's forms share: they save only what was changed, and show a refusal at its field."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest

from core.errors import Problem


class _OnlyChanges(forms.ModelForm):
    """The page carries each value as it was when the page was opened, so `changed_data` is what its user did.

    Every other field is cleaned to its present value, whatever the page sends for it.
    """

    def full_clean(self) -> None:
        open_fields = {name: field for name, field in self.fields.items() if not field.disabled}
        untouched = [field for name, field in open_fields.items() if name not in self.changed_data]
        for field in untouched:
            field.disabled = True  # Django then takes the instance's value.
        try:
            super().full_clean()
        finally:
            for field in untouched:
                field.disabled = False

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        value = super().get_initial_for_field(field, field_name)
        return [] if value is None and isinstance(field, forms.MultipleChoiceField) else value


class OnlyChangesAdmin(admin.ModelAdmin):
    """A page that was opened long ago does not undo what has happened to its row since."""

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        base = super().get_form(request, obj, change=change, **kwargs)
        if obj is None:
            return base

        class Form(_OnlyChanges, base):  # type: ignore[misc, valid-type]
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **options)
                for field in self.fields.values():
                    field.show_hidden_initial = not field.disabled

        return Form


class RehearsedForm(forms.ModelForm):
    """A service stores it. The change is tried first, so that a refusal keeps the input on the page."""

    def store(self) -> object:
        raise NotImplementedError

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        try:
            with transaction.atomic():
                self.store()
                transaction.set_rollback(True)
        except Problem as problem:
            show_problem(self, problem)

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def show_problem(form: forms.BaseForm, problem: Problem, renamed: Mapping[str, str] | None = None) -> None:
    """Puts each of its messages at the field that it is about. `email.html` is the field `email_html`."""
    for path, messages in (problem.fields or {"": [problem.message]}).items():
        said, parts = " ".join(messages), path.split(".")
        for length in (2, 1):
            name = "_".join(parts[:length])
            if (name := (renamed or {}).get(name, name)) in form.fields:
                rest = ".".join(parts[length:])
                form.add_error(name, f"{rest}: {said}" if rest else said)
                break
        else:
            form.add_error(None, f"{path}: {said}" if path else said)
