"""What is kept of deleted messages and unsent files, and for how long."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from chat.models import Attachment, Revision
from chat.services import attachments
from core.db.batches import delete_in_batches


def revisions_for(staff: User) -> QuerySet[Revision]:
    """Those of deleted messages need the permission, and cannot be read once they are due to be purged."""
    readable = Q(deleted_at=None)
    if staff.has_perm("chat.read_deleted_message"):
        readable |= Q(deleted_at__gt=_ago(settings.BELFRY_CHAT_DELETED_RETENTION))
    return Revision.objects.filter(readable)


def purge() -> None:
    expired = _ago(settings.BELFRY_CHAT_DELETED_RETENTION)
    revisions = Revision.objects.filter(deleted_at__lte=expired)
    # Every deleted message has a revision, so those lead to its files, and must go last.
    attachments.destroy(Attachment.objects.filter(message__in=revisions.values("message")))
    delete_in_batches(revisions)
    abandoned = _ago(settings.BELFRY_CHAT_UNSENT_RETENTION)
    attachments.destroy(Attachment.objects.filter(message=None, created_at__lte=abandoned))


def _ago(seconds: float) -> datetime:
    return timezone.now() - timedelta(seconds=seconds)
