"""Emoji on messages."""

import re

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import either_blocks
from chat import events
from chat.models import MAX_EMOJI_LENGTH, Message, Reaction
from chat.services import guards, messages
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from realtime.events import log

# Whole blocks, not a list, so that emoji newer than this Python's Unicode tables work too.
_PICTURE = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
    "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"  # presentation, skin tone, a region's tags
)
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*][\ufe0e\ufe0f]?\u20e3"
_EMOJI = re.compile(f"{_FLAG}|{_KEYCAP}|{_PICTURE}(\u200d{_PICTURE})*")
_SELECTORS = re.compile("[\ufe0e\ufe0f]")


@atomic
def react(user: User, message: Message, *, emoji: str, active: bool = True) -> None:
    """Adds the user's reaction, or takes it back."""
    if len(emoji) > MAX_EMOJI_LENGTH or not _EMOJI.fullmatch(emoji):
        raise Invalid.field("emoji", _("Send one emoji."))
    guards.lock(message.chat)
    guards.speak(message.chat, user)
    if active and message.sender_id and either_blocks(user.id, message.sender_id):
        raise guards.Blocked
    messages.reload(message)
    messages.require_not_deleted(message)
    emoji = _as_first_written(emoji, message)
    reaction = message.reactions.filter(user=user, emoji=emoji).first()
    reaction = reaction or Reaction(message=message, user=user, emoji=emoji, active=False)
    if reaction.active == active:
        return
    others = message.reactions.filter(active=True).exclude(emoji=emoji).values("emoji").distinct()
    if active and others.count() >= settings.BELFRY_CHAT_MAX_REACTIONS:
        raise Conflict(
            "This message has no room for another emoji. Pick one it has.", code="too_many_reactions"
        )
    reaction.active = active
    reaction.save()
    log.append([events.reacted(message.chat, reaction)])


def _as_first_written(emoji: str, message: Message) -> str:
    """Keyboards differ in whether they add a variation selector. A message keeps to the first spelling."""
    bare = _SELECTORS.sub("", emoji)
    spellings = message.reactions.values_list("emoji", flat=True).distinct()
    return next((spelling for spelling in spellings if _SELECTORS.sub("", spelling) == bare), emoji)
