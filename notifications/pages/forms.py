"""Each form's `cleaned_data` is a change for `update_preferences`, and its `initial` is their description."""

from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from django.http import QueryDict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from core.jsontext import Json
from notifications import catalog, channels
from notifications.models import Channel, EmailFrequency

_MUTED = "muted"


def _switch(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _clock(label: Any, *, required: bool) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, required=required, widget=widget, input_formats=["%H:%M"])


class NotificationsForm(forms.Form):
    in_app_enabled = _switch(_("Show notifications in the app"), _("Off: only push and email reach you."))
    sound = _switch(_("Play a sound when one arrives"))
    email_frequency = forms.ChoiceField(label=_("Send email"), choices=EmailFrequency.choices)
    digest_time = _clock(_("Time of digests"), required=True)
    digest_weekday = forms.TypedChoiceField(label=_("Day of weekly digests"), choices=WEEKDAYS, coerce=int)

    def __init__(self, data: QueryDict | None, *, initial: Json) -> None:
        super().__init__(data, initial=initial)
        self._types = catalog.all_types()
        offered = {name for kind in self._types.values() for name in kind.offered}
        self.columns = {name: label for name, label in channels.choices() if name in offered} | {
            _MUTED: _("Muted")
        }
        # A type that was added after the page was shown has no ticks, and must not be taken for unticked.
        self._shown = [key for key in self._types if data is not None and key in data.getlist("types")]
        for key, kind in self._types.items():
            cells = {**initial["channels"][key], _MUTED: key in initial["muted_types"]}
            for column, is_on in cells.items():
                widget = forms.CheckboxInput({"aria-label": f"{kind.label}: {self.columns[column]}"})
                field = forms.BooleanField(required=False, initial=is_on, widget=widget)
                # Messages are shown in their chat, and never in the inbox, so there is nothing to choose.
                field.disabled = (key, column) == (catalog.MESSAGE, Channel.IN_APP)
                self.fields[f"{column}:{key}"] = field

    def rows(self) -> list[tuple[catalog.Type, list[BoundField | str]]]:
        """A cell is empty where the type does not have the channel."""
        cells = {field.name: field for field in self}
        return [
            (kind, [cells.get(f"{column}:{key}", "") for column in self.columns])
            for key, kind in self._types.items()
        ]

    def clean(self) -> Json:
        """Only cells that changed are stored, so the others go on following their type's default."""
        given, before = self.cleaned_data, self.initial["channels"]
        muted = [key for key in self.initial["muted_types"] if key not in self._shown]
        return {name: given[name] for name in self.base_fields if name in given} | {
            "muted_types": muted + [key for key in self._shown if given[f"{_MUTED}:{key}"]],
            "channels": {
                key: {each: not on for each, on in before[key].items() if given[f"{each}:{key}"] != on}
                for key in self._shown
            },
        }


class QuietHoursForm(forms.Form):
    quiet_hours_start = _clock(_("From"), required=False)
    quiet_hours_end = _clock(_("Until"), required=False)

    def clean(self) -> None:
        if self.errors:
            return
        start, end = self.cleaned_data["quiet_hours_start"], self.cleaned_data["quiet_hours_end"]
        if (start is None) != (end is None):
            raise forms.ValidationError(_("Give both times, or neither."))
        if start is not None and start == end:
            raise forms.ValidationError(_("Give two different times."))


class PrivacyForm(forms.Form):
    show_presence = _switch(
        _("Show when I am online"), _("Only people who share a chat or a private group with you can see it.")
    )
    read_receipts = _switch(_("Show when I have read a message"))
    push_content = _switch(
        _("Show the text in push notifications"), _("Off: a locked screen shows only that something is new.")
    )
