from collections.abc import Collection, Sequence

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Upper

from accounts.models import Block, User
from accounts.people.acquaintances import visible_to
from core.db import sql
from core.db.sql import among
from core.errors import NotFound
from core.text.jsontext import Json


class UnknownUser(NotFound):
    code = "unknown_user"
    message = "There is no such user. Create them with PUT /users/{id}."


def user_by_id(user_id: str) -> User:
    user = User.objects.filter(id=user_id).first()
    if user is None:
        raise UnknownUser
    return user


def users_by_id(user_ids: Collection[str]) -> dict[str, User]:
    """Ids that nobody has are left out."""
    source, ids = sql.column(user_ids)
    found = sql.instances(User, f"SELECT {{columns}} FROM accounts_user WHERE id IN {source}", [ids])
    return {user.id: user for user in found}


def users_with_email(address: str) -> QuerySet[User]:
    """Returns the users who have this address in any case, by the index `user_by_email`."""
    return User.objects.alias(folded=Upper("email")).filter(folded=Upper(Value(address)))


def describe(user: User) -> Json:
    """Returns what other people see of a user."""
    return {
        "id": user.id,
        "username": user.username,
        "display_name": user.display_name,
        "avatar_url": user.avatar_url,
    }


def describe_as_blocked(block: Block) -> Json:
    """Returns what a blocker sees of someone. A new name or picture would be a way around the block."""
    unnamed = {"id": block.blocked_id, "username": block.blocked_id, "display_name": "", "avatar_url": None}
    return block.seen_as or unnamed


def describe_for(reader: User, users: Sequence[User]) -> list[Json]:
    """Describes these users, in order, as the reader sees them."""
    blocks = reader.blocks.filter(blocked__in=among(user.id for user in users))
    blocked = {block.blocked_id: describe_as_blocked(block) | {"blocked": True} for block in blocks}
    return [blocked.get(user.id) or describe(user) for user in users]


def describe_blocked(user: User, blocks: Sequence[Block]) -> list[Json]:
    """Describes the blocked users.

    Anyone whom the user may not see has only an id, as has an id that does not exist.
    """
    shown = visible_to(user).in_bulk([block.blocked_id for block in blocks])
    return [
        describe_as_blocked(block) if block.blocked_id in shown else {"id": block.blocked_id}
        for block in blocks
    ]


def blocked_among(user: User, user_ids: Collection[str]) -> set[str]:
    """Returns those of them whom the user blocks."""
    return set(user.blocks.filter(blocked__in=among(user_ids)).values_list("blocked", flat=True))


def either_blocks(one_id: str, other_id: str) -> bool:
    pair = Q(blocker=one_id, blocked=other_id) | Q(blocker=other_id, blocked=one_id)
    return Block.objects.filter(pair).exists()
