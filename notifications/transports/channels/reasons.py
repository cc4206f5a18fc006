"""Says why an alert did not go, in words for its reader."""

from django.utils.translation import gettext_lazy as _

from notifications.models import Reason
from notifications.transports.base import ACCOUNT_FAULTS
from notifications.transports.channels.registry import all_channels

_REFUSED = _("The provider did not accept it")
_SENTENCES = {
    **dict(Reason.choices),
    **dict.fromkeys(ACCOUNT_FAULTS, _("The provider is refusing messages from this server")),
    "acknowledged": _("It had already reached one of your devices"),
    "archived": _("You archived it"),
    "bad_address": _("Your address cannot be used"),
    "bounced": _("It could not be delivered to your address"),
    "left_chat": _("You are no longer in the chat"),
    "no_address": _("Your account has no address for it"),
    "no_device": _("No device is set up for it"),
    "not_configured": _("This server is not set up for it"),
    "outbound_off": _("This server sends nothing outward"),
    "read": _("You had already read it"),
    "rejected": _REFUSED,
    "removed": _("It was removed"),
    "snoozed": _("You snoozed it"),
    "summary": _("It is part of a summary"),
    "timeout": _("The provider did not answer in time"),
    "unreachable": _("The provider could not be reached"),
    "unregistered": _("The device no longer accepts it"),
}


def sentence(reason: str, channel: str) -> str:
    """Any other code, such as http_503 or smtp_550, is shown as it is."""
    if (known := all_channels().get(channel)) and reason in known.sentences:
        return str(known.sentences[reason])
    if not reason or reason in _SENTENCES:
        return str(_SENTENCES.get(reason, ""))
    if reason.startswith(("http_", "smtp_")):
        return f"{_REFUSED} ({reason})"
    return reason.replace("_", " ").capitalize()
