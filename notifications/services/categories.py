"""The names of categories. Which types a category has is said by the types."""

from typing import Any

from notifications import definitions, inputs
from notifications.models import Category
from notifications.selectors import category_by_key


def define_category(*, key: str, **fields: Any) -> tuple[Category, bool]:
    """Takes the fields of `PUT /categories/{key}`, and replaces it. Also returns whether it was new."""
    inputs.checked(definitions.KEY.clean, key, path="key")
    given = inputs.checked(definitions.CATEGORY.clean, fields)
    return Category.objects.update_or_create(key=key, defaults={"label": "", "translations": {}} | given)


def delete_category(*, key: str) -> None:
    """Only its names go. Its types, and what people chose for it, stay."""
    Category.objects.filter(key=category_by_key(key).key).delete()
