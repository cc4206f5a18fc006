"""Signed links to attachments, for an `<img>` or a download, which can send no header."""

import time
from datetime import UTC, datetime

from django.conf import settings
from django.core import signing

from accounts.models import User
from chat.models import Attachment
from chat.selectors.access import NoSuchAttachment, attachment_for
from core.errors import Forbidden


def sign(attachment: Attachment, holder: User) -> tuple[str, datetime]:
    """Returns a token for this file alone, and the time at which it expires."""
    expires = int(time.time() + settings.BELFRY_CHAT_FILE_LINK_LIFETIME)
    token = _signer(attachment.id).sign_object([holder.id, _stamp_of(holder), expires])
    return token, datetime.fromtimestamp(expires, UTC)


def attachment_behind(attachment_id: str, token: str) -> Attachment:
    """The token only names its holder. Whether they may have the file is asked again each time."""
    try:
        user_id, stamp, expires = _signer(attachment_id).unsign_object(token)
    except signing.BadSignature:
        raise NoSuchAttachment from None
    if time.time() >= expires:
        raise Forbidden("This link has expired. Ask for a new one.", code="link_expired")
    holder = User.objects.filter(id=user_id, is_active=True).first()
    if holder is None or stamp != _stamp_of(holder):
        raise NoSuchAttachment
    return attachment_for(holder, attachment_id)


def _signer(attachment_id: object) -> signing.Signer:
    return signing.Signer(salt=f"chat.links/{attachment_id}")


def _stamp_of(holder: User) -> str:
    """It changes when all of the user's logins are ended."""
    return _signer("stamp").signature(holder.stamp)[:8]
