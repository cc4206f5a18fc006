"""What one reader sees of a message or a person. Every answer, frame and page asks here.

A line is a message or a notice, described as it is for an API key. A reader's differs from that through
their blocks, the messages that they have hidden, and their choice among its actions.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from django.db.models import QuerySet

from accounts.models import Block
from accounts.selectors import describe_as_blocked
from chat.models import Choice, HiddenMessage
from core.db.sql import among
from core.text.jsontext import Json

# This is what is left of a blocked person's message wherever it cannot be folded away.
_WITHOUT_WORDS: Json = {
    "content": "",
    "html": "",
    "data": None,
    "actions": [],
    "attachments": [],
    "reply_to": None,
}


class Sight:
    """Loads what is needed to show some lines and people. After that, it makes no query."""

    def __init__(
        self, lines: Collection[Json], blocks: Iterable[Block], user_ids: Collection[str] | None
    ) -> None:
        self._blocked: defaultdict[str, dict[str, Json]] = defaultdict(dict)  # by blocked, and then blocker
        self._hiders: defaultdict[str, set[str]] = defaultdict(set)  # by message
        self._choices: defaultdict[str, dict[str, Json]] = defaultdict(dict)  # by message, and then user
        for block in blocks:
            self._blocked[block.blocked_id][block.blocker_id] = describe_as_blocked(block) | {"blocked": True}
        theirs = {} if user_ids is None else {"user__in": user_ids}
        if quoted := [line["reply_to"]["id"] for line in lines if line["reply_to"]]:
            for hidden in HiddenMessage.objects.filter(message__in=quoted, **theirs):
                self._hiders[str(hidden.message_id)].add(hidden.user_id)
        if asking := [line["id"] for line in lines if line["actions"]]:
            for choice in Choice.objects.filter(message__in=asking, **theirs):
                self._choices[str(choice.message_id)][choice.user_id] = describe_choice(choice)

    @classmethod
    def of_readers(
        cls,
        user_ids: Collection[str],
        lines: Collection[Json],
        *,
        people: Iterable[str] = (),
        may_block: bool = True,
    ) -> "Sight":
        """Without `may_block`, the caller knows that these users block nobody, which saves a query."""
        shown = {*people, *_people_in(lines)}
        blocks: Iterable[Block] = ()
        if may_block and any(shown - {user_id} for user_id in user_ids):
            blocks = Block.objects.filter(blocker__in=among(user_ids), blocked__in=among(shown))
        return cls(lines if user_ids else [], blocks, user_ids)

    @classmethod
    def of_members(cls, lines: Collection[Json]) -> "Sight":
        people = set(_people_in(lines))
        blocks = blocks_within({line["chat_id"] for line in lines}, people) if people else ()
        return cls(lines, blocks, None)

    def readers_apart(self, line: Json) -> set[str]:
        """Returns those for whom the line may differ."""
        blockers = (self._blocked.get(user_id, ()) for user_id in _people_in([line]))
        hiders = self._hiders.get(line["reply_to"]["id"], ()) if line["reply_to"] else ()
        return set().union(*blockers, hiders, self._choices.get(line["id"], ()))

    def person(self, reader_id: str, person: Json | None) -> Json | None:
        return person and self._blocked.get(person["id"], {}).get(reader_id, person)

    def blocks(self, reader_id: str, person_id: str | None) -> bool:
        return reader_id in self._blocked.get(person_id or "", ())

    def message(self, reader_id: str, message: Json) -> Json:
        """A blocked person's message keeps its words, for a reader who chooses to unfold it."""
        if reader_id not in self.readers_apart(message):
            return message
        sender = message["sender"]
        return {
            **message,
            "sender": self.person(reader_id, sender),
            "blocked": self.blocks(reader_id, sender and sender["id"]),
            "reply_to": message["reply_to"] and self._quote(reader_id, message["reply_to"]),
            "reactions": [
                {**reaction, "user_ids": user_ids}
                for reaction in message["reactions"]
                if (
                    user_ids := [other for other in reaction["user_ids"] if not self.blocks(reader_id, other)]
                )
            ],
            "action_taken": self._choices.get(message["id"], {}).get(reader_id),
        }

    def preview(self, reader_id: str, message: Json) -> Json:
        """Returns the message as a list of chats shows it."""
        seen = self.message(reader_id, message)
        return seen | _WITHOUT_WORDS if seen["blocked"] else seen

    def _quote(self, reader_id: str, quote: Json) -> Json:
        is_blocked = self.blocks(reader_id, quote["sender"] and quote["sender"]["id"])
        is_hidden = reader_id in self._hiders.get(quote["id"], ())
        return {
            **quote,
            "sender": self.person(reader_id, quote["sender"]),
            "content": "" if is_blocked or is_hidden else quote["content"],
            "deleted": quote["deleted"] or is_hidden,
            "blocked": is_blocked,
        }


def as_seen_by(reader_ids: Sequence[str | None], messages: Sequence[Json]) -> list[Json]:
    """Takes a reader for each message, or None for one that is to stay as it is."""
    pairs = list(zip(reader_ids, messages, strict=True))
    if not (read := [message for reader_id, message in pairs if reader_id]):
        return list(messages)
    sight = Sight.of_readers(set(filter(None, reader_ids)), read)
    return [sight.message(reader_id, message) if reader_id else message for reader_id, message in pairs]


def blocks_within(chat_ids: Collection[object], blocked_ids: Collection[str]) -> QuerySet[Block]:
    """Returns the blocks of these people by members of these chats."""
    return Block.objects.filter(
        blocked__in=among(blocked_ids), blocker__chat_memberships__chat__in=among(chat_ids, "uuid")
    )


def describe_choice(choice: Choice) -> Json:
    return {"id": choice.action, "at": choice.created_at}


def _people_in(lines: Iterable[Json]) -> Iterator[str]:
    for line in lines:
        people = [line["sender"], line["reply_to"] and line["reply_to"]["sender"]]
        if about := line.get("notice"):
            people += [about["actor"], *about["users"]]
        yield from (person["id"] for person in people if person)
        for reaction in line["reactions"]:
            yield from reaction["user_ids"]
