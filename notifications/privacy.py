"""What notifications hold about a user: as a reader, and as the actor in other people's inboxes."""

from django.conf import settings
from django.db.models import Q, QuerySet

from accounts.models import User
from core.db.batches import delete_in_batches
from core.db.sql import among
from core.db.transactions import atomic
from core.jsontext import Json
from notifications import catalog, events, removal, selectors
from notifications.engine import lanes
from notifications.models import (
    Delivery,
    Notification,
    Reason,
    RecipientPage,
    Retraction,
    Send,
    SendStatus,
    State,
)
from notifications.services.sending import cancel_all

# Any of these may hold the actor's name or words.
_ANONYMOUS: Json = {"actor": None, "message": "", "data": {}, "entity_title": "", "entity_url": ""}
_NO_ENTITY: Json = {"entity_type": "", "entity_id": None, "entity_title": "", "entity_url": ""}


def export_notifications(user: User) -> list[Json]:
    return selectors.describe_all(list(user.notifications.order_by("-visible_at", "-id")), locale=user.locale)


def export_preferences(user: User) -> Json:
    return selectors.describe_preferences(user) | {"mutes": [*map(selectors.describe_mute, user.mutes.all())]}


def export_deliveries(user: User) -> list[Json]:
    return [*map(selectors.describe_delivery, selectors.deliveries(user=user).order_by("-id"))]


def export_sends(user: User) -> list[Json]:
    sends = Send.objects.filter(actor=user).order_by("-number")
    return [selectors.describe_send(send) | {"message": send.message, "data": send.data} for send in sends]


def erase(user: User) -> None:
    by_them, about_them = Q(actor=user), Q(entity_type="user", entity_id=user.id)
    _stop_sends(by_them | about_them)
    _leave_lists(user.id)
    limit = settings.BELFRY_CHUNK_SIZE

    # What was taken back goes first, while the actor's id still finds it.
    for retraction in Retraction.objects.filter(actor_id=user.id):
        named = {"entity_type": retraction.entity_type, "entity_id": retraction.entity_id}
        _remove(Notification.objects.filter(by_them, **named))
    Retraction.objects.filter(actor_id=user.id).delete()

    _remove(Notification.objects.filter(user=user))
    # Without their words an announcement says nothing, and what nobody has seen yet need not arrive.
    _remove(
        Notification.objects.filter(
            by_them, Q(type=catalog.SYSTEM) | Q(state__in=[State.HELD, State.UNLISTED])
        )
    )
    for chosen, blank in ((about_them, _NO_ENTITY), (by_them, _ANONYMOUS)):
        Send.objects.filter(chosen).update(**blank, dedupe_key="")
        while _blank_some(Notification.objects.filter(chosen), blank, limit):
            pass
    delete_in_batches(Delivery.objects.filter(user=user))


@atomic
def _stop_sends(chosen: Q) -> None:
    cancel_all(Send.objects.filter(chosen), Reason.ERASED)


def _leave_lists(user_id: str) -> None:
    """Pages come first, because a worker moves ids from a page to its send."""
    unfinished = Q(lane__in=lanes.LANES, due_at__isnull=False) | Q(status=SendStatus.FAILED)
    for lists in (
        RecipientPage.objects.values_list("send_id", "user_ids"),
        Send.objects.filter(unfinished).values_list("id", "recipients"),
    ):
        for send_id in [send_id for send_id, listed in lists.iterator(200) if user_id in listed]:
            _leave_list(str(send_id), user_id)


@atomic
def _leave_list(send_id: str, user_id: str) -> None:
    """A blank takes the id's place. It counts as skipped, and gets no delivery."""

    def blanked(listed: list[str]) -> list[str]:
        return ["" if each == user_id else each for each in listed]

    for send in Send.objects.select_for_update(no_key=True).filter(id=send_id):
        send.recipients = blanked(send.recipients)
        send.save(update_fields=["recipients"])
        for page in send.pages.select_for_update(no_key=True).order_by("id"):
            if user_id in page.user_ids:
                page.user_ids = blanked(page.user_ids)
                page.save()


def _remove(rows: QuerySet[Notification]) -> None:
    while removal.remove_some(rows, Reason.ERASED, limit=settings.BELFRY_CHUNK_SIZE):
        pass


@atomic
def _blank_some(rows: QuerySet[Notification], blank: Json, limit: int) -> bool:
    found = dict(rows.values_list("id", "user_id")[:limit])
    events.lock(found.values())
    rows = rows.filter(id__in=among(found, "uuid"))
    listed = list(rows.filter(state=State.VISIBLE).values_list("user_id", "id"))
    rows.update(**blank, fingerprint=None)
    events.emit([events.Change(user_id, events.UPDATED, {"id": each}) for user_id, each in listed])
    return bool(found)
