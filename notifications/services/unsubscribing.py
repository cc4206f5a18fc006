"""Stops the emails of some categories and types for one user, and starts them again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from accounts.models import User
from core.db.transactions import atomic
from notifications import catalog, categories, events
from notifications.engine.choices import CATEGORIES, TYPES, Choices, Level, Subscription
from notifications.models import Channel, Preference, TenantPreference
from notifications.selectors import preference_of
from notifications.transports import follow_ups

_EMAIL = Channel.EMAIL.value
_Rows = dict[str, Preference | TenantPreference]  # They are keyed by tenant, and the user's own by "".


class Cell(NamedTuple):
    """One choice about email."""

    tenant: str
    matrix: str
    key: str
    wanted: bool | None


def is_unsubscribed(user: User, subscriptions: Sequence[Subscription]) -> bool:
    return not any(_to_stop(_rows_of(user), subscriptions))


@atomic
def unsubscribe(*, user: User, subscriptions: Sequence[Subscription]) -> list[Cell]:
    """Also removes the narrower choices that would win over this one. Returns what the cells held before."""
    events.lock([user.id])
    rows = _rows_of(user)
    cells = list(_to_stop(rows, subscriptions))
    before = [cell._replace(wanted=_choice(rows[cell.tenant], cell.matrix, cell.key)) for cell in cells]
    _store(user, rows, cells)
    return before


@atomic
def resubscribe(*, user: User, subscriptions: Sequence[Subscription], before: Sequence[Cell]) -> None:
    """Puts back what `unsubscribe` returned. Without that, the defaults apply again, unless they are off."""
    events.lock([user.id])
    rows, types = _rows_of(user), catalog.all_types().values()
    _store(user, rows, before or [Cell("", *subscription, None) for subscription in subscriptions])
    if not before:
        chosen = Choices(levels=[Level.of(rows[""])])
        emailed = [member for member in types if _EMAIL in chosen.channels(member) and not member.required]
        on = {*map(Subscription.of, emailed), *(Subscription(TYPES, member.key) for member in emailed)}
        _store(user, rows, [Cell("", *subscription, True) for subscription in {*subscriptions} - on])


def _rows_of(user: User) -> _Rows:
    return {"": preference_of(user), **{row.tenant: row for row in user.tenant_preferences.all()}}


def _choice(row: Preference | TenantPreference, matrix: str, key: str) -> bool | None:
    return getattr(row, matrix).get(key, {}).get(_EMAIL)


def _to_stop(rows: _Rows, subscriptions: Sequence[Subscription]) -> Iterator[Cell]:
    types = catalog.all_types()
    members = categories.by_category(types.values())
    for matrix, key in subscriptions:
        wider = types[key].category if matrix == TYPES and key in types else ""
        for tenant, row in rows.items():
            own = _choice(row, matrix, key)
            if own is not False and (not tenant or own or _choice(row, CATEGORIES, wider)):
                yield Cell(tenant, matrix, key, False)
            for member in members.get(key, ()) if matrix == CATEGORIES else ():
                if _choice(row, TYPES, member.key):
                    yield Cell(tenant, TYPES, member.key, None)


def _store(user: User, rows: _Rows, cells: Sequence[Cell]) -> None:
    """A link may outlive its type or category, so no key is refused."""
    cells = [cell for cell in cells if cell.tenant in rows]
    for tenant, name, key, wanted in cells:
        matrix = getattr(rows[tenant], name)
        choices = matrix.pop(key, {}) | {_EMAIL: wanted}
        if kept := {channel: choice for channel, choice in choices.items() if choice is not None}:
            matrix[key] = kept
    for tenant in {cell.tenant for cell in cells}:
        rows[tenant].save()
    follow_ups.on_preferences_changed([user.id])
