"""Push, email and webhooks."""

import json
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

from accounts.people.email_addresses import with_ascii_domain
from config import addresses, email_providers, mail_url
from config.env import BadSettingError, Reader
from config.settings.base import BELFRY_DATA_DIR
from config.settings.web import ALLOWED_HOSTS, LOOPBACK_HOSTS

env = Reader(__name__)

_DAY = 24 * 3600
_NETWORKS = "addresses or networks, such as 10.1.0.0/16, with commas between them"


def _sender(raw: str) -> str:
    if "@" not in parseaddr(raw)[1] or not raw.isprintable():
        raise ValueError(raw)
    return with_ascii_domain(raw)


def _object(raw: str) -> dict[str, Any]:
    if not isinstance(found := json.loads(raw), dict):
        raise ValueError(raw)
    return found


_public_hosts = [host.lstrip(".") for host in ALLOWED_HOSTS if host not in {*LOOPBACK_HOSTS, "*"}]
BELFRY_PUBLIC_URL = env.parsed(
    "BELFRY_PUBLIC_URL",
    "",
    "Where people reach Belfry, for links in email and push. Unset: `https://` and the first of "
    "`BELFRY_ALLOWED_HOSTS` that is not loopback, or else the address that an embedded server listens on.",
    addresses.origin,
    "a scheme and a host, such as https://belfry.example.com",
) or (f"https://{_public_hosts[0]}" if _public_hosts else "http://127.0.0.1:8000")
BELFRY_LINK_BASE_URL = env.parsed(
    "BELFRY_LINK_BASE_URL",
    "",
    "Your product's site, to which a relative `url` is joined. Unset: the only one of "
    "`BELFRY_CORS_ORIGINS`, or under a URL prefix `BELFRY_PUBLIC_URL`. Failing those, alerts leave it out.",
    addresses.origin,
    "a scheme and a host, such as https://www.example.com",
)
BELFRY_INBOX_URL = env.parsed(
    "BELFRY_INBOX_URL",
    "",
    "The page that a summary, or a notification without a link, opens. Unset: Belfry's own inbox for a user "
    "with a password, and the front page of your product's site for the others.",
    addresses.page,
    "a full URL, such as https://www.example.com/notifications",
)

BELFRY_OUTBOUND = env.flag(
    "BELFRY_OUTBOUND", True, "Turn it off on a staging system: no alert or webhook then leaves."
)
BELFRY_TRANSPORTS = env.items(
    "BELFRY_TRANSPORTS",
    [],
    "Dotted paths of further `Transport` classes. One replaces a built-in of its name.",
)
BELFRY_OUTBOUND_TIMEOUT = env.seconds(
    "BELFRY_OUTBOUND_TIMEOUT", 10, "How long a provider or a webhook may take to connect, and to answer."
)
BELFRY_OUTBOUND_THREADS = env.integer(
    "BELFRY_OUTBOUND_THREADS", 8, "Calls at once to one provider or webhook, by each worker."
)
BELFRY_OUTBOUND_LEASE = env.seconds(
    "BELFRY_OUTBOUND_LEASE", 30, "How soon another worker takes over the calls of one that died.", minimum=1
)
BELFRY_MAX_RETRY_AFTER = env.seconds(
    "BELFRY_MAX_RETRY_AFTER", _DAY, "The longest `Retry-After` that is honoured in full."
)

