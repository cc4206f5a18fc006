"""Whom a post or a comment mentions."""

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import MAX_NAME_LENGTH, User
from accounts.people import mentions
from accounts.people.acquaintances import known_to
from core.errors import Invalid
from core.text.jsontext import is_storable


def mentioned_in(text: str, *, author: User) -> list[User]:
    people = mentions.users_mentioned(text, known_to(author))
    if len(people) > settings.BELFRY_MAX_MENTIONS:
        raise Invalid(_("Mention at most %(limit)d people.") % {"limit": settings.BELFRY_MAX_MENTIONS})
    return people


def user_named(name: str, *, asker: User) -> User:
    name = name.strip().removeprefix("@")
    if not (is_storable(name) and (user := mentions.user_named(name, known_to(asker)))):
        raise Invalid(_("Nobody has the username %(name)s.") % {"name": name[:MAX_NAME_LENGTH]})
    return user
