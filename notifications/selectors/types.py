"""Types and categories, as the API shows them."""

from collections.abc import Mapping

from django.db.models import Max

from core.errors import NotFound
from core.text.jsontext import Json
from notifications import catalog, categories, channels
from notifications.models import Category, Priority, TypeRevision

_AS_GIVEN = (
    *("grouped_template", "email", "required", "dedupe_window", "delays", "batch_window", "throttle"),
    *("listed", "digest"),
)


def describe_types(types: Mapping[str, catalog.Type]) -> list[Json]:
    # A built-in type that was restored has no row, but its revisions go on counting.
    restored = TypeRevision.objects.filter(type__in=[key for key in types if not types[key].revision])
    latest = dict(restored.values_list("type").annotate(Max("number")))
    return [
        _describe(notification_type) | {"revision": notification_type.revision or latest.get(key, 1)}
        for key, notification_type in categories.with_listing(types).items()
    ]


def describe_type(notification_type: catalog.Type) -> Json:
    return describe_types({notification_type.key: notification_type})[0]


def describe_types_to_user(locale: str) -> list[Json]:
    """Leaves out their emails, which may hold what only their recipients should read."""
    types = catalog.all_types()
    return [
        described
        | {
            "label": str(types[described["key"]].in_language(locale).label),
            "email": None,
            "translations": {tag: _without_email(words) for tag, words in described["translations"].items()},
        }
        for described in describe_types(types)
    ]


def category_by_key(key: str) -> Category:
    if (category := categories.all_categories().get(key)) is None:
        raise NotFound("There is no such category. GET /categories lists them.", code="unknown_category")
    return category


def describe_category(category: Category, *, locale: str = "") -> Json:
    label = categories.label_of(category, locale)
    return {"key": category.key, "label": label, "translations": category.translations}


def _describe(notification_type: catalog.Type) -> Json:
    return {
        "key": notification_type.key,
        "label": str(notification_type.label),
        "template": notification_type.template or None,
        "translations": notification_type.translations,
        "priority": Priority(notification_type.priority).name.lower(),
        "grouped": notification_type.grouped,
        "channels": channels.in_order(notification_type.channels),
        "built_in": notification_type.built_in,
        **{name: getattr(notification_type, name) or None for name in ("title", "category", "batch_key")},
        **{name: getattr(notification_type, name) for name in _AS_GIVEN},
    }


def _without_email(words: str | Json) -> str | Json:
    return words if isinstance(words, str) else {name: words[name] for name in words if name != "email"}