BELFRY_PUSH_DELAY = env.seconds(
    "BELFRY_PUSH_DELAY", 10, "How long a connected user has to acknowledge before a push.", minimum=0
)
BELFRY_EMAIL_DELAY = env.seconds(
    "BELFRY_EMAIL_DELAY", 120, "How long something stays unread before an email.", minimum=0
)
BELFRY_SUMMARY_THRESHOLD = env.integer(
    "BELFRY_SUMMARY_THRESHOLD", 10, "Unseen pushes that go one by one. More become one summary."
)
BELFRY_SUMMARY_INTERVAL = env.seconds(
    "BELFRY_SUMMARY_INTERVAL",
    300,
    "How long an unseen push counts towards a summary, and how long after an unseen summary the next comes.",
)
BELFRY_ALERT_ATTEMPTS = env.integer("BELFRY_ALERT_ATTEMPTS", 8, "Attempts at one push or email.")
BELFRY_ALERT_BACKOFF = env.seconds(
    "BELFRY_ALERT_BACKOFF", 5, "The wait before the second attempt. Each later wait is four times as long."
)
BELFRY_TEST_INTERVAL = env.seconds(
    "BELFRY_TEST_INTERVAL", 60, "After a burst, one user may send one test push or email in this time."
)
BELFRY_TEST_BURST = env.integer("BELFRY_TEST_BURST", 5, "Tests at once by one user on one channel.")

BELFRY_MAX_PUSH_DEVICES = env.integer(
    "BELFRY_MAX_PUSH_DEVICES",
    20,
    "Push devices of one user. A further one replaces the one that was last registered longest ago.",
)
BELFRY_BADGE_DELAY = env.seconds(
    "BELFRY_BADGE_DELAY",
    1,
    "How long after reading an app's badge is lowered. Reads in that time share a push.",
)
BELFRY_PUSH_TTL = env.seconds(
    "BELFRY_PUSH_TTL", _DAY, "How long a provider keeps a push for a device that is off.", minimum=1
)
BELFRY_PUSH_CONTENT = env.flag(
    "BELFRY_PUSH_CONTENT",
    True,
    "Turn it off to leave names and text out of every push, whatever users choose.",
)
BELFRY_WEB_PUSH_HOSTS = env.items(
    "BELFRY_WEB_PUSH_HOSTS",
    [
        "fcm.googleapis.com",
        "jmt17.google.com",
        "push.services.mozilla.com",
        "notify.windows.com",
        "push.apple.com",
    ],
    "Push services that browsers may name, each with its subdomains, as `host` or `host:port`.",
)
BELFRY_WEB_PUSH_PRIVATE_NETWORKS = env.parsed(
    "BELFRY_WEB_PUSH_PRIVATE_NETWORKS",
    list[str](),
    "Private addresses or networks at which a push service of your own may be reached.",
    addresses.networks,
    _NETWORKS,
)
BELFRY_FCM_CREDENTIALS_FILE = env.text(
    "BELFRY_FCM_CREDENTIALS_FILE", "", "A Firebase service account's JSON file. It turns FCM on."
)
BELFRY_APNS_KEY_FILE = env.text("BELFRY_APNS_KEY_FILE", "", "An APNs signing key (`.p8`). It turns APNs on.")
BELFRY_APNS_KEY_ID = env.text("BELFRY_APNS_KEY_ID", "", "The id of the APNs signing key.")
BELFRY_APNS_TEAM_ID = env.text("BELFRY_APNS_TEAM_ID", "", "The Apple developer team's id.")
BELFRY_APNS_TOPIC = env.text("BELFRY_APNS_TOPIC", "", "The app's bundle id.")
BELFRY_APNS_SANDBOX = env.flag("BELFRY_APNS_SANDBOX", False, "Use Apple's development servers.")
if BELFRY_APNS_KEY_FILE and not (BELFRY_APNS_KEY_ID and BELFRY_APNS_TEAM_ID and BELFRY_APNS_TOPIC):
    raise BadSettingError(
        "BELFRY_APNS_KEY_FILE", "needs BELFRY_APNS_KEY_ID, BELFRY_APNS_TEAM_ID and BELFRY_APNS_TOPIC as well."
    )
BELFRY_EXPO = env.flag("BELFRY_EXPO", True, "Turn it off to refuse devices of Expo's push service.")
BELFRY_EXPO_ACCESS_TOKEN = env.text(
    "BELFRY_EXPO_ACCESS_TOKEN", "", "An access token, for an Expo project with enhanced push security."
)
BELFRY_EXPO_API = env.parsed(
    "BELFRY_EXPO_API",
    "https://exp.host",
    "The address of Expo's push service.",
    addresses.api,
    "an https:// address",
)

