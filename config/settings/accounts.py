"""Logins, tokens and request limits."""

from datetime import timedelta

from django.conf import global_settings

from config import addresses
from config.env import BadSettingError, Reader
from config.settings.base import SECRET_KEY_MIN_LENGTH

env = Reader(__name__)

BELFRY_ACCESS_TOKEN_LIFETIME = env.seconds(
    "BELFRY_ACCESS_TOKEN_LIFETIME", 3600, "How long an access token works.", minimum=1
)
BELFRY_REFRESH_TOKEN_LIFETIME = env.seconds(
    "BELFRY_REFRESH_TOKEN_LIFETIME", 30 * 24 * 3600, "How long a refresh token works.", minimum=1
)
BELFRY_TOKEN_ISSUER = env.text("BELFRY_TOKEN_ISSUER", "belfry", "The `iss` of Belfry's own tokens.")
BELFRY_TOKEN_AUDIENCE = env.text("BELFRY_TOKEN_AUDIENCE", "belfry", "The `aud` of Belfry's own tokens.")

BELFRY_TOKEN_LEEWAY = env.seconds(
    "BELFRY_TOKEN_LEEWAY", 30, "How far ahead the clock of the server that issued a token may be.", minimum=0
)
BELFRY_KEY_RATE = env.number("BELFRY_KEY_RATE", 50_000, "REST calls a second for one API key.")
BELFRY_KEY_BURST = env.integer("BELFRY_KEY_BURST", 100_000, "REST calls at once for one API key.")
BELFRY_USER_RATE = env.number("BELFRY_USER_RATE", 50, "REST calls a second for one user.")
BELFRY_USER_BURST = env.integer("BELFRY_USER_BURST", 1000, "REST calls at once for one user.")
BELFRY_ADDRESS_RATE = env.number(
    "BELFRY_ADDRESS_RATE", 100, "Logins, token refreshes and refused credentials a second from one address."
)
BELFRY_ADDRESS_BURST = env.integer(
    "BELFRY_ADDRESS_BURST", 2000, "Logins, token refreshes and refused credentials at once from one address."
)

AXES_FAILURE_LIMIT = env.integer(
    "BELFRY_LOGIN_ATTEMPTS", 10, "Wrong passwords for one name from one address before logins pause."
)
BELFRY_LOGIN_PAUSE = env.seconds(
    "BELFRY_LOGIN_PAUSE", 300, "How long logins pause after too many wrong passwords.", minimum=1
)
AXES_COOLOFF_TIME = timedelta(seconds=BELFRY_LOGIN_PAUSE)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "accounts.logins.attempted_from"
AXES_LOCKOUT_CALLABLE = "accounts.logins.locked_out"
AXES_USERNAME_CALLABLE = "accounts.logins.attempted_name"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True

AUTH_USER_MODEL = "accounts.User"
# Each stored session names its backend by this path, so moving the class would log everyone out.
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "accounts.logins.NameOrEmailBackend"]
PASSWORD_HASHERS = ["accounts.auth.hashers.PBKDF2PasswordHasher", *global_settings.PASSWORD_HASHERS[1:]]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username", "display_name", "email"]},
    },
    {"NAME": "accounts.auth.revocation.RevokeOnPasswordChange"},
]

SIMPLE_JWT = {
    "ACCESS_TOKEN_LIFETIME": timedelta(seconds=BELFRY_ACCESS_TOKEN_LIFETIME),
    "REFRESH_TOKEN_LIFETIME": timedelta(seconds=BELFRY_REFRESH_TOKEN_LIFETIME),
    "ISSUER": BELFRY_TOKEN_ISSUER,
    "AUDIENCE": BELFRY_TOKEN_AUDIENCE,
    "USER_ID_CLAIM": "sub",
    "LEEWAY": BELFRY_TOKEN_LEEWAY,
}

_SECRET_ALGORITHMS = ["HS256", "HS384", "HS512"]
_KEY_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]


