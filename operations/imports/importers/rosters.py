"""Works out who is in each chat of a file. Any row may list members, so all rows are seen first."""

import json
from contextlib import suppress
from dataclasses import dataclass

from chat.models import MAX_TITLE_LENGTH
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Record
from operations.imports.importers.people import People
from operations.imports.scratch import Scratch


@dataclass
class Roster:
    title: str
    listings: list[list[str]]
    senders: list[str]

    @property
    def everyone(self) -> set[str]:
        return set(self.senders).union(*self.listings)

    def listed(self, users: People) -> list[str]:
        """Returns the chat's members.

        A row that lists an unknown user is rejected, so its list counts only if there is no other.
        """
        sound = [listing for listing in self.listings if not users.unknown_among(listing)]
        listed = list(dict.fromkeys(user_id for listing in sound or self.listings for user_id in listing))
        # One name is the other side of a direct chat.
        return list(dict.fromkeys([*self.senders, *listed])) if len(listed) == 1 else listed


class Rosters:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch

    def observe(self, record: Record) -> None:
        """Notes who is in the row's chat. What is wrong with a row is reported when it is parsed."""
        with suppress(BadRow):
            if record.problem or (chat := values.identifier(record.values, "chat")) is None:
                return
            if listing := values.identifiers(record.values, "members"):
                self._scratch.put(f"listings/{chat}", json.dumps(listing))
            if sender := values.identifier(record.values, "sender"):
                self._scratch.put(f"senders/{chat}", sender)
            if title := values.text(record.values, "title", longest=MAX_TITLE_LENGTH):
                self._scratch.put("title", chat, title)

    def of(self, chat: str) -> Roster:
        return Roster(
            title=self._scratch.get("title", chat) or "",
            listings=[json.loads(listing) for listing in self._scratch.keys(f"listings/{chat}")],
            senders=self._scratch.keys(f"senders/{chat}"),
        )