_mail = (
    env.parsed(
        "EMAIL_URL",
        None,
        "The mail server: `smtp://host:25`, `smtp+tls://user:password@host:587` or `smtp+ssl://…:465`. "
        "`filemail://` writes to `mail/` in the data folder, as the demo does. Unset: no email is sent.",
        mail_url.parse,
        "like smtp://host:25, smtp+tls://user:password@host:587 or smtp+ssl://user:password@host:465",
    )
    or mail_url.MailServer()
)
_backend = (
    env.text(
        "BELFRY_EMAIL_BACKEND",
        "",
        "The dotted path of a Django mail backend, to use in place of `EMAIL_URL`'s.",
    )
    or _mail.backend
)
BELFRY_EMAIL_PROVIDER = env.choice(
    "BELFRY_EMAIL_PROVIDER",
    "",
    "A provider whose API sends email in place of `EMAIL_URL`'s server. It needs the extra `anymail`.",
    among=email_providers.NAMES,
)
BELFRY_EMAIL_CALLBACK_LOGIN = env.matching(
    "BELFRY_EMAIL_CALLBACK_LOGIN",
    "The `user:password` that the provider's callbacks must have in their address.",
    "[^:]*:.{16,}",
    "like user:password, with a password of at least 16 characters",
)
_provider: dict[str, Any] = {
    "key": env.text("BELFRY_EMAIL_API_KEY", "", "The provider's API key, or Postmark's server token."),
    "signing_key": env.text(
        "BELFRY_EMAIL_SIGNING_KEY", "", "The key that verifies the callbacks of Mailgun, Resend or SendGrid."
    ),
    "region": env.text("BELFRY_EMAIL_REGION", "", "The region of Amazon SES, such as `eu-west-1`."),
    "api": env.parsed(
        "BELFRY_EMAIL_API",
        "",
        "The address of the provider's API, such as `https://api.eu.mailgun.net/v3`. Unset: its usual one.",
        addresses.api,
        "an https:// address",
    ),
    "options": env.parsed(
        "BELFRY_EMAIL_OPTIONS",
        dict[str, Any](),
        "Further settings of django-anymail for the provider, as JSON and without the provider's prefix.",
        _object,
        'a JSON object, such as {"message_stream": "notifications"}',
    ),
    "secret": BELFRY_EMAIL_CALLBACK_LOGIN,
}
# Mailgun always signs its callbacks, and Anymail takes none of them without the key.
BELFRY_EMAIL_CALLBACKS = bool(
    _provider["signing_key"] or (BELFRY_EMAIL_CALLBACK_LOGIN and BELFRY_EMAIL_PROVIDER != "mailgun")
)
ANYMAIL = {}
if BELFRY_EMAIL_PROVIDER:
    ANYMAIL = email_providers.anymail_settings(
        BELFRY_EMAIL_PROVIDER, **_provider, timeout=BELFRY_OUTBOUND_TIMEOUT
    )
    _backend = f"anymail.backends.{BELFRY_EMAIL_PROVIDER}.EmailBackend"
elif any(_provider.values()):
    raise BadSettingError("BELFRY_EMAIL_PROVIDER", "must be set, since a provider's other variables are.")
BELFRY_EMAIL_CONFIGURED = bool(_backend)
EMAIL_BACKEND = _backend if _backend and BELFRY_OUTBOUND else "django.core.mail.backends.dummy.EmailBackend"
EMAIL_FILE_PATH = _mail.folder or BELFRY_DATA_DIR / "mail"
EMAIL_USE_TLS = _mail.use_tls
EMAIL_USE_SSL = _mail.use_ssl
EMAIL_HOST = _mail.host
EMAIL_PORT = _mail.port
EMAIL_HOST_USER = _mail.user
EMAIL_HOST_PASSWORD = _mail.password
EMAIL_TIMEOUT = BELFRY_OUTBOUND_TIMEOUT
BELFRY_EMAIL_ACCEPT_TIMEOUT = env.seconds(
    "BELFRY_EMAIL_ACCEPT_TIMEOUT",
    600,
    "How long a mail server may take to accept a message that it has been given. Then it is sent again.",
)

