"""Whom a post or a comment mentions."""

from collections.abc import Iterable

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.mentions import mentions_in, with_username
from accounts.models import User
from core.errors import Invalid
from core.jsontext import is_storable


def mentioned_in(text: str) -> list[User]:
    people = _users_named({each.name for each in mentions_in(text, strict=True)})
    if len(people) > settings.BELFRY_MAX_MENTIONS:
        raise Invalid(_("Mention at most %(limit)d people.") % {"limit": settings.BELFRY_MAX_MENTIONS})
    return people


def user_named(name: str) -> User:
    name = name.strip().removeprefix("@")
    if not (is_storable(name) and (people := _users_named({name}))):
        raise Invalid(_("Nobody has the username %(name)s.") % {"name": name[:150]})
    return people[0]


def named_by(name: str, people: Iterable[User]) -> User | None:
    """A name counts as typed or, if nobody has it, in any case."""
    alike = [user for user in people if user.username.lower() == name.lower()]
    return min(alike, key=lambda user: (user.username != name, user.created_at), default=None)


def _users_named(names: set[str]) -> list[User]:
    people = list(with_username(User.objects.filter(is_active=True), names))
    return list({user for name in names if (user := named_by(name, people))})
