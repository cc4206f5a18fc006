"""How types are offered to people: under which names, and which of them at all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.conf import settings

from core.db import sql
from core.text import languages
from notifications import catalog
from notifications.models import Category, NotificationType
from notifications.models.types import COMMUNITY_TYPES

# SQLite uses the partial index `content_of_community` only if the query repeats its condition.
_SENT = f"""
    SELECT asked.value FROM {{asked}} AS asked WHERE (
        SELECT type FROM notifications_content WHERE type IN {COMMUNITY_TYPES} AND type = asked.value LIMIT 1
    ) IS NOT NULL
"""


def all_categories() -> dict[str, Category]:
    """Returns those that were described, and an unsaved one for each that only a type names."""
    named = NotificationType.objects.exclude(category="").values_list("category", flat=True).distinct()
    found = {key: Category(key=key) for key in named} | Category.objects.in_bulk()
    return dict(sorted(found.items()))


def label_of(category: Category, locale: str = "") -> str:
    """Without a locale, it returns the category's own label."""
    if closest := locale and languages.closest(locale, category.translations):
        given = category.translations[closest[0]]
        return given if isinstance(given, str) else given["label"]
    return category.label or catalog.label_from(category.key)


def by_category(types: Iterable[catalog.Type]) -> dict[str, list[catalog.Type]]:
    """Leaves out the types that have no category."""
    members = defaultdict(list)
    for notification_type in types:
        if notification_type.category:
            members[notification_type.category].append(notification_type)
    return dict(sorted(members.items()))


def with_listing(types: Mapping[str, catalog.Type]) -> dict[str, catalog.Type]:
    """Decides `listed` where no one has. Without the community, its types are listed once one is sent."""
    undecided = {key for key, notification_type in types.items() if notification_type.listed is None}
    unused = set() if settings.BELFRY_COMMUNITY else undecided.intersection(COMMUNITY_TYPES)
    if unused:
        source, keys = sql.column(unused)
        unused -= {key for (key,) in sql.fetch(_SENT.format(asked=source), [keys])}
    return {**types, **{key: replace(types[key], listed=key not in unused) for key in undecided}}


def listed_types(*, locale: str) -> dict[str, catalog.Type]:
    """Returns those that people are shown, in this reader's words."""
    types = with_listing(catalog.all_types(locale=locale))
    return {key: notification_type for key, notification_type in types.items() if notification_type.listed}
