"""The form in which a user chooses channels for types and categories."""

from collections.abc import Iterator
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from accounts.pages.changes import ChangesForm
from core.text.jsontext import Json
from notifications import catalog, categories, channels
from notifications.models import Channel, EmailFrequency
from notifications.pages.forms import clock, switch

_MUTED = "muted"
# A checkbox's name is its column, one of these signs, and a key.
_TYPE, _CATEGORY = ":", "@"
# The page's script sends this field, to say that it has made the types' boxes follow their category's.
_FOLLOWED = "followed"


class Box(NamedTuple):
    """The page writes its checkboxes itself, since widgets take seconds for a thousand types."""

    name: str
    column: str
    checked: bool
    disabled: bool


class Row(NamedTuple):
    label: str
    required: bool
    boxes: list[Box | None]  # There is None where it does not have the channel.


class Section(NamedTuple):
    category: Row | None
    types: list[Row]


class NotificationsForm(ChangesForm):
    in_app_enabled = switch(_("Show notifications in the app"), _("Off: only push and email reach you."))
    sound = switch(_("Play a sound when one arrives"))
    email_frequency = forms.ChoiceField(label=_("Send email"), choices=EmailFrequency.choices)
    digest_time = clock(_("Time of digests"), required=True)
    digest_weekday = forms.TypedChoiceField(label=_("Day of weekly digests"), choices=WEEKDAYS, coerce=int)

    def __init__(
        self, data: QueryDict | None, *, initial: Json, locale: str = "", for_tenant: bool = False
    ) -> None:
        super().__init__(data, initial=initial)
        for name in self.base_fields if for_tenant else ():
            del self.fields[name]
        listed = categories.listed_types(locale=locale)
        self._types = [listed[key] for key in listed if key in initial["channels"]]
        self._members, self._locale = categories.by_category(self._types), locale
        offered = {name for notification_type in self._types for name in notification_type.offered}
        self.columns = {name: str(label) for name, label in channels.choices() if name in offered}
        self.columns[_MUTED] = str(_("Muted"))
        muted = set(initial["muted_types"])
        for notification_type in self._types:
            key, required = notification_type.key, notification_type.required
            for column, is_on in {**initial["channels"][key], _MUTED: key in muted and not required}.items():
                # Messages are shown in their chat, and never in the inbox, so there is nothing to choose.
                disabled = required or (key, column) == (catalog.MESSAGE, Channel.IN_APP)
                self._add(f"{column}{_TYPE}{key}", is_on, disabled=disabled)
        for key in self._members:
            for column, is_on in initial["categories"].get(key, {}).items():
                if any(self._choosable(key, column)):
                    self._add(f"{column}{_CATEGORY}{key}", is_on)

    def sections(self) -> list[Section]:
        """Returns one for each category, and then one for the types that have none."""
        described, sections = categories.all_categories() if self._members else {}, []
        for key, members in self._members.items():
            label = categories.label_of(described[key], self._locale) if key in described else key
            heading = Row(label, all(member.required for member in members), self._boxes(_CATEGORY + key))
            sections.append(Section(heading, [*map(self._row, members)]))
        others = [self._row(member) for member in self._types if not member.category]
        return [*sections, Section(None, others)]

    @property
    def changes(self) -> Json:
        """Cells that never changed are not stored, so they go on following their defaults."""
        changed = super().changes
        changes: Json = {name: changed[name] for name in self.base_fields if name in changed}
        changes |= {"channels": {}, "categories": {}}
        for column, key, is_on in _cells(changed, _TYPE):
            if column != _MUTED:
                changes["channels"].setdefault(key, {})[column] = is_on
            else:
                muted = changes.get("muted_types", self.initial["muted_types"])
                changes["muted_types"] = [other for other in muted if other != key] + ([key] if is_on else [])
        for column, category, is_on in _cells(changed, _CATEGORY):
            changes["categories"].setdefault(category, {})[column] = is_on
            # A choice for a type would win, so each follows its category unless it was just set otherwise.
            for key in self._choosable(category, column):
                name = f"{column}{_TYPE}{key}"
                differs = self.cleaned_data[name] != is_on and (name in changed or self._is_literal(name))
                changes["channels"].setdefault(key, {})[column] = not is_on if differs else None
        return changes

    def _is_literal(self, name: str) -> bool:
        return _FOLLOWED in self.data and name in self.displayed

    def _add(self, name: str, is_on: bool, *, disabled: bool = False) -> None:
        self.fields[name] = forms.BooleanField(required=False, initial=is_on, disabled=disabled)

    def _choosable(self, category: str, column: str) -> Iterator[str]:
        """Yields the keys of the category's types that can be switched in this column."""
        for member in self._members[category]:
            if (field := self.fields.get(f"{column}{_TYPE}{member.key}")) and not field.disabled:
                yield member.key

    def _row(self, member: catalog.Type) -> Row:
        return Row(str(member.label), member.required, self._boxes(_TYPE + member.key))

    def _boxes(self, suffix: str) -> list[Box | None]:
        return [
            Box(name, label, bool(self[name].value()), self.fields[name].disabled)
            if (name := column + suffix) in self.fields
            else None
            for column, label in self.columns.items()
        ]


def _cells(changed: Json, sign: str) -> list[tuple[str, str, bool]]:
    """Returns the column, the key and the value of each changed box whose name has this sign."""
    return [(*name.partition(sign)[::2], is_on) for name, is_on in changed.items() if sign in name]
