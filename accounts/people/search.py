"""Finding people by name, by the same rules as messages."""

from django.db.models import Q

from accounts.models import User
from core.db.transactions import atomic
from core.text.folding import search_words

_BATCH = 1000


def named_like(query: str) -> Q:
    """Returns the users whose username or display name holds each word, whatever the case and the accents."""
    words = search_words(query.strip().removeprefix("@"))
    return Q(*(Q(folded_username__contains=word) | Q(folded_name__contains=word) for word in words))


def fold_names_again() -> int:
    count, last = 0, ""
    while batch := _fold_after(last):
        count, last = count + len(batch), batch[-1].id
    return count


@atomic
def _fold_after(user_id: str) -> list[User]:
    batch = list(User.objects.filter(id__gt=user_id).order_by("id").select_for_update(no_key=True)[:_BATCH])
    return User.objects.bulk_create(
        batch, update_conflicts=True, unique_fields=["id"], update_fields=["folded_username", "folded_name"]
    )
