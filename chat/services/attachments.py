"""Files. One is uploaded first, and then sent with a message."""

import re
import unicodedata
from collections.abc import Sequence
from io import BytesIO
from os.path import splitext
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from chat.models import MAX_FILE_NAME_LENGTH, Attachment, Chat, Message
from chat.selectors.access import as_uuid
from chat.services import guards, images, locations
from core.db.batches import one_by_one
from core.db.transactions import atomic
from core.errors import Conflict, Forbidden, Invalid, TooLarge
from core.http import thread_pools

_OTHER = "application/octet-stream"  # only ever a download
# Invisible, but part of the spelling in Persian, Indic scripts, Mongolian and emoji. None follows ASCII.
_JOINERS = re.compile("[\u200c\u200d\u180e\U000e0020-\U000e007f]")


class Prepared(File):
    """A file as it will be stored."""

    content_type = _OTHER
    thumbnail = b""


def prepare(file: File) -> Prepared:
    """Cleaning a picture or a video is slow, so a caller with a transaction does it first."""
    if isinstance(file, Prepared):
        return file
    if not settings.BELFRY_CHAT_MAX_ATTACHMENTS:
        raise Forbidden("Files are turned off on this server.", code="attachments_off")
    if not file.size:
        raise Invalid.field("file", _("This file is empty."))
    if file.size > settings.BELFRY_MAX_UPLOAD_BYTES:
        problem = _("At most %(count)s bytes.") % {"count": settings.BELFRY_MAX_UPLOAD_BYTES}
        raise TooLarge(f"The file is too large. {problem}", fields={"file": [problem]})
    name, start = file.name or "", file.read(images.START_LENGTH)
    file.seek(0)
    if locations.may_be_in(start) and not images.is_picture(start):
        thread_pools.move_to(thread_pools.UPLOADS)
        return Prepared(locations.removed_from(file), name)
    if not images.is_picture(start):
        return Prepared(file, name)
    thread_pools.move_to(thread_pools.UPLOADS)
    picture = images.clean(file.read())
    prepared = Prepared(
        BytesIO(picture.content), splitext(name)[0] + picture.new_suffix if picture.new_suffix else name
    )
    prepared.content_type, prepared.thumbnail = picture.content_type, picture.thumbnail
    return prepared


def upload(*, user: User, chat: Chat, file: File) -> Attachment:
    guards.require_voice(chat, user)
    if (
        Attachment.objects.filter(uploader=user, message=None).count()
        >= settings.BELFRY_CHAT_MAX_UNSENT_FILES
    ):
        raise Conflict("Send or remove the files that you have uploaded first.", code="too_many_unsent_files")
    file = prepare(file)
    attachment = Attachment(
        chat=chat,
        uploader=user,
        name=clean_name(file.name or ""),
        content_type=file.content_type,
        size=file.size,
    )
    try:
        attachment.file.save(attachment.name, file, save=False)
        if file.thumbnail:
            attachment.thumbnail.save(attachment.name, ContentFile(file.thumbnail), save=False)
        attachment.save(force_insert=True)
    except Exception:
        _delete_files(attachment)
        raise
    return attachment


def lock_unsent(attachment_ids: Sequence[str]) -> dict[UUID | None, Attachment]:
    """Returns those of the files that no message has yet. The lock keeps them from being discarded."""
    if not attachment_ids:
        return {}
    unsent = Attachment.objects.filter(id__in=set(map(as_uuid, attachment_ids)), message=None)
    return {attachment.id: attachment for attachment in unsent.order_by("id").select_for_update(no_key=True)}


def take(
    message: Message, attachment_ids: Sequence[str], unsent: dict[UUID | None, Attachment]
) -> list[Attachment]:
    """Moves the message's files out of `unsent`, all of them or none. `save_taken` stores that."""
    if not (wanted := set(map(as_uuid, attachment_ids))):
        return []
    if len(wanted) > settings.BELFRY_CHAT_MAX_ATTACHMENTS:
        raise Invalid.field("attachments", f"At most {settings.BELFRY_CHAT_MAX_ATTACHMENTS} files.")
    files = [
        attachment
        for attachment in unsent.values()
        if attachment.id in wanted
        and (attachment.chat_id, attachment.uploader_id) == (message.chat_id, message.sender_id)
    ]
    if len(files) != len(wanted):
        raise Invalid.field("attachments", "Upload each file to this chat first. A file is sent once.")
    for attachment in files:
        attachment.message_id = message.id
        del unsent[attachment.id]
    return files


def save_taken(files: Sequence[Attachment]) -> None:
    if files:
        Attachment.objects.bulk_update(files, ["message"])


def discard(user: User, attachment: Attachment) -> None:
    """Deletes a file that its uploader no longer means to send."""
    if not destroy(Attachment.objects.filter(id=attachment.id, uploader=user, message=None)):
        raise Conflict("This file has been sent. Delete its message.", code="attachment_sent")


def destroy(attachments: QuerySet[Attachment]) -> int:
    return sum(
        _destroy(attachments.filter(id=attachment_id))
        for attachment_id in one_by_one(attachments.values_list("id", flat=True))
    )


@atomic
def _destroy(one: QuerySet[Attachment]) -> bool:
    """The lock keeps it from being sent meanwhile. The file goes first, so a failure leaves the row."""
    attachment = one.select_for_update(of=["self"]).first()
    if attachment is None:
        return False
    _delete_files(attachment)
    attachment.delete()
    return True


def _delete_files(attachment: Attachment) -> None:
    attachment.thumbnail.delete(save=False)
    attachment.file.delete(save=False)


def clean_name(name: str) -> str:
    """Returns the name without a folder, or the invisible characters that can disguise an extension."""
    kept: list[str] = []
    for character in re.split(r"[/\\]", name)[-1]:
        is_needed = _JOINERS.match(character) and kept and not kept[-1].isascii()
        if is_needed or unicodedata.category(character) not in {"Cc", "Cf", "Cs", "Zl", "Zp"}:
            kept.append(character)
    return "".join(kept).strip(" .")[-MAX_FILE_NAME_LENGTH:] or "file"
