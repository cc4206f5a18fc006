"""Which channels are wanted. The later wins: the type, the tenant, the user, and the user in that tenant."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from core.db.sql import among
from notifications import catalog
from notifications.models import Preference, Tenant, TenantPreference

Matrix = Mapping[str, Mapping[str, bool]]  # It is keyed by type, and then by channel.


class Choices(NamedTuple):
    muted_types: Sequence[str] = ()
    matrices: Sequence[Matrix] = ()

    def channels(self, notification_type: catalog.Type) -> frozenset[str]:
        if notification_type.required:
            return notification_type.channels
        chosen = dict.fromkeys(notification_type.channels, True)
        for matrix in self.matrices:
            chosen |= matrix.get(notification_type.key, {})
        return frozenset(channel for channel, wanted in chosen.items() if wanted) & notification_type.offered


class Tenants:
    """What these tenants, and these users in them, have chosen. Without tenants it costs no query."""

    def __init__(
        self, tenants: Collection[str | None], user_ids: Collection[str], *, with_defaults: bool = True
    ) -> None:
        self._defaults: dict[str | None, Matrix] = {}
        self._own: defaultdict[str | None, dict[str, TenantPreference]] = defaultdict(dict)
        if (named := set(tenants) - {None}) and with_defaults:
            self._defaults.update(Tenant.objects.filter(id__in=among(named)).values_list("id", "channels"))
        if named and user_ids:
            rows = TenantPreference.objects.filter(user__in=among(user_ids), tenant__in=among(named))
            for row in rows:
                self._own[row.tenant][row.user_id] = row

    def with_choices_for(self, tenant: str | None) -> Collection[str]:
        """Returns the users who have made choices of their own for this tenant."""
        return self._own[tenant].keys()

    def choices(self, preference: Preference | None, tenant: str | None) -> Choices:
        """Whoever has choices for a tenant has a Preference too."""
        defaults = self._defaults.get(tenant, {})
        if preference is None:
            return Choices(matrices=[defaults])
        if (own := self._own[tenant].get(preference.user_id)) is None:
            return Choices(preference.muted_types, [defaults, preference.channels])
        muted = preference.muted_types if own.muted_types is None else own.muted_types
        return Choices(muted, [defaults, preference.channels, own.channels])
