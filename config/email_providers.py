"""Turns the BELFRY_EMAIL_ variables into the settings of django-anymail."""

from typing import Any

from config.env import BadSettingError

# These are Anymail's names for each provider's key, and for the key that verifies its callbacks.
_KEYS = {
    "amazon_ses": (None, None),
    "mailgun": ("API_KEY", "WEBHOOK_SIGNING_KEY"),
    "postmark": ("SERVER_TOKEN", None),
    "resend": ("API_KEY", "SIGNING_SECRET"),
    "sendgrid": ("API_KEY", "TRACKING_WEBHOOK_VERIFICATION_KEY"),
}
NAMES = list(_KEYS)


def anymail_settings(
    provider: str,
    *,
    key: str,
    signing_key: str,
    secret: str,
    api: str,
    region: str,
    options: dict[str, Any],
    timeout: float,
) -> dict[str, Any]:
    key_name, signing_name = _KEYS[provider]
    is_ses = provider == "amazon_ses"
    for name, given, is_wanted in (("API_KEY", key, not is_ses), ("REGION", region, is_ses)):
        if bool(given) != is_wanted:
            raise BadSettingError(
                f"BELFRY_EMAIL_{name}", f"is {'needed' if is_wanted else 'not used'} by {provider}."
            )
    if signing_key and not signing_name:
        raise BadSettingError(
            "BELFRY_EMAIL_SIGNING_KEY", f"is not used by {provider}. Set BELFRY_EMAIL_CALLBACK_LOGIN instead."
        )
    own: dict[Any, Any] = {key_name: key, signing_name: signing_key, "API_URL": api}
    if is_ses:
        # Belfry retries by itself, and boto3 would do it on a thread that others are waiting for.
        config = {"connect_timeout": timeout, "read_timeout": timeout, "retries": {"total_max_attempts": 1}}
        own = {"CLIENT_PARAMS": {"region_name": region, "endpoint_url": api or None, "config": config}}
    own |= {name.upper(): value for name, value in options.items()}
    named = {f"{provider.upper()}_{name}": value for name, value in own.items() if value != ""}
    return {**named, "REQUESTS_TIMEOUT": timeout, "WEBHOOK_SECRET": [secret] if secret else []}
