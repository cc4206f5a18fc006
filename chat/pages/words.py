"""What the messenger's scripts say."""

from django.utils.translation import gettext as _

from chat.pages.refusals import refusals
from core.text.jsontext import Json


def words() -> Json:
    return {
        "copied": _("Copied."),
        "deleted": _("This message was deleted"),
        "failed": _("That could not be loaded."),
        "viewer": _("Picture"),
        "close": _("Close"),
        "previous": _("Previous picture"),
        "next": _("Next picture"),
        "download": _("Download"),
        "emoji": _("Emoji"),
        "findEmoji": _("Find an emoji"),
        "noEmoji": _("No emoji matches."),
        "refusals": refusals(),
    }
