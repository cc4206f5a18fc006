"""The site, and pages on other origins."""

from pathlib import Path

from corsheaders.defaults import default_headers

from config.env import Reader, split
from config.settings.base import BASE_DIR
from config.settings.web import BELFRY_URL_PREFIX
from core.http.origins import clean_origin

env = Reader(__name__)

BELFRY_SIGNUP = env.flag(
    "BELFRY_SIGNUP", False, "Lets visitors make an account. Unset: on only with `--demo`."
)
BELFRY_COMMUNITY = env.flag(
    "BELFRY_COMMUNITY", False, "The built-in posts and groups. Unset: on only with `--demo`."
)
BELFRY_DIRECTORY = env.choice(
    "BELFRY_DIRECTORY",
    "everyone" if BELFRY_COMMUNITY else "known",
    "Whom a user can find and start a chat with: the people they share a members-only room with (`known`), "
    "or `everyone`. Unset: `everyone` only with the community.",
    among=["known", "everyone"],
)
BELFRY_PROFILE_EDITS = env.flag(
    "BELFRY_PROFILE_EDITS",
    BELFRY_SIGNUP,
    "Users may change their own name. Off: only an API key or an admin does. Unset: on only with sign-up.",
)
BELFRY_CORS_ORIGINS: list[str] = env.parsed(
    "BELFRY_CORS_ORIGINS",
    [],
    "Origins whose pages may call the API and load the scripts, such as `https://app.example.com`.",
    lambda raw: [*map(clean_origin, split(raw))],
    "a list of origins without paths or wildcards, such as https://app.example.com,http://localhost:3000",
)

# Cookies are never allowed across origins: those pages use tokens.
CORS_ALLOWED_ORIGINS = BELFRY_CORS_ORIGINS
CORS_URLS_REGEX = r"^/(api|static)/"
CORS_ALLOW_HEADERS = [*default_headers, "idempotency-key", "x-request-id"]
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Date", "Retry-After", "X-Request-ID"]


def _folder(raw: str) -> str:
    if not (folder := Path(raw).expanduser().resolve()).is_dir():
        raise ValueError(raw)
    return str(folder)


BELFRY_TEMPLATE_DIR = env.parsed(
    "BELFRY_TEMPLATE_DIR",
    "",
    "A folder whose templates replace Belfry's pages and emails of the same path.",
    _folder,
    "a folder that exists",
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [*filter(None, [BELFRY_TEMPLATE_DIR]), BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["config.site_tags", "django.templatetags.i18n", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "config.site_tags.site_context",
                "notifications.pages.bell.bell_context",
            ],
        },
    }
]

STATIC_URL = f"{BELFRY_URL_PREFIX}/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
# Files are served from where they lie, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = False
WHITENOISE_ALLOW_ALL_ORIGINS = False

LOGIN_URL = f"{BELFRY_URL_PREFIX}/login/"
LOGIN_REDIRECT_URL = f"{BELFRY_URL_PREFIX}/inbox/"
CSRF_FAILURE_VIEW = "accounts.pages.entry.csrf_failure"

BELFRY_MAX_POST_LENGTH = env.integer(
    "BELFRY_MAX_POST_LENGTH", 5000, "Most characters in a community post or comment."
)
BELFRY_MAX_MENTIONS = env.integer(
    "BELFRY_MAX_MENTIONS", 20, "Most people mentioned in one community post or comment."
)
BELFRY_COMMUNITY_RATE = env.number(
    "BELFRY_COMMUNITY_RATE", 1, "Community changes a second by one user: posts, likes, follows and the like."
)
BELFRY_COMMUNITY_BURST = env.integer("BELFRY_COMMUNITY_BURST", 60, "Community changes at once by one user.")

BELFRY_SIGNUPS_PER_HOUR = env.integer("BELFRY_SIGNUPS_PER_HOUR", 30, "Sign-ups an hour from one address.")
BELFRY_RESETS_PER_HOUR = env.integer(
    "BELFRY_RESETS_PER_HOUR", 10, "Password reset emails an hour, asked from one address or for one mailbox."
)
BELFRY_EXPORTS_PER_HOUR = env.integer(
    "BELFRY_EXPORTS_PER_HOUR", 10, "Downloads an hour of one user's own data."
)
BELFRY_REPORTS_PER_HOUR = env.integer("BELFRY_REPORTS_PER_HOUR", 30, "Reports an hour by one user.")
BELFRY_REPORT_RETENTION = env.seconds(
    "BELFRY_REPORT_RETENTION",
    90 * 24 * 3600,
    "How long a report, with its copy of the text and files, is kept after it is resolved.",
)
PASSWORD_RESET_TIMEOUT = int(
    env.seconds("BELFRY_RESET_LINK_LIFETIME", 3600, "How long a password reset link works.", minimum=1)
)
