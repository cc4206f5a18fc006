"""Workspaces: their branding and defaults, and each user's choices in them."""

import re
from collections.abc import Mapping
from typing import Any

from django.conf import settings

from accounts.models import User
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.text import link_schemes
from notifications import events, inputs, mailboxes
from notifications.inputs import Input, Object
from notifications.models import Preference, Tenant, TenantPreference
from notifications.selectors import tenant_by_id
from notifications.services.preferences import checked_mutes, merged_categories, merged_channels
from notifications.transports import follow_ups

_COLOUR = re.compile("#([0-9a-fA-F]{3}){1,2}")


def _clean_accent(value: Any) -> str:
    if inputs.clean_text(value, 100) and not _COLOUR.fullmatch(value):
        raise ValueError("Use a colour such as #4f46c8.")
    return str(value)


_ADDRESS = Input(
    lambda value: inputs.clean_text(value, link_schemes.MAX_LENGTH) and link_schemes.clean_absolute(value),
    inputs.LINK.schema,
).explained("A whole http(s) address.")
BRANDING = Object(
    "Branding",
    {
        "name": inputs.text(100),
        "logo_url": _ADDRESS,
        "accent": Input(_clean_accent, {"type": "string", "pattern": f"^({_COLOUR.pattern})?$"}),
        "link_base_url": _ADDRESS.explained("What relative links in push and email are joined to."),
    },
)
SENDERS = Object(
    "Senders",
    {
        "email_from": mailboxes.MAILBOX_OR_BLANK.explained(
            "The sender of its email, as in Acme <a@acme.example>."
        ),
        "email_reply_to": mailboxes.MAILBOX_OR_BLANK.explained("Where answers to its email go."),
    },
)
_TENANT = BRANDING._replace(fields={**BRANDING.fields, **SENDERS.fields})


@atomic
def define_tenant(*, tenant_id: str, **fields: Any) -> tuple[Tenant, bool]:
    """Creates it, or changes the fields given. None empties one. Also returns whether it was new."""
    inputs.checked(inputs.ID.clean, tenant_id, path="id")
    changes = {"channels": merged_channels({}, fields.pop("channels") or {})} if "channels" in fields else {}
    if "categories" in fields:
        changes["categories"] = merged_categories({}, fields.pop("categories") or {})
    branding = dict.fromkeys(fields, "") | inputs.checked(_TENANT.clean, fields)
    return Tenant.objects.update_or_create(id=tenant_id, defaults=branding | changes)


def delete_tenant(*, tenant_id: str) -> None:
    """Its notifications, and its users' choices, stay."""
    tenant_by_id(tenant_id).delete()


@atomic
def update_tenant_preferences(*, user: User, tenant: str, changes: Mapping[str, Any]) -> None:
    """None for `muted_types`, or for a cell of a matrix, follows the user's own choice again."""
    if others := changes.keys() - {"muted_types", "channels", "categories"}:
        raise Invalid.field(min(others), "Only muted_types, channels and categories can differ by tenant.")
    events.lock([user.id])
    # The rules look further only for those who have one.
    own = Preference.objects.get_or_create(user=user)[0]
    row = user.tenant_preferences.filter(tenant=tenant).first() or TenantPreference(user=user, tenant=tenant)
    if "muted_types" in changes:
        muted, known = changes["muted_types"], [*own.muted_types, *(row.muted_types or ())]
        row.muted_types = None if muted is None else checked_mutes(muted, known=known)
    row.channels = merged_channels(row.channels, changes.get("channels", {}))
    row.categories = merged_categories(row.categories, changes.get("categories", {}))
    if row.muted_types is None and not (row.channels or row.categories):
        user.tenant_preferences.filter(tenant=tenant).delete()
    elif row.pk or user.tenant_preferences.count() < settings.BELFRY_MAX_TENANT_PREFERENCES:
        row.save()
    else:
        most = settings.BELFRY_MAX_TENANT_PREFERENCES
        raise Conflict(f"You can have choices for at most {most} tenants.", code="too_many_tenants")
    follow_ups.on_preferences_changed([user.id])
