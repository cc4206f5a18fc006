from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts.pages.base import reader
from notifications import selectors


def bell_context(request: HttpRequest) -> dict[str, Any]:
    """The context is lazy, so that a fragment or an admin page pays nothing for it."""

    def bell() -> dict[str, Any]:
        user = reader(request)
        return {"count": selectors.unread_count(user.id), "sound": selectors.preference_of(user).sound}

    return {"bell": SimpleLazyObject(bell)}
