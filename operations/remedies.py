"""What support staff can do about each reason for a non-delivery. Most are the user's own settings."""

from notifications.models import Reason
from notifications.transports.base import ACCOUNT_FAULTS

_IN_SETTINGS = "They can change that in their notification settings."
_IN_QUIET = "They can change that under Quiet and mutes, in their settings."
_FOR_OPERATOR = "Ask whoever runs this server to run `belfry doctor`."

_REMEDIES: dict[str, str] = {
    Reason.UNKNOWN_USER: "Your backend must create a user before it sends to them.",
    Reason.INACTIVE: "An admin who may change users can activate the account.",
    Reason.BLOCKED: "They can lift the block under Blocked people, in their settings.",
    Reason.DUPLICATE: "If both should arrive, your backend must give each its own dedupe_key.",
    "no_address": "They, or your backend, can add an address to their account.",
    "bad_address": "They, or your backend, must correct the address.",
    "suppressed": "Once the address works and wants email, delete it under Suppressions.",
    **dict.fromkeys(ACCOUNT_FAULTS, _FOR_OPERATOR),
    **dict.fromkeys(
        [Reason.MUTED_TYPE, Reason.IN_APP_DISABLED, Reason.CHANNEL_DISABLED, "unsubscribed", "digest"],
        _IN_SETTINGS,
    ),
    **dict.fromkeys([Reason.MUTED_ENTITY, Reason.MUTED_ROOM, Reason.QUIET_HOURS, Reason.PAUSED], _IN_QUIET),
    **dict.fromkeys(["no_device", "unregistered"], "They can turn on push in their browser or app."),
    **dict.fromkeys([Reason.ERROR, "not_configured", "outbound_off"], _FOR_OPERATOR),
}


def remedy(reason: str, *, has_failed: bool = False) -> str:
    return _REMEDIES.get(reason, _FOR_OPERATOR if has_failed else "")
