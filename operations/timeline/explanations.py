"""What each reason of a delivery means, and what staff can do about it.

A test finds every reason in the code, and fails for one that is missing here.
"""

from typing import NamedTuple

from notifications.models import Reason
from notifications.transports import base


class Explanation(NamedTuple):
    meaning: str
    remedy: str = ""


_IN_SETTINGS = "They can change that in their notification settings."
_IN_QUIET = "They can change that under Quiet and mutes, in their settings."
_FOR_OPERATOR = "Ask whoever runs this server to run `belfry doctor`."
_NEW_ADDRESS = "They, or your backend, must correct the address."
_NEW_DEVICE = "They can turn on push in their browser or app."
_IF_IT_LASTS = "If this keeps happening, look at the provider's status page."

EXPLANATIONS: dict[str, Explanation] = {
    Reason.UNKNOWN_USER: Explanation(
        "No user had this id.", "Your backend must create a user before it sends to them."
    ),
    Reason.INACTIVE: Explanation(
        "Their account was deactivated.", "An admin who may change users can activate the account."
    ),
    Reason.NO_ACCESS: Explanation(
        "They could not see the room that it is about.",
        "Add them to the room. A farewell to someone who has left needs `outlives_access`.",
    ),
    Reason.SELF: Explanation("They are its actor, and nobody is told of their own action."),
    Reason.BLOCKED: Explanation(
        "They had blocked its actor.", "They can lift the block under Blocked people, in their settings."
    ),
    Reason.MUTED_TYPE: Explanation("They had muted this type.", _IN_SETTINGS),
    Reason.MUTED_ENTITY: Explanation("They had muted what it is about.", _IN_QUIET),
    Reason.MUTED_ROOM: Explanation("They had muted its room or chat.", _IN_QUIET),
    Reason.IN_APP_DISABLED: Explanation("They had turned off notifications in the app.", _IN_SETTINGS),
    Reason.CHANNEL_DISABLED: Explanation("This channel was off for this type."),
    Reason.QUIET_HOURS: Explanation("It came in their quiet hours.", _IN_QUIET),
    Reason.PAUSED: Explanation("They had paused their notifications.", _IN_QUIET),
    Reason.DUPLICATE: Explanation(
        "It repeated a recent notification, and updated that one.",
        "If both should arrive, your backend must give each its own dedupe_key.",
    ),
    Reason.REPLACED: Explanation("A newer notification took its place."),
    Reason.THROTTLED: Explanation(
        "They had already had as many of this type as its throttle allows.", "The type's page has the limit."
    ),
    Reason.RETRACTED: Explanation("It was retracted, or its `expires_at` had passed."),
    Reason.CANCELLED: Explanation("The send was cancelled first."),
    Reason.DELETED: Explanation("They had deleted it."),
    Reason.ERASED: Explanation("The account of its actor was erased."),
    Reason.EXPIRED: Explanation("It was older than notifications are kept."),
    Reason.ERROR: Explanation("The server failed while it worked on this.", _FOR_OPERATOR),
    # These stop an alert before a provider is called.
    "acknowledged": Explanation("One of their devices already had it, so it needed no push."),
    "archived": Explanation("They had archived it."),
    "read": Explanation("They had already read it."),
    "snoozed": Explanation("They had snoozed it."),
    "removed": Explanation("What it is about had been removed."),
    "left_chat": Explanation("They had left the chat."),
    "summary": Explanation("It is part of a summary of several notifications."),
    "copy_refused": Explanation(
        "They got it, but the mail server refused an address in cc or bcc.", "The mail server's log names it."
    ),
    "digest": Explanation("It waits for their digest.", _IN_SETTINGS),
    "unsubscribed": Explanation("They had unsubscribed from all email.", _IN_SETTINGS),
    "suppressed": Explanation(
        "Their address was on the list of suppressed addresses.",
        "Once the address works and wants email, delete it under Suppressed addresses.",
    ),
    "no_address": Explanation(
        "Their account had no address for this channel.", "They, or your backend, can add one."
    ),
    "no_device": Explanation("They had no device for this channel.", _NEW_DEVICE),
    "set_up_later": Explanation("This channel was off for them then, or had no address or device yet."),
    "daily_cap": Explanation("They had already had the most SMS for one day."),
    base.STOPPED: Explanation("They had answered STOP.", "They can answer START."),
    "not_configured": Explanation("This server has no provider for this channel.", _FOR_OPERATOR),
    "outbound_off": Explanation("This server sends nothing outward, as BELFRY_OUTBOUND is off."),
    "template_error": Explanation(
        "The type's email could not be written from this send.", "Try the send in the type's preview."
    ),
    "transport_fault": Explanation("The server failed while it called the provider.", _FOR_OPERATOR),
    # These come from a provider.
    "bad_address": Explanation("Their address cannot be used.", _NEW_ADDRESS),
    "bounced": Explanation("It bounced.", _NEW_ADDRESS),
    "rejected": Explanation("The provider did not accept it.", "The provider's own log says why."),
    "unregistered": Explanation("Their device accepts push no more, and was removed.", _NEW_DEVICE),
    "too_large": Explanation("It was too large for the provider.", "Send less text or `push_data`."),
    "unsupported": Explanation(
        "The email provider does not support something that this email has.",
        "Leave out its headers, copies or attachments.",
    ),
    "endpoint_refused": Explanation(
        "Their browser's push service is not one that this server may call.", _FOR_OPERATOR
    ),
    "https_required": Explanation("The provider's address does not use HTTPS.", _FOR_OPERATOR),
    "private_address": Explanation("The provider's address is in a private network.", _FOR_OPERATOR),
    "rate_exceeded": Explanation("The provider asked for fewer messages to this device."),
    "expo_error": Explanation("Expo reported an error.", _IF_IT_LASTS),
    "timeout": Explanation("The provider did not answer in time.", _IF_IT_LASTS),
    "unreachable": Explanation("The provider could not be reached.", _FOR_OPERATOR),
    "tls_error": Explanation("No secure connection to the provider could be made.", _FOR_OPERATOR),
    base.LOGIN_FAILED: Explanation("The provider refused this server's login.", _FOR_OPERATOR),
    base.SENDER_REFUSED: Explanation("The provider refused the sender.", _FOR_OPERATOR),
    base.QUOTA_EXCEEDED: Explanation("The account with the provider has used its quota.", _FOR_OPERATOR),
    base.ACCOUNT_REFUSED: Explanation("The provider refused this server's account.", _FOR_OPERATOR),
}
# Each of these starts a reason that ends in a provider's own code.
FAMILIES = {
    "smtp_": Explanation("The mail server answered {code}.", "If the address is wrong, correct it."),
    "http_": Explanation("The provider answered with the HTTP status {code}.", _IF_IT_LASTS),
    "twilio_": Explanation("Twilio reported the error {code}.", "Twilio's list of errors says what to do."),
    "slack_": Explanation("Slack reported the error {code}.", "Slack's list of errors says what to do."),
}


def explain(reason: str) -> Explanation:
    """An adopter's transport may give a reason of its own, which is shown as it is."""
    if reason in EXPLANATIONS:
        return EXPLANATIONS[reason]
    for start, family in FAMILIES.items():
        if reason.startswith(start):
            return family._replace(meaning=family.meaning.format(code=reason.removeprefix(start)))
    return Explanation(f"The provider gave the reason “{reason}”." if reason else "")
