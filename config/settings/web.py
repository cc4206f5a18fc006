"""HTTP and the REST API."""

import ipaddress
import re

from config.env import BadSettingError, Reader
from config.settings.base import BELFRY_EMBEDDED

env = Reader(__name__)

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

_HOST = re.compile(r"(\*|[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::\d+)?")


def _hosts(raw: str) -> list[str]:
    """Returns the hosts as Django compares them: without a port, and with an IPv6 address in brackets."""
    hosts = []
    for item in raw.lower().replace(",", " ").split():
        found = _HOST.fullmatch(item) or _HOST.fullmatch(f"[{item}]")
        if not found:
            raise ValueError(item)
        hosts.append(found[1])
    if not hosts:
        raise ValueError(raw)
    return hosts


ALLOWED_HOSTS = env.parsed(
    "BELFRY_ALLOWED_HOSTS",
    LOOPBACK_HOSTS,
    "Host names that Belfry answers to. `.example.com` covers its subdomains too, and `*` any name.",
    _hosts,
    "host names without a scheme or a path, such as belfry.example.com, or .example.com for its subdomains",
)
BELFRY_TRUSTED_PROXIES = env.items(
    "BELFRY_TRUSTED_PROXIES",
    ["127.0.0.1", "::1"],
    "Addresses or networks whose `X-Forwarded-For` and `X-Forwarded-Proto` headers are believed.",
)
for _proxy in BELFRY_TRUSTED_PROXIES:
    try:
        ipaddress.ip_network(_proxy)
    except ValueError:
        raise BadSettingError(
            "BELFRY_TRUSTED_PROXIES", f"holds {_proxy}, which is no address or network."
        ) from None

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = env.flag(
    "BELFRY_HTTPS",
    not BELFRY_EMBEDDED,
    "Pages and cookies need HTTPS, except on loopback names. The API and probes are never redirected.",
)
# Django can exempt paths but not hosts, so the middleware `https_for_pages` makes the redirect in its place.
SECURE_REDIRECT_EXEMPT = [""]
# Cookies ignore ports, so Django's usual names would clash with the adopter's own site on localhost.
SESSION_COOKIE_NAME = "belfry_session"
MESSAGE_STORAGE = "config.message_storage.Storage"


def _prefix(raw: str) -> str:
    prefix = f"/{raw.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[A-Za-z0-9_-]+)*", prefix):
        raise ValueError(raw)
    return prefix


BELFRY_URL_PREFIX = env.parsed(
    "BELFRY_URL_PREFIX",
    "",
    "The path under which Belfry is served, such as `/notify`. The proxy passes it on unchanged.",
    _prefix,
    "a path of letters, digits, - and _, such as /notify",
)
FORCE_SCRIPT_NAME = BELFRY_URL_PREFIX or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{BELFRY_URL_PREFIX}/"
# Without a prefix it keeps the name that pages' own scripts already read.
CSRF_COOKIE_NAME = "belfry_csrftoken" if BELFRY_URL_PREFIX else "csrftoken"

# HSTS binds a whole host. Under a prefix that host is the adopter's, and so is the decision.
SECURE_HSTS_SECONDS = env.integer(
    "BELFRY_HSTS_SECONDS",
    0 if BELFRY_EMBEDDED or BELFRY_URL_PREFIX else 30 * 24 * 3600,
    "How long a browser that came by HTTPS refuses plain HTTP for this host. Unset under a URL prefix: 0.",
    minimum=0,
)
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag(
    "BELFRY_HSTS_SUBDOMAINS",
    not BELFRY_URL_PREFIX,
    "HSTS also covers the host's subdomains, and allows preloading. Unset under a URL prefix: off.",
)
SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W005", "security.W021"] if BELFRY_URL_PREFIX else []

BELFRY_MAX_BODY_BYTES = env.integer("BELFRY_MAX_BODY_BYTES", 4 * 1024 * 1024, "Largest request body.")
BELFRY_MAX_UPLOAD_BYTES = env.integer("BELFRY_MAX_UPLOAD_BYTES", 10 * 1024 * 1024, "Largest uploaded file.")
BELFRY_REQUEST_TIMEOUT = env.seconds(
    "BELFRY_REQUEST_TIMEOUT", 30, "Time for a request's headers, and the longest pause in its body."
)
BELFRY_MIN_BODY_RATE = env.number(
    "BELFRY_MIN_BODY_RATE", 500, "Bytes a second that a body must keep up. A slower one gets 408."
)
BELFRY_MAX_PENDING_BYTES = env.integer(
    "BELFRY_MAX_PENDING_BYTES",
    256 * 1024 * 1024,
    "Bodies of unanswered requests that one web process holds, mostly on disk. It is never less than four "
    "of the largest. Half may come from one address.",
)
BELFRY_MAX_DATA_BYTES = env.integer(
    "BELFRY_MAX_DATA_BYTES", 16 * 1024, "Largest `data` of a send or a room event, as compact JSON."
)
BELFRY_MAX_JSON_DEPTH = env.integer("BELFRY_MAX_JSON_DEPTH", 32, "Deepest nesting in JSON.", minimum=5)
BELFRY_IDEMPOTENCY_RETENTION = env.seconds(
    "BELFRY_IDEMPOTENCY_RETENTION", 24 * 3600, "How long an `Idempotency-Key` is remembered."
)
DATA_UPLOAD_MAX_MEMORY_SIZE = BELFRY_MAX_BODY_BYTES
# The settings page has a checkbox for each type and channel, and must hold 1,000 types with every channel.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

MIDDLEWARE = [
    "core.http.middleware.request_id",
    "operations.middleware.log_requests",
    "operations.middleware.RequestMetrics",
    "operations.refused_calls.middleware",
    "core.http.middleware.probes_from_any_host",
    "core.http.middleware.https_for_pages",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "config.site_middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.http.middleware.optional_trailing_slash",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "chat.uploads.whole_file_names",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.site_middleware.readers_locale",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.http.middleware.BadRequestsAndOutages",
    "accounts.middleware.list_sessions",
    "accounts.middleware.limit_large_forms",
    "core.http.repeated_forms.RepeatedForms",
    "axes.middleware.AxesMiddleware",
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.api.authentication.BearerAuthentication",
        "accounts.api.authentication.CookieAuthentication",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.codec.AlwaysJson",
    "DEFAULT_PARSER_CLASSES": ["core.api.codec.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["core.api.codec.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "accounts.api.schema.Schema",
    "EXCEPTION_HANDLER": "core.api.errors.handle_exception",
    "NON_FIELD_ERRORS_KEY": "body",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Belfry",
    "DESCRIPTION": "Notifications, live updates and chat for community products.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVERS": [{"url": BELFRY_URL_PREFIX}] if BELFRY_URL_PREFIX else [],
    "COMPONENT_SPLIT_REQUEST": True,
    # Generated clients name their types after these, so a second enum must not rename the first.
    "ENUM_NAME_OVERRIDES": {
        "SuppressionReasonEnum": "notifications.transports.models.Suppression.Reason",
        "ReasonEnum": "reports.models.ReportReason.values",
        "VisibilityEnum": "realtime.models.Visibility",
        "KindEnum": "chat.models.Kind",
    },
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
