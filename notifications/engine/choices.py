"""Which channels are wanted. The later wins: the type, the tenant, the user, and the user in that tenant.

At each of these levels, a choice for the type wins over one for its category.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from core.db.sql import among
from notifications import catalog
from notifications.models import Preference, Tenant, TenantPreference

TYPES, CATEGORIES = "channels", "categories"

Matrix = Mapping[str, Mapping[str, bool]]  # It is keyed by type or category, and then by channel.


class Level(NamedTuple):
    types: Matrix
    categories: Matrix

    @classmethod
    def of(cls, row: Tenant | Preference | TenantPreference) -> "Level":
        return cls(row.channels, row.categories)


class Subscription(NamedTuple):
    """What an unsubscribe link stops."""

    matrix: str  # It is TYPES or CATEGORIES, each of which names a field of the preferences.
    key: str

    @classmethod
    def of(cls, notification_type: catalog.Type) -> "Subscription":
        category = notification_type.category
        return cls(CATEGORIES, category) if category else cls(TYPES, notification_type.key)


class Choices(NamedTuple):
    muted_types: Sequence[str] = ()
    levels: Sequence[Level] = ()

    def channels(self, notification_type: catalog.Type) -> frozenset[str]:
        if notification_type.required:
            return notification_type.channels
        chosen = dict.fromkeys(notification_type.channels, True)
        for level in self.levels:
            chosen |= level.categories.get(notification_type.category, {})
            chosen |= level.types.get(notification_type.key, {})
        return frozenset(channel for channel, wanted in chosen.items() if wanted) & notification_type.offered


class Tenants:
    """What these tenants, and these users in them, have chosen. Without tenants it costs no query."""

    def __init__(
        self, tenants: Collection[str | None], user_ids: Collection[str], *, with_defaults: bool = True
    ) -> None:
        self._defaults: dict[str | None, Level] = {}
        self._own: defaultdict[str | None, dict[str, TenantPreference]] = defaultdict(dict)
        if (named := set(tenants) - {None}) and with_defaults:
            described = Tenant.objects.filter(id__in=among(named)).values_list("id", "channels", "categories")
            self._defaults = {tenant: Level(*matrices) for tenant, *matrices in described}
        if named and user_ids:
            rows = TenantPreference.objects.filter(user__in=among(user_ids), tenant__in=among(named))
            for row in rows:
                self._own[row.tenant][row.user_id] = row

    def with_choices_for(self, tenant: str | None) -> Collection[str]:
        """Returns the users who have made choices of their own for this tenant."""
        return self._own[tenant].keys()

    def choices(self, preference: Preference | None, tenant: str | None) -> Choices:
        """Whoever has choices for a tenant has a Preference too."""
        defaults = self._defaults.get(tenant) or Level({}, {})
        if preference is None:
            return Choices(levels=[defaults])
        if (own := self._own[tenant].get(preference.user_id)) is None:
            return Choices(preference.muted_types, [defaults, Level.of(preference)])
        muted = preference.muted_types if own.muted_types is None else own.muted_types
        return Choices(muted, [defaults, Level.of(preference), Level.of(own)])