_domain = urlsplit(BELFRY_PUBLIC_URL).hostname or ""
DEFAULT_FROM_EMAIL = SERVER_EMAIL = (
    env.parsed(
        "BELFRY_EMAIL_FROM",
        "",
        "The sender of email. Unset: `Belfry <belfry@HOST>`, with the host of `BELFRY_PUBLIC_URL`.",
        _sender,
        "an address, such as Belfry <belfry@example.com>",
    )
    or f"Belfry <belfry@{_domain if _domain[-1].isalpha() and ':' not in _domain else 'localhost'}>"
)
BELFRY_EMAIL_REPLY_TO = env.parsed(
    "BELFRY_EMAIL_REPLY_TO",
    "",
    "Where answers to email go, unless the send, its type or its tenant says. Unset: to the sender.",
    _sender,
    "an address, such as Support <support@example.com>",
)
BELFRY_MAIL_FOLDER_RETENTION = env.seconds(
    "BELFRY_MAIL_FOLDER_RETENTION", 7 * _DAY, "How long email that was written to a folder is kept."
)
BELFRY_EMAIL_ITEMS = env.integer("BELFRY_EMAIL_ITEMS", 10, "Items listed in one email. The rest are counted.")
BELFRY_DIGEST_ITEMS = env.integer(
    "BELFRY_DIGEST_ITEMS", 50, "Items listed in a daily or weekly digest. The rest are counted."
)
BELFRY_VAPID_SUBJECT = env.matching(
    "BELFRY_VAPID_SUBJECT",
    "How a push service can reach you, as `mailto:` or `https:`. Unset: the address of `BELFRY_EMAIL_FROM`.",
    "(mailto:|https://).*",
    "a mailto: or https: address",
) or ("mailto:" + parseaddr(DEFAULT_FROM_EMAIL)[1])

BELFRY_MAX_WEBHOOKS = env.integer("BELFRY_MAX_WEBHOOKS", 20, "Webhooks that may exist.")
BELFRY_WEBHOOK_PRIVATE_NETWORKS = env.parsed(
    "BELFRY_WEBHOOK_PRIVATE_NETWORKS",
    list[str](),
    "Private addresses or networks that webhooks may call. Only these may be called over plain HTTP.",
    addresses.networks,
    _NETWORKS,
)
BELFRY_WEBHOOK_ATTEMPTS = env.integer("BELFRY_WEBHOOK_ATTEMPTS", 12, "Attempts at one webhook call.")
BELFRY_WEBHOOK_BACKOFF = env.seconds(
    "BELFRY_WEBHOOK_BACKOFF", 5, "The wait before the second attempt. Each later wait is four times as long."
)
BELFRY_MAX_BACKOFF = env.seconds(
    "BELFRY_MAX_BACKOFF",
    12 * 3600,
    "The longest wait between attempts at a push, an email or a webhook call.",
)
BELFRY_WEBHOOK_DISABLE_AFTER = env.seconds(
    "BELFRY_WEBHOOK_DISABLE_AFTER", 2 * _DAY, "A webhook that only fails for this long is disabled."
)
BELFRY_WEBHOOK_SECRET_OVERLAP = env.seconds(
    "BELFRY_WEBHOOK_SECRET_OVERLAP",
    _DAY,
    "How long calls are also signed with the old secret after a rotation.",
    minimum=0,
)
BELFRY_WEBHOOK_RETENTION = env.seconds(
    "BELFRY_WEBHOOK_RETENTION", 14 * _DAY, "How long a webhook's calls stay in its log."
)
