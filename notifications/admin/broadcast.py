"""A system notification, composed by staff."""

import hashlib

from django import forms
from django.conf import settings
from django.db.models import Q

from accounts.models import User
from core import jsontext
from core.jsontext import Json
from notifications import catalog, inputs, services
from notifications.engine import audience, drafts

_MAX_LISTED = 1000


class BroadcastForm(forms.Form):
    message = forms.CharField(widget=forms.Textarea({"rows": 4, "cols": 70}))
    link = forms.CharField(
        required=False, help_text="Where it leads: http(s), or relative such as /posts/42."
    )
    audience = forms.ChoiceField(
        choices=[("recipients", "These users"), ("room", "A room's members"), ("everyone", "Everyone")],
        initial="recipients",
    )
    recipients = forms.CharField(
        label="Users",
        required=False,
        widget=forms.Textarea({"rows": 3, "cols": 70}),
        help_text="Ids or usernames, one on each line.",
    )
    room = forms.CharField(required=False, help_text="Such as group:7.")
    urgent = forms.BooleanField(required=False, help_text="Passes through quiet hours and pauses.")
    send_at = forms.DateTimeField(
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text="In your time zone. Empty: now.",
    )

    def clean_link(self) -> str:
        try:
            return inputs.clean_url(self.cleaned_data["link"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_recipients(self) -> list[str]:
        names = {line.strip() for line in self.cleaned_data["recipients"].splitlines()} - {""}
        if len(names) > _MAX_LISTED:
            raise forms.ValidationError(f"List at most {_MAX_LISTED}. For more, use a room or the API.")
        users = list(
            User.objects.filter(Q(id__in=names) | Q(username__in=names)).values_list("id", "username")
        )
        ids = {name: user_id for user_id, name in users} | {user_id: user_id for user_id, _ in users}
        if unknown := sorted(names - ids.keys()):
            raise forms.ValidationError(f"There is no user {', '.join(unknown[:10])}.")
        return sorted({ids[name] for name in names})

    def clean(self) -> None:
        chosen = self.cleaned_data.get("audience")
        for name in {"recipients", "room"} & self.cleaned_data.keys() if chosen else ():
            if name == chosen and not self.cleaned_data[name]:
                self.add_error(name, "Fill this in, or choose another audience.")
            elif name != chosen and self.cleaned_data[name]:
                self.add_error(name, "Empty this, or choose it as the audience.")

    @property
    def send(self) -> Json:
        """The fields of `notify`."""
        given = self.cleaned_data
        fields = {
            "type": catalog.SYSTEM,
            **{name: given[name] for name in ("message", "urgent", "send_at")},
            given["audience"]: given.get(given["audience"], True),
        }
        if given["link"]:
            fields["entity"] = {"type": "link", "id": _digest(given["link"]), "url": given["link"]}
        return fields

    @property
    def digest(self) -> str:
        """Ties the Send button to what was previewed."""
        return _digest(self.send)

    def preview(self) -> Json:
        """A very large audience is only counted: applying everyone's preferences takes as long as sending."""
        draft = drafts.parse_send(self.send)
        if (size := audience.count_remaining(audience.unsaved_send(draft))) > settings.BELFRY_DRY_RUN_RESULTS:
            return {"message": draft.content["message"], "total": size}
        return services.dry_run(**self.send)


def _digest(value: object) -> str:
    return hashlib.sha256(jsontext.dumps(value)).hexdigest()[:32]
