"""Forms that save only what their reader changed, so that a stale tab undoes nothing done elsewhere."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.utils.functional import cached_property

_SHOWN = "shown"


class ChangesForm(forms.Form):
    """This form knows which fields its user changed.

    Its hidden field brings back the values that the page showed.

    Django's `show_hidden_initial` would double the fields, and a large table of types has too many already.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields[_SHOWN] = forms.CharField(required=False, widget=forms.HiddenInput, initial=self._values)

    @cached_property
    def displayed(self) -> dict[str, str]:
        return dict(parse_qsl(self[_SHOWN].data or self._values(), keep_blank_values=True))

    @cached_property
    def changed_data(self) -> list[str]:
        shown = self.displayed
        return [name for name in self.fields if name in shown and self._differs(name, shown[name])]

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def _values(self) -> str:
        values = {name: self[name].initial for name in self.fields if name != _SHOWN}
        return urlencode({name: "" if value is None else value for name, value in values.items()})

    def _differs(self, name: str, shown: str) -> bool:
        field = self.fields[name]
        try:
            return field.has_changed(field.to_python(shown), self[name].data)
        except forms.ValidationError:
            return True
