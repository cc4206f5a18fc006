"""What a send says. It is stored once, however many people get it."""

from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db import models
from django.db.models import Q

from accounts.models import User
from core.ids import MAX_ID_LENGTH, new_id
from notifications import inputs
from notifications.models.types import COMMUNITY_TYPES, MAX_TYPE_LENGTH
from notifications.push_data import INPUT as PUSH_DATA
from realtime.names import MAX_ROOM_LENGTH

F = TypeVar("F", bound="models.Field[Any, Any]")

MAX_TITLE_LENGTH = 500
MAX_HEADING_LENGTH = 200
MAX_KEY_LENGTH = 255


class PassedOn(NamedTuple):
    input: inputs.Input
    unset: Any  # It has this value when a send leaves it out.
    personal: bool  # It may hold the actor's words, and is unset when they are erased.


def passed_on(field: F, given_as: inputs.Input, *, personal: bool = True) -> F:
    """Declares a field that a send takes, and that readers get back under the same name.

    Validation, OpenAPI, SQL, frames, webhooks, the admin, export, erasure and the archive all follow.
    """
    field.passed_on = PassedOn(given_as, field.get_default(), personal)  # type: ignore[attr-defined]
    return field


class Content(models.Model):
    """It lives as long as its send or any notification does. Erasure and retraction blank its words."""

    id = models.UUIDField(
        primary_key=True, default=new_id, editable=False, help_text="Its send's, as a rule."
    )
    send = models.ForeignKey(
        "Send",
        models.DO_NOTHING,
        to_field="id",
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        help_text="Empty if it was imported. Sends are not kept as long as notifications.",
    )
    type = models.CharField(max_length=MAX_TYPE_LENGTH)
    # What an earlier release stored has revision 1. A content without one follows the type as it is.
    revision = models.IntegerField(
        null=True, default=None, db_default=1, help_text="Its type's, or 0 for a built-in type's own wording."
    )
    # The user may not exist, or not yet: use `actor_id`, or `select_related`, which then gives None.
    actor = models.ForeignKey(
        User, models.DO_NOTHING, null=True, blank=True, related_name="+", db_index=False, db_constraint=False
    )
    entity_type = models.CharField(max_length=MAX_TYPE_LENGTH, blank=True)
    # It is NULL and not "", because SQLite uses no other partial index with bound values.
    entity_id = models.CharField(max_length=MAX_ID_LENGTH, null=True, blank=True)  # noqa: DJ001
    entity_title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    entity_url = models.CharField(max_length=inputs.MAX_URL_LENGTH, blank=True)
    message = models.TextField(blank=True, help_text="Its own wording, in place of the type's.")
    room = models.CharField(max_length=MAX_ROOM_LENGTH, blank=True, help_text="If a room was the audience.")
    urgent = models.BooleanField(default=False)
    cancel_key = models.CharField(max_length=MAX_KEY_LENGTH, null=True, blank=True)  # noqa: DJ001
    expires_at = models.DateTimeField(null=True, blank=True)
    enclosures = models.UUIDField(
        null=True, blank=True, help_text="A digest of its email's attachments, cc and bcc, if it has any."
    )

    data = passed_on(models.JSONField(default=dict, blank=True), inputs.DATA)
    title = passed_on(
        models.CharField(max_length=MAX_HEADING_LENGTH, null=True, blank=True),
        inputs.optional(inputs.text(MAX_HEADING_LENGTH)),
    )
    image_url = passed_on(
        models.CharField(max_length=inputs.MAX_URL_LENGTH, null=True, blank=True),
        inputs.optional(inputs.IMAGE),
    )
    actions = passed_on(models.JSONField(default=list, db_default=[], blank=True), inputs.ACTIONS)
    push_data = passed_on(models.JSONField(null=True, blank=True), PUSH_DATA)
    within = passed_on(
        models.CharField(max_length=MAX_ROOM_LENGTH, null=True, blank=True),
        inputs.ROOM.explained("Only those who may see this room get the notification, or keep it."),
        personal=False,
    )
    tenant = passed_on(
        models.CharField(max_length=MAX_ID_LENGTH, null=True, blank=True),
        inputs.ID.explained("Your id for a workspace."),
        personal=False,
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["entity_id", "entity_type", "actor"],
                name="content_by_entity",
                condition=Q(entity_id__isnull=False),
            ),
            models.Index(fields=["type"], name="content_of_community", condition=Q(type__in=COMMUNITY_TYPES)),
            models.Index(fields=["actor"], name="content_by_actor", condition=Q(actor__isnull=False)),
            models.Index(
                fields=["cancel_key"], name="content_by_cancel_key", condition=Q(cancel_key__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.id}"

    @property
    def entity_key(self) -> str:
        return f"{self.entity_type}:{self.entity_id}" if self.entity_id else ""

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    @property
    def passed_on(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PASSED_ON}


class Expiry(models.Model):
    """A content that is to be taken back, and emptied, at its `expires_at`."""

    id = models.UUIDField(primary_key=True, editable=False, help_text="Its content's.")
    due_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "expiries"

    def __str__(self) -> str:
        return f"Expiry of {self.id}"


PASSED_ON: dict[str, PassedOn] = {
    field.name: field.passed_on for field in Content._meta.fields if hasattr(field, "passed_on")
}

# Any of these may hold someone's name or words.
WITHOUT_WORDS: dict[str, Any] = {
    "message": "",
    "entity_title": "",
    "entity_url": "",
    **{name: field.unset for name, field in PASSED_ON.items() if field.personal},
}
