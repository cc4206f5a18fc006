"""The one shape of a notification, for REST, sockets, pages, push and email."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.functional import cached_property

from accounts import selectors as accounts
from accounts.models import User
from core.jsontext import Json
from notifications import catalog, wording
from notifications.models import Content, Notification, State


class Group(NamedTuple):
    """What its newest notification stands for in the grouped view."""

    size: int
    unread: int
    people: int
    actor_ids: Sequence[str | None]  # the latest few


def describe_all(notifications: Sequence[Notification], *, locale: str) -> list[Json]:
    """In at most two queries. For several readers, make one Describer."""
    describer = Describer(notifications)
    return [describer.one(each, locale) for each in notifications]


def describe(notification: Notification, *, locale: str) -> Json:
    return describe_all([notification], locale=locale)[0]


class Describer:
    """Loads the actors and types of these notifications or sends, once, when they are first needed."""

    def __init__(self, contents: Iterable[Content], more_actors: Iterable[str | None] = ()) -> None:
        self._contents, self._more_actors = list(contents), more_actors

    def one(self, notification: Notification, locale: str, group: Group | None = None) -> Json:
        actor_ids = group.actor_ids if group else [notification.actor_id]
        actors = [self._actors[each] for each in actor_ids if each in self._actors]
        with translation.override(language_for(locale)):
            message = wording.words(
                notification,
                self._types[notification.type],
                [str(actor) for actor in actors],
                group.people if group else 1,
            )
        actor = self._actors.get(notification.actor_id or "")
        described = {
            "id": notification.id,
            "type": notification.type,
            "actor": accounts.describe(actor) if actor else None,
            "entity": describe_entity(notification),
            "message": message,
            "url": wording.link(notification),
            "data": notification.data,
            "read": notification.read_at is not None,
            "read_at": notification.read_at,
            "seen": (notification.seen_at or notification.read_at) is not None,
            "state": notification.state,
            "until": notification.due_at if notification.state != State.VISIBLE else None,
            "group": notification.group,
            "seq": notification.seq,
            "created_at": notification.created_at,
            "visible_at": notification.visible_at,
        }
        if group is None:
            return described
        return described | {
            "read": not group.unread,
            "read_at": None if group.unread else notification.read_at,
            "count": group.size,
            "unread": group.unread,
            "actors": [accounts.describe(each) for each in actors],
            "actor_count": group.people,
        }

    @cached_property
    def _actors(self) -> dict[str, User]:
        ids = {*(each.actor_id for each in self._contents), *self._more_actors} - {None}
        return {user.id: user for user in User.objects.filter(id__in=ids).only("username", "display_name")}

    @cached_property
    def _types(self) -> dict[str, catalog.Type]:
        return catalog.types_for(each.type for each in self._contents)


def describe_entity(content: Content) -> Json | None:
    """As it was sent."""
    if not content.entity_id:
        return None
    optional = {"title": content.entity_title, "url": content.entity_url}
    return {"type": content.entity_type, "id": content.entity_id} | {
        name: value for name, value in optional.items() if value
    }


@functools.lru_cache(maxsize=256)
def language_for(locale: str) -> str:
    try:
        return translation.get_supported_language_variant(locale.replace("_", "-").lower())
    except LookupError:
        return settings.LANGUAGE_CODE