BELFRY_JWT_SECRET = env.text("BELFRY_JWT_SECRET", "", "Accept your own JWTs, signed with this shared secret.")
BELFRY_JWT_PREVIOUS_SECRET = env.text(
    "BELFRY_JWT_PREVIOUS_SECRET",
    "",
    "The old shared secret, which is still accepted while you change to a new one.",
)
BELFRY_JWT_JWKS_URL = env.parsed(
    "BELFRY_JWT_JWKS_URL",
    "",
    "Accept your own JWTs, signed with a key that is published here.",
    addresses.secure,
    "an https:// address, or an http:// one on localhost",
)
BELFRY_JWT_ISSUER = env.text("BELFRY_JWT_ISSUER", "", "The `iss` that your JWTs must have.")
BELFRY_JWT_AUDIENCE = env.text("BELFRY_JWT_AUDIENCE", "", "The `aud` that your JWTs must have.")
BELFRY_JWT_CLIENTS = env.items(
    "BELFRY_JWT_CLIENTS",
    [],
    "Accept JWTs that have no `aud` if their `client_id` (Cognito) or `azp` (Clerk) is one of these.",
)
BELFRY_JWT_ALGORITHMS = env.items(
    "BELFRY_JWT_ALGORITHMS", [], "How your JWTs may be signed. Unset: HS256 with a secret, RS256 with JWKS."
) or ["RS256" if BELFRY_JWT_JWKS_URL else "HS256"]
BELFRY_JWT_USER_CLAIM = env.text("BELFRY_JWT_USER_CLAIM", "sub", "The claim that holds the user's id.")
BELFRY_JWT_SESSION_CLAIMS = env.items(
    "BELFRY_JWT_SESSION_CLAIMS",
    ["sid", "origin_jti", "session_id"],
    "The first of these that a JWT has names its session. Logging out removes that session's push devices.",
)
BELFRY_JWT_CREATE_USERS = env.flag(
    "BELFRY_JWT_CREATE_USERS", False, "Create a user when a JWT of yours first names them."
)
BELFRY_JWT_LEEWAY = env.seconds(
    "BELFRY_JWT_LEEWAY", 30, "How far ahead of Belfry's clock your issuer's may be.", minimum=0
)
BELFRY_JWT_JWKS_LIFETIME = env.seconds("BELFRY_JWT_JWKS_LIFETIME", 300, "How often your keys are fetched.")
BELFRY_JWT_JWKS_GRACE = env.seconds(
    "BELFRY_JWT_JWKS_GRACE",
    24 * 3600,
    "How much longer your last keys are used while they cannot be fetched.",
    minimum=0,
)
BELFRY_JWT_JWKS_PAUSE = env.seconds(
    "BELFRY_JWT_JWKS_PAUSE", 5, "The wait after a fetch that failed, or that an unknown key id caused."
)
BELFRY_JWT_JWKS_TIMEOUT = env.seconds("BELFRY_JWT_JWKS_TIMEOUT", 3, "How long a fetch waits for an answer.")


def _check_own_tokens() -> None:
    if not (BELFRY_JWT_SECRET or BELFRY_JWT_JWKS_URL):
        if BELFRY_JWT_ISSUER or BELFRY_JWT_CLIENTS or BELFRY_JWT_PREVIOUS_SECRET or BELFRY_JWT_CREATE_USERS:
            raise BadSettingError(
                "BELFRY_JWT_SECRET", "or BELFRY_JWT_JWKS_URL must be set to accept your JWTs."
            )
        return
    if BELFRY_JWT_SECRET and BELFRY_JWT_JWKS_URL:
        raise BadSettingError("BELFRY_JWT_SECRET", "and BELFRY_JWT_JWKS_URL are both set. Choose one.")
    reason = "so that tokens meant for another service are refused."
    if not BELFRY_JWT_ISSUER:
        raise BadSettingError("BELFRY_JWT_ISSUER", f"must be set, {reason}")
    if not (BELFRY_JWT_AUDIENCE or BELFRY_JWT_CLIENTS):
        raise BadSettingError(
            "BELFRY_JWT_AUDIENCE", f"must be set, or BELFRY_JWT_CLIENTS for tokens without aud, {reason}"
        )
    if BELFRY_JWT_ISSUER == BELFRY_TOKEN_ISSUER:
        raise BadSettingError(
            "BELFRY_JWT_ISSUER", "must differ from BELFRY_TOKEN_ISSUER, which is Belfry's own."
        )
    allowed = _SECRET_ALGORITHMS if BELFRY_JWT_SECRET else _KEY_ALGORITHMS
    if not set(BELFRY_JWT_ALGORITHMS) <= set(allowed):
        raise BadSettingError("BELFRY_JWT_ALGORITHMS", f"must be among {', '.join(allowed)}.")
    secrets = {
        "BELFRY_JWT_SECRET": BELFRY_JWT_SECRET,
        "BELFRY_JWT_PREVIOUS_SECRET": BELFRY_JWT_PREVIOUS_SECRET,
    }
    for name, secret in secrets.items():
        if secret and len(secret) < SECRET_KEY_MIN_LENGTH:
            raise BadSettingError(name, f"must have at least {SECRET_KEY_MIN_LENGTH} characters.")
        if secret.startswith(("-----BEGIN", "ssh-")):
            raise BadSettingError(name, "holds a key, not a shared secret. Use BELFRY_JWT_JWKS_URL for keys.")


_check_own_tokens()
