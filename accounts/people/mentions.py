"""Finding @usernames in a text, for chat and the community alike.

A username may hold any character, and some scripts put no space after it. So the text alone does not say
where a name ends: a mention is the longest username that follows an @ and ends where a word may.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import MAX_NAME_LENGTH, User
from core.db import sql
from core.text import links
from core.text.folding import caseless, folded
from core.text.words import is_mark, is_spaced

_SIGN = re.compile("[@\uff20]")  # Chinese and Japanese keyboards type the full-width one.
_JOINS_WORDS = {*".+-@\u200c\u200d"}
# Each @ gets a share of these tries. So a text with a few dozen can hold any name, and one with
# thousands, which only finds short names, costs no more.
_MOST_TRIES, _FEWEST_EACH = 4000, 3


class Mention(NamedTuple):
    start: int  # This is the position of the @.
    end: int
    user: User


def has_sign(text: str) -> bool:
    return _SIGN.search(text) is not None


def users_mentioned(text: str, among: QuerySet[User]) -> list[User]:
    """Returns each user once, in the order of the text."""
    if not (names := possible_names(text)):
        return []
    alike = among.filter(folded_username__in=sql.among(names))
    return list(dict.fromkeys(mention.user for mention in mentions_in(text, alike)))


def possible_names(text: str) -> set[str]:
    """Returns every folded username that the text could mention."""
    return {
        folded(text[start + 1 : end]) for start, ends in _candidates(text, MAX_NAME_LENGTH) for end in ends
    }


def mentions_in(text: str, people: Iterable[User]) -> Iterator[Mention]:
    if not (by_name := _by_name(people)):
        return
    done = -1
    # In another case, or with its accents typed apart, a name can be longer than it is stored.
    longest = min(3 * max(map(len, by_name)), MAX_NAME_LENGTH)
    for start, ends in _candidates(text, longest):
        # "@ada/@bob" names two people, and "example.com/@bob" nobody.
        if start < done or (text[start - 1 : start] == "/" and done != start - 1):
            continue
        for end in reversed(ends):
            if user := _best(text[start + 1 : end], by_name):
                yield Mention(start, done := end, user)
                break


def user_named(name: str, among: QuerySet[User]) -> User | None:
    return _best(name, _by_name(users_named(name, among)))


def users_named(name: str, among: QuerySet[User]) -> list[User]:
    """Returns the users who have this name in any case, oldest first."""
    alike = among.filter(Q(username=name) | Q(folded_username=folded(name))).order_by("created_at")
    return [user for user in alike if caseless(user.username) == caseless(name)]


def _by_name(people: Iterable[User]) -> dict[str, list[User]]:
    by_name = defaultdict(list)
    for user in people:
        by_name[caseless(user.username)].append(user)
    return by_name


def _best(name: str, by_name: dict[str, list[User]]) -> User | None:
    """Returns the user with exactly this name or, if nobody has it, one who has it in another case."""
    alike = by_name.get(caseless(name), ())
    return min(alike, key=lambda user: (user.username != name, user.created_at), default=None)


def _candidates(text: str, longest: int) -> list[tuple[int, list[int]]]:
    """Returns each @ that is outside any address, and the places where a name after it could end."""
    starts = [sign.start() for sign in _SIGN.finditer(text)]
    if not (starts := [at for at in starts if not _follows_a_word(text, at)]):
        return []
    in_addresses = set().union(*links.addresses_in(text))
    share = max(_MOST_TRIES // len(starts), _FEWEST_EACH)
    return [
        (at, list(islice(_ends(text, at + 1, longest), share))) for at in starts if at not in in_addresses
    ]


def _follows_a_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    return _is_in_word(before) or before == "@"


def _ends(text: str, start: int, longest: int) -> Iterator[int]:
    for end in range(start + 1, min(start + longest, len(text)) + 1):
        last, following, second = text[end - 1], text[end : end + 1], text[end + 1 : end + 2]
        if last == "\n":
            return
        if last.isspace() or (following and is_mark(following)):
            continue
        goes_on = _is_in_word(following) or (following in _JOINS_WORDS and _is_in_word(second))
        if not (goes_on and (_is_in_word(last) or last in _JOINS_WORDS)):
            yield end


def _is_in_word(character: str) -> bool:
    return character == "_" or is_spaced(character)
