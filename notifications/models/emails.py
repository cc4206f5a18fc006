"""What a send stores for its email alone."""

import hashlib

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models

from accounts.models import User
from accounts.people.email_addresses import canonical
from core.ids import MAX_ID_LENGTH
from notifications.models.sends import Send

MAX_ADDRESS_LENGTH = 254
ADDRESS_PREFIX = "email/"  # No user's id has a slash.


def id_for_address(address: str) -> str:
    """Returns what stands for an address wherever a user's id would: in lists, queues and deliveries."""
    return ADDRESS_PREFIX + hashlib.sha256(canonical(address).encode()).hexdigest()[:32]


def is_address(recipient_id: str) -> bool:
    return recipient_id.startswith(ADDRESS_PREFIX)


class AddressRecipient(models.Model):
    """Someone whom a send names by an email address, and who need not be a user."""

    send = models.ForeignKey(
        Send, models.DO_NOTHING, to_field="id", related_name="+", db_index=False, db_constraint=False
    )
    recipient_id = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    address = models.CharField(max_length=MAX_ADDRESS_LENGTH)
    locale = models.CharField(max_length=35)
    timezone = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["send", "recipient_id"], name="address_once")]

    def __str__(self) -> str:
        return self.address

    def as_reader(self) -> User:
        """Returns a user who is never saved, for the code that words an email."""
        return User(
            id=self.recipient_id,
            email=self.address,
            locale=self.locale,
            timezone=self.timezone,
            password=UNUSABLE_PASSWORD_PREFIX,
        )


class Envelope(models.Model):
    """A send's `email`. It is stored once, and kept only while one of the send's emails may yet go."""

    id = models.UUIDField(primary_key=True, editable=False, help_text="Its send's.")
    fields = models.JSONField(help_text="The sender, Reply-To, cc, bcc and headers.")
    attachments = models.JSONField(help_text="Each has its content in base64.")
    size = models.IntegerField(help_text="Of the attachments together, in bytes.")

    def __str__(self) -> str:
        return f"Envelope of {self.id}"
