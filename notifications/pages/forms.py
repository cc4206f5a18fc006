"""Each form's `changes` are for `update_preferences`, and its `initial` is their description."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.pages.changes import ChangesForm
from accounts.people.acquaintances import everyone_is_known
from core.text.jsontext import Json
from notifications.models import Strangers


def switch(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def clock(label: Any, *, required: bool) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, required=required, widget=widget, input_formats=["%H:%M", "%H:%M:%S"])


class QuietHoursForm(ChangesForm):
    quiet_hours_start = clock(_("From"), required=False)
    quiet_hours_end = clock(_("Until"), required=False)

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
    show_presence = switch(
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
    read_receipts = switch(_("Show when I have read a message"))
    push_content = switch(
        _("Show the text in push notifications"), _("Off: a locked screen shows only that something is new.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not everyone_is_known():  # No stranger can start a chat, whatever is chosen.
            del self.fields["strangers"]

    def clean_strangers(self) -> str:
        return str(self.cleaned_data["strangers"] or self.initial["strangers"])
