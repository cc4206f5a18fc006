"""A system notification, composed by staff."""

import hashlib
import re
from collections import defaultdict
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.db.models import Q, Value
from django.db.models.functions import Upper
from django.utils import timezone

from accounts.models import User
from core.text import jsontext
from core.text.jsontext import Json
from notifications import catalog, inputs, services
from notifications.engine import audience, drafts

_MAX_LISTED = 1000
_STARTS_WITH_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")


class BroadcastForm(forms.Form):
    message = forms.CharField(widget=forms.Textarea({"rows": 4, "cols": 70}))
    link = forms.CharField(
        required=False, help_text="An address such as example.com/news, or a path such as /posts/42."
    )
    audience = forms.ChoiceField(
        choices=[("recipients", "These users"), ("room", "A room's members"), ("everyone", "Everyone")],
        initial="recipients",
    )
    recipients = forms.CharField(
        label="Users",
        required=False,
        widget=forms.Textarea({"rows": 3, "cols": 70}),
        help_text="Ids, usernames or the users' email addresses, one on each line.",
    )
    room = forms.CharField(required=False, help_text="Such as group:7.")
    outlives_access = forms.BooleanField(
        label="Keep after leaving",
        required=False,
        help_text="Otherwise those who lose access to a private room lose this too. Tick it for a farewell.",
    )
    urgent = forms.BooleanField(required=False, help_text="Passes through quiet hours and pauses.")
    send_at = forms.DateTimeField(required=False, widget=forms.DateTimeInput({"type": "datetime-local"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["send_at"].help_text = f"In the time zone of your profile. {_now()} Empty: at once."

    def clean_link(self) -> str:
        link: str = self.cleaned_data["link"]
        try:
            link = inputs.clean_url(f"https://{link}" if _STARTS_WITH_HOST.match(link) else link)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        if link and not (link.startswith("/") or urlsplit(link).scheme):
            raise forms.ValidationError("Start it with https://, or with / for a path.")
        return link

    def clean_send_at(self) -> datetime | None:
        moment: datetime | None = self.cleaned_data["send_at"]
        if moment and moment <= timezone.now():
            raise forms.ValidationError(f"That time has passed. {_now()} To send at once, empty this.")
        return moment

    def clean_recipients(self) -> list[str]:
        names = {line.strip() for line in self.cleaned_data["recipients"].splitlines()} - {""}
        if len(names) > _MAX_LISTED:
            raise forms.ValidationError(f"List at most {_MAX_LISTED}. For more, use a room or the API.")
        users = list(
            User.objects.filter(Q(id__in=names) | Q(username__in=names)).values_list("id", "username")
        )
        ids = {name: user_id for user_id, name in users} | {user_id: user_id for user_id, _ in users}
        ids |= _owners({name for name in names - ids.keys() if "@" in name})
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
        """Returns the fields of `notify`."""
        given = self.cleaned_data
        fields = {
            "type": catalog.SYSTEM,
            **{name: given[name] for name in ("message", "outlives_access", "urgent", "send_at")},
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


def _owners(addresses: set[str]) -> dict[str, str]:
    """Returns the id of the one user who has each address, in any case."""
    users = User.objects.alias(folded=Upper("email"))
    having = defaultdict(list)
    for user_id, email in users.filter(
        folded__in=[Upper(Value(address)) for address in addresses]
    ).values_list("id", "email"):
        having[email.upper()].append(user_id)
    if shared := sorted(address for address in addresses if len(having[address.upper()]) > 1):
        raise forms.ValidationError(f"Several users have {shared[0]}. Give the id of the one that you mean.")
    return {address: user_id for address in addresses for user_id in having[address.upper()]}


def _now() -> str:
    return f"It is now {timezone.localtime():%Y-%m-%d %H:%M} in {timezone.get_current_timezone_name()}."


def _digest(value: object) -> str:
    return hashlib.sha256(jsontext.dumps(value)).hexdigest()[:32]
