"""Where a notification's links lead. One that would not work for its reader is given as an empty string."""

from collections.abc import Iterable
from urllib.parse import unquote, urljoin, urlsplit

from django.conf import settings
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.encoding import iri_to_uri

from accounts.models import User
from core.http.paths import under_prefix
from core.text import link_schemes
from core.text.jsontext import Json
from notifications.models import Tenant


def product_site(tenant: Json | None = None) -> str:
    """Returns the site of the product that sends, if Belfry can know it."""
    if named := (tenant or {}).get("link_base_url") or settings.BELFRY_LINK_BASE_URL:
        return named
    if settings.BELFRY_URL_PREFIX:
        return settings.BELFRY_PUBLIC_URL
    origins = settings.BELFRY_CORS_ORIGINS
    return origins[0] if len(origins) == 1 and urlsplit(origins[0]).scheme in link_schemes.WEB else ""


def sites_of(tenant_ids: Iterable[str | None]) -> dict[str, Json]:
    """Returns, by id, as much of each tenant as the functions here need."""
    tenants = Tenant.objects.filter(id__in=set(filter(None, tenant_ids)))
    return {tenant: {"link_base_url": site} for tenant, site in tenants.values_list("id", "link_base_url")}


def own_page(path: str, reader: User) -> str:
    """Belfry's pages ask for a login, which takes a password."""
    return settings.BELFRY_PUBLIC_URL + path if reader.has_usable_password() else ""


def inbox(reader: User, tenant: Json | None = None) -> str:
    """Returns the page for an alert that has no working link of its own."""
    return settings.BELFRY_INBOX_URL or own_page(under_prefix("/inbox/"), reader) or on_product("/", tenant)


def for_alert(url: str, reader: User, tenant: Json | None = None) -> str:
    """Returns the whole address, for a reader who is not on a page."""
    return own_page(iri_to_uri(url), reader) if is_own(url, tenant) else on_product(url, tenant)


def for_own_site(url: str, tenant: Json | None = None) -> str:
    """Returns the address for a reader who is on one of Belfry's pages."""
    return url if is_own(url, tenant) else on_product(url, tenant)


def on_product(url: str | None, tenant: Json | None = None) -> str:
    """A whole address stays as it is."""
    try:
        base = product_site(tenant) or ("https:" if url and url.startswith("//") else "")
        joined = urljoin(base, iri_to_uri(url)) if url else ""
        return joined if urlsplit(joined).scheme in link_schemes.schemes() else ""
    except ValueError:
        return ""


def is_own(url: str, tenant: Json | None = None) -> bool:
    """A product may well have a /settings/ too. So beside one, only what Belfry itself links to counts."""
    if not (page := _page_at(url)):
        return False
    if page.namespace == "community" and not settings.BELFRY_COMMUNITY:
        return False
    is_linked_by_belfry = page.namespace in {"community", "chat"} and page.kwargs
    return bool(is_linked_by_belfry or settings.BELFRY_URL_PREFIX or not product_site(tenant))


def _page_at(url: str) -> ResolverMatch | None:
    if not url.startswith(under_prefix("/")) or url.startswith("//"):
        return None
    try:
        return resolve(unquote(urlsplit(url).path).removeprefix(settings.BELFRY_URL_PREFIX))
    except Resolver404:
        return None
