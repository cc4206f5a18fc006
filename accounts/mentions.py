"""Finding @usernames in a text."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

from django.db.models import Model, Q, QuerySet
from django.db.models.functions import Lower

M = TypeVar("M", bound=Model)

_MENTION = r"(?<![\w@])@([\w.+@-]+)"  # not inside an email address
_ANY = re.compile(_MENTION)
_STRICT = re.compile(rf"(?<!/)(?=@\w){_MENTION}")


class Mention(NamedTuple):
    start: int  # of the @
    written: str  # with any last full stop, which may end the name or the sentence

    @property
    def name(self) -> str:
        return self.written.rstrip(".+@-")

    @property
    def end(self) -> int:
        return self.start + len("@") + len(self.name)


def mentions_in(text: str, *, strict: bool = False) -> Iterator[Mention]:
    """`strict` is for text that still holds its links: no @ after a slash, or before punctuation."""
    return (Mention(found.start(), found[1]) for found in (_STRICT if strict else _ANY).finditer(text))


def with_username(rows: QuerySet[M], names: Collection[str], *, field: str = "username") -> QuerySet[M]:
    """As typed, or in any case. Both are asked, because SQLite folds only ASCII."""
    folded = {name.lower() for name in names}
    return rows.alias(folded=Lower(field)).filter(Q(**{f"{field}__in": names}) | Q(folded__in=folded))
