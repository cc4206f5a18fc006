"""Writes email to a folder, for development without a mail server."""

import time
from collections.abc import Sequence
from contextlib import suppress
from email import message_from_bytes
from email.utils import getaddresses
from pathlib import Path

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from accounts.people.email_addresses import with_ascii_domain
from core.ids import new_id
from notifications.transports.providers.email.backend import with_ascii_domains


class FolderBackend(BaseEmailBackend):
    """Writes one `.eml` file for each message, which any mail program opens. Their names sort by time."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = Path(settings.EMAIL_FILE_PATH)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for message in email_messages:
            draft = folder / f".{new_id()}"
            draft.touch(0o600)
            draft.write_bytes(with_ascii_domains(message).message().as_bytes())
            draft.rename(folder / f"{draft.name[1:]}.eml")
        return len(email_messages)


def erase_mail_to(address: str) -> None:
    with suppress(ValueError):  # Then nothing was written to it.
        address = with_ascii_domain(address)
    for path in Path(settings.EMAIL_FILE_PATH).glob("*.eml"):
        headers = message_from_bytes(path.read_bytes().partition(b"\n\n")[0])
        if address.lower() in {found.lower() for _, found in getaddresses(headers.get_all("To", []))}:
            path.unlink(missing_ok=True)


def prune() -> None:
    oldest = time.time() - settings.BELFRY_MAIL_FOLDER_RETENTION
    for path in Path(settings.EMAIL_FILE_PATH).glob("*.eml"):
        if path.stat().st_mtime < oldest:
            path.unlink(missing_ok=True)
