"""Logins, tokens and request limits."""

from datetime import timedelta

from config.env import Reader

env = Reader(__name__)

BELFRY_ACCESS_TOKEN_LIFETIME = env.seconds(
    "BELFRY_ACCESS_TOKEN_LIFETIME", 3600, "How long an access token works.", minimum=1
)
BELFRY_REFRESH_TOKEN_LIFETIME = env.seconds(
    "BELFRY_REFRESH_TOKEN_LIFETIME", 30 * 24 * 3600, "How long a refresh token works.", minimum=1
)
BELFRY_TOKEN_ISSUER = env.text("BELFRY_TOKEN_ISSUER", "belfry", "The `iss` of Belfry's own tokens.")
BELFRY_TOKEN_AUDIENCE = env.text("BELFRY_TOKEN_AUDIENCE", "belfry", "The `aud` of Belfry's own tokens.")

BELFRY_KEY_RATE = env.number("BELFRY_KEY_RATE", 2000, "REST calls a second for one API key.")
BELFRY_KEY_BURST = env.integer("BELFRY_KEY_BURST", 20_000, "REST calls at once for one API key.")
BELFRY_USER_RATE = env.number("BELFRY_USER_RATE", 50, "REST calls a second for one user.")
BELFRY_USER_BURST = env.integer("BELFRY_USER_BURST", 1000, "REST calls at once for one user.")
BELFRY_ADDRESS_RATE = env.number(
    "BELFRY_ADDRESS_RATE", 100, "Logins, token refreshes and refused credentials a second from one address."
)
BELFRY_ADDRESS_BURST = env.integer("BELFRY_ADDRESS_BURST", 2000, "The same, at once.")

AXES_FAILURE_LIMIT = env.integer(
    "BELFRY_LOGIN_ATTEMPTS", 10, "Wrong passwords for one name from one address before logins pause."
)
BELFRY_LOGIN_PAUSE = env.seconds("BELFRY_LOGIN_PAUSE", 300, "How long logins then pause.", minimum=1)
AXES_COOLOFF_TIME = timedelta(seconds=BELFRY_LOGIN_PAUSE)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "accounts.logins.locked_out"
AXES_USERNAME_CALLABLE = "accounts.logins.attempted_name"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "accounts.logins.NameOrEmailBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.revocation.RevokeOnPasswordChange"},
]

SIMPLE_JWT = {
    "ACCESS_TOKEN_LIFETIME": timedelta(seconds=BELFRY_ACCESS_TOKEN_LIFETIME),
    "REFRESH_TOKEN_LIFETIME": timedelta(seconds=BELFRY_REFRESH_TOKEN_LIFETIME),
    "ISSUER": BELFRY_TOKEN_ISSUER,
    "AUDIENCE": BELFRY_TOKEN_AUDIENCE,
    "USER_ID_CLAIM": "sub",
}
