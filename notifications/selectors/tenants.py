from collections.abc import Collection

from accounts.models import User
from core.errors import NotFound
from core.text.jsontext import Json
from notifications.models import Tenant, TenantInbox

_MOST_OFFERED = 50


def tenant_by_id(tenant_id: str) -> Tenant:
    if (tenant := Tenant.objects.filter(id=tenant_id).first()) is None:
        raise NotFound("There is no such tenant. Describe it with PUT /tenants/{id}.", code="unknown_tenant")
    return tenant


def has_heard_from(user: User, tenant: str) -> bool:
    """Returns whether the tenant has sent them something.

    Until then it answers as one that nobody has described.
    """
    # A count outlives the notifications, but only one that was listed as unread makes it.
    counted = TenantInbox.objects.filter(user=user, tenant=tenant)
    return counted.exists() or user.notifications.filter(tenant=tenant).exists()


def tenant_for(user: User, tenant: str | None) -> Tenant | None:
    return Tenant.objects.filter(id=tenant).first() if tenant and has_heard_from(user, tenant) else None


def tenant_names(ids: Collection[str | None]) -> dict[str, str]:
    """Returns the names of those that have one."""
    return dict(Tenant.objects.filter(id__in=set(ids) - {None}).exclude(name="").values_list("id", "name"))


def tenants_of(user: User) -> dict[str, str]:
    """Returns the names of those from which the user has heard, or else their ids."""
    ids = list(
        TenantInbox.objects.filter(user=user)
        .order_by("tenant")
        .values_list("tenant", flat=True)[:_MOST_OFFERED]
    )
    return {tenant_id: tenant_id for tenant_id in ids} | tenant_names(ids)


def describe_branding(tenant: Tenant) -> Json:
    names = ("id", "name", "logo_url", "accent", "link_base_url")
    return {name: getattr(tenant, name) or None for name in names}


def describe_tenant(tenant: Tenant) -> Json:
    senders = {"email_from": tenant.email_from or None, "email_reply_to": tenant.email_reply_to or None}
    return (
        describe_branding(tenant) | senders | {"channels": tenant.channels, "categories": tenant.categories}
    )
