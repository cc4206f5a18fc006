"""The one shape of a notification, for REST, sockets, pages, push and email."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from django.utils import translation
from django.utils.functional import cached_property

from accounts import selectors as accounts
from accounts.models import User
from core.db import sql
from core.text.jsontext import Json
from core.text.languages import language_for
from notifications import catalog, revisions, wording
from notifications.models import Content, Notification, State


class Group(NamedTuple):
    """What its newest notification stands for in the grouped view."""

    size: int
    unread: int
    people: int
    actor_ids: Sequence[str | None]  # It has only the latest few.


def describe_all(notifications: Sequence[Notification], *, locale: str) -> list[Json]:
    """Takes at most three queries. For several readers, make one Describer."""
    return Describer(contents_of(notifications)).all(notifications, locale)


def describe(notification: Notification, *, locale: str) -> Json:
    return describe_all([notification], locale=locale)[0]


def contents_of(notifications: Collection[Notification]) -> list[Content]:
    """Loads those that are not loaded yet, each once.

    Outside a snapshot, use `select_related`: a content may go with its last notification.
    """
    relation = Notification.content.field
    if lacking := [notification for notification in notifications if not relation.is_cached(notification)]:
        source, ids = sql.column({notification.content_id for notification in lacking}, "uuid")
        found = sql.instances(
            Content, f"SELECT {{columns}} FROM notifications_content WHERE id IN {source}", [ids]
        )
        by_id = {content.id: content for content in found}
        for notification in lacking:
            relation.set_cached_value(notification, by_id[notification.content_id])
    return [notification.content for notification in notifications]


class Describer:
    """Loads the people and types that these contents name, once, when they are first needed."""

    def __init__(
        self,
        contents: Iterable[Content],
        more_people: Iterable[str | None] = (),
        *,
        types: Mapping[str, catalog.Type] | None = None,
    ) -> None:
        self._contents, self._more_people, self._known_types = list(contents), more_people, types
        self._translated: dict[tuple[str, int | None, str], catalog.Type] = {}

    def one(self, notification: Notification, locale: str, group: Group | None = None) -> Json:
        with _in_language(language_for(locale)):
            return self._describe(notification, locale, group)

    def all(self, notifications: Iterable[Notification], locale: str) -> list[Json]:
        """Describes them for one reader, whose language is looked up and chosen once."""
        with _in_language(language_for(locale)):
            return [self._describe(notification, locale, None) for notification in notifications]

    def _describe(self, notification: Notification, locale: str, group: Group | None) -> Json:
        content = notification.content
        actor_ids = group.actor_ids if group else [content.actor_id]
        actors = [self._people[actor_id] for actor_id in actor_ids if actor_id in self._people]
        notification_type = self.type_of(content, locale)
        title, message = wording.words(
            content,
            notification_type,
            [str(actor) for actor in actors],
            group.people if group else 1,
            locale,
        )
        actor = self.person(content.actor_id)
        described = {
            "id": notification.id,
            "type": content.type,
            "category": notification_type.category or None,
            "actor": accounts.describe(actor) if actor else None,
            "entity": describe_entity(content),
            "message": message,
            "url": wording.link(content),
            **content.passed_on,
            "title": title,
            "action_taken": notification.action and {"id": notification.action, "at": notification.acted_at},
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
            "actors": [accounts.describe(actor) for actor in actors],
            "actor_count": group.people,
        }

    def type_of(self, content: Content, locale: str) -> catalog.Type:
        """Returns its type in the reader's language, with the wording that it was sent under."""
        key = content.type, content.revision, locale
        if key not in self._translated:
            self._translated[key] = self._types[key[:2]].in_language(locale)
        return self._translated[key]

    def person(self, user_id: str | None) -> User | None:
        return self._people.get(user_id or "")

    def locale_of(self, user_id: str) -> str:
        """Returns the locale of one of `more_people`."""
        return self._people[user_id].locale if user_id in self._people else ""

    @cached_property
    def _people(self) -> dict[str, User]:
        wanted = set(filter(None, [*(content.actor_id for content in self._contents), *self._more_people]))
        return accounts.users_by_id(wanted) if wanted else {}

    @cached_property
    def _types(self) -> Mapping[revisions.Revision, catalog.Type]:
        wanted = {(content.type, content.revision) for content in self._contents}
        return revisions.types_at(wanted, current=self._known_types)


def describe_entity(content: Content) -> Json | None:
    """Returns the entity as it was sent."""
    if not content.entity_id:
        return None
    optional = {"title": content.entity_title, "url": content.entity_url}
    return {"type": content.entity_type, "id": content.entity_id} | {
        name: value for name, value in optional.items() if value
    }


def _in_language(language: str) -> AbstractContextManager[None]:
    """Switching takes longer than the wording does, and is seldom needed."""
    return nullcontext() if translation.get_language() == language else translation.override(language)
