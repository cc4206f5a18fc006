"""The form of a type, and the example that its preview is made from."""

from typing import Any

from django import forms

from core.admin_forms import RehearsedForm
from core.text.jsontext import Json
from notifications import catalog, channels, revisions, services
from notifications.engine.drafts import AUDIENCES
from notifications.models import Channel

EMAIL_PARTS = ("subject", "html", "text", "from", "reply_to")


def _liquid(label: str, rows: int, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "cols": 80})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


class TypeForm(RehearsedForm):
    channels = forms.MultipleChoiceField(
        choices=channels.choices,
        required=False,
        initial=[Channel.IN_APP],
        widget=forms.CheckboxSelectMultiple,
        help_text="On unless the user says otherwise. Until you change these, writing an email adds Email.",
    )
    email_subject = _liquid("Subject", 1)
    email_html = _liquid("HTML", 12, "Such as: Thank you, {{ user.display_name }}.")
    email_text = _liquid("Text", 6, "If empty, it is made from the HTML.")
    email_from = forms.CharField(
        label="Sender", required=False, help_text="Plain text, such as: Billing <billing@example.com>"
    )
    email_reply_to = forms.CharField(label="Reply-To", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Cleaning writes the form's values into the instance, so this is taken first.
        self._stored = revisions.definition_of(self.instance) if self.instance.key else {}
        self.initial.update({f"email_{name}": part for name, part in (self.instance.email or {}).items()})
        if self.instance.key and self.instance.channels is None:
            self.initial["channels"] = channels.in_order(catalog.from_row(self.instance).channels)

    @property
    def key(self) -> str:
        return str(self._stored.get("key") or self.cleaned_data["key"])

    def store(self) -> object:
        """Lays the changed fields over the stored ones, so that all others stay exactly as they are."""
        changes = {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in self.changes.items()
        }
        email = dict(self._stored.get("email") or {})
        email |= {name: changes.pop(f"email_{name}") for name in EMAIL_PARTS if f"email_{name}" in changes}
        fields = (
            self._stored | changes | {"email": {name: part for name, part in email.items() if part} or None}
        )
        given: Json = {
            name: None if value == "" else value for name, value in fields.items() if name != "revision"
        }
        return services.define_type(**given)


class ExampleForm(forms.Form):
    prefix = "example"

    send = forms.JSONField(
        required=False,
        initial={"entity": {"type": "post", "id": "42", "title": "An example"}, "data": {}},
        widget=forms.Textarea({"rows": 3}),
        help_text="The fields of a send, without its type and audience. It is shown as you would get it.",
    )
    locale = forms.CharField(required=False, help_text="Such as pt-BR. If empty, your own.")

    def clean_send(self) -> Json:
        if not isinstance(send := self.cleaned_data["send"] or {}, dict):
            raise forms.ValidationError("Write it as a JSON object.")
        return {name: value for name, value in send.items() if name not in {"type", "locale", *AUDIENCES}}
