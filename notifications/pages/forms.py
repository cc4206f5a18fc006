"""Each form's `changes` are for `update_preferences`, and its `initial` is their description."""

from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from django.http import QueryDict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from accounts.pages.changes import ChangesForm
from accounts.people.acquaintances import everyone_is_known
from core.text.jsontext import Json
from notifications import catalog, channels
from notifications.models import Channel, EmailFrequency, Strangers

_MUTED = "muted"


def _switch(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _clock(label: Any, *, required: bool) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, required=required, widget=widget, input_formats=["%H:%M", "%H:%M:%S"])


class NotificationsForm(ChangesForm):
    in_app_enabled = _switch(_("Show notifications in the app"), _("Off: only push and email reach you."))
    sound = _switch(_("Play a sound when one arrives"))
    email_frequency = forms.ChoiceField(label=_("Send email"), choices=EmailFrequency.choices)
    digest_time = _clock(_("Time of digests"), required=True)
    digest_weekday = forms.TypedChoiceField(label=_("Day of weekly digests"), choices=WEEKDAYS, coerce=int)

    def __init__(
        self, data: QueryDict | None, *, initial: Json, locale: str = "", for_tenant: bool = False
    ) -> None:
        super().__init__(data, initial=initial)
        self._types = catalog.all_types(locale=locale)
        for name in self.base_fields if for_tenant else ():
            del self.fields[name]
        offered = {name for notification_type in self._types.values() for name in notification_type.offered}
        self.columns = {name: label for name, label in channels.choices() if name in offered} | {
            _MUTED: _("Muted")
        }
        for key, notification_type in self._types.items():
            cells = {
                **initial["channels"][key],
                _MUTED: key in initial["muted_types"] and not notification_type.required,
            }
            for column, is_on in cells.items():
                widget = forms.CheckboxInput(
                    {"aria-label": f"{notification_type.label}: {self.columns[column]}"}
                )
                field = forms.BooleanField(required=False, initial=is_on, widget=widget)
                # Messages are shown in their chat, and never in the inbox, so there is nothing to choose.
                field.disabled = notification_type.required or (key, column) == (
                    catalog.MESSAGE,
                    Channel.IN_APP,
                )
                self.fields[f"{column}:{key}"] = field

    def rows(self) -> list[tuple[catalog.Type, list[BoundField | str]]]:
        """A cell is empty where the type does not have the channel."""
        cells = {field.name: field for field in self}
        return [
            (notification_type, [cells.get(f"{column}:{key}", "") for column in self.columns])
            for key, notification_type in self._types.items()
        ]

    @property
    def changes(self) -> Json:
        """Cells that never changed are not stored, so they go on following their type's default."""
        changes: Json = {"channels": {}}
        for name, value in super().changes.items():
            column, _colon, key = name.partition(":")
            if not key:
                changes[name] = value
            elif column != _MUTED:
                changes["channels"].setdefault(key, {})[column] = value
            else:
                others = [
                    muted for muted in changes.get("muted_types", self.initial["muted_types"]) if muted != key
                ]
                changes["muted_types"] = [*others, key] if value else others
        return changes


class QuietHoursForm(ChangesForm):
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

    @property
    def changes(self) -> Json:
        """The two times only make sense together."""
        return {name: self.cleaned_data[name] for name in self.base_fields} if self.changed_data else {}


class PrivacyForm(ChangesForm):
    show_presence = _switch(
        _("Show when I am online"),
        _(
            "People who share a chat or a private group with you see it, "
            "and so do others reading the same post."
        ),
    )
    strangers = forms.ChoiceField(
        label=_("Chats from strangers"),
        choices=[
            (Strangers.ALLOW, _("Allow them")),
            (Strangers.REQUEST, _("Ask me first")),
            (Strangers.REFUSE, _("Refuse them")),
        ],
        required=False,
        help_text=_("A stranger shares no private group with you, and you have never written to them."),
    )
    read_receipts = _switch(_("Show when I have read a message"))
    push_content = _switch(
        _("Show the text in push notifications"), _("Off: a locked screen shows only that something is new.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not everyone_is_known():  # No stranger can start a chat, whatever is chosen.
            del self.fields["strangers"]

    def clean_strangers(self) -> str:
        return str(self.cleaned_data["strangers"] or self.initial["strangers"])
