from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from chat.models import MAX_TITLE_LENGTH, Chat, Member
from chat.services import importing
from chat.services.members import check_size
from chat.services.policy import check_content
from core.errors import Problem
from core.ids import new_id
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Layout, Record, quoted
from operations.imports.importers import ledger, people
from operations.imports.importers.base import Done, Importer, Outcome, Run
from operations.imports.importers.people import People
from operations.imports.importers.rosters import Roster, Rosters
from operations.models import ImportedChat


class MessageRow(NamedTuple):
    digest: str
    chat: str
    members: list[str]
    sender: str
    content: str
    created_at: datetime


class MessageImporter(Importer[MessageRow]):
    noun = "messages"
    layout = Layout(
        required=["chat", "sender", "content", "created_at"],
        optional=["id", "members", "title"],
        aliases={"chat_id": "chat", "sender_id": "sender", "message_id": "id", "timestamp": "created_at"},
        times=["created_at"],
        prose=["content"],
    )

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._rosters = Rosters(run.scratch)

    def observe(self, record: Record) -> None:
        super().observe(record)
        self._rosters.observe(record)

    def parse(self, record: Record) -> MessageRow:
        given = record.values
        chat, sender = values.as_id("chat", given["chat"]), values.as_id("sender", given["sender"])
        content = values.text(given, "content") or ""
        try:
            check_content(content)
        except Problem as problem:
            raise BadRow(problem.message) from None
        values.text(given, "title", longest=MAX_TITLE_LENGTH)
        members = values.identifiers(given, "members")
        created_at = self.run.times.read("created_at", given["created_at"])
        self.note_if_formatted("chat", chat)
        self.note_if_formatted("id", own_id := values.identifier(given, "id"))
        if own_id:
            digest = ledger.digest("message", self.run.source, chat, own_id)
        else:
            # People do say "ok" twice in a minute, so equal rows of one file are numbered.
            digest = ledger.digest("message", self.run.source, chat, sender, content.strip(), created_at)
            digest = ledger.digest(digest, self.run.scratch.count("said", digest))
        return MessageRow(digest, chat, members, sender, content, created_at)

    def store(self, rows: list[MessageRow]) -> list[Outcome]:
        old = ledger.known([row.digest for row in rows])
        rosters = {key: self._rosters.of(key) for key in {row.chat for row in rows if row.digest not in old}}
        links = self._links(rosters)
        users = people.look_up(
            self.run,
            {row.sender for row in rows}.union(*(roster.everyone for roster in rosters.values())),
            also_lock=[link.chat.room_id for link in links.values()],
        )
        pairs: defaultdict[UUID, set[str]] = defaultdict(set)
        direct = [link.chat_id for link in links.values() if link.chat.is_direct]
        for chat_id, user_id in Member.objects.filter(chat__in=direct).values_list("chat", "user"):
            pairs[chat_id].add(user_id)

        def obstacle(row: MessageRow) -> Outcome | None:
            if row.sender in users.erased:
                return Done.ERASED
            if row.digest in old:
                return Done.PRESENT
            if unknown := users.unknown_among([row.sender, *row.members]):
                return people.unknown("sender" if unknown[0] == row.sender else "members", unknown[0])
            pair = row.chat in links and pairs[links[row.chat].chat_id]
            if pair and (others := {row.sender, *row.members} - pair - users.erased):
                return BadRow(f"chat: this is a direct chat, and {quoted(min(others))} is not in it.")
            return None

        obstacles = [obstacle(row) for row in rows]
        starts: dict[str, datetime] = {}
        for row, found in zip(rows, obstacles, strict=True):
            if found is None:
                starts[row.chat] = min(row.created_at, starts.get(row.chat, row.created_at))
        chats = {
            key: self._prepare(key, rosters[key], links.get(key), users, at) for key, at in starts.items()
        }
        places = [found or chats[row.chat] for row, found in zip(rows, obstacles, strict=True)]
        return self._insert(list(zip(rows, places, strict=True)))

    def _insert(self, placed: list[tuple[MessageRow, UUID | Outcome]]) -> list[Outcome]:
        new = ledger.claim(self.run, [row.digest for row, place in placed if isinstance(place, UUID)])
        messages = []
        outcomes: list[Outcome] = []
        for row, place in placed:
            if not isinstance(place, UUID):
                outcomes.append(place)
            elif row.digest in new:
                new.remove(row.digest)
                messages.append(
                    importing.OldMessage(new_id(), place, row.sender, row.content, row.created_at)
                )
                outcomes.append(Done.IMPORTED)
            else:
                outcomes.append(Done.PRESENT)
        if messages and not self.run.dry:
            importing.import_messages(messages)
        return outcomes

    def _digest(self, key: str) -> UUID:
        return UUID(ledger.digest("chat", self.run.source, key))

    def _links(self, keys: Collection[str]) -> dict[str, ImportedChat]:
        """Finds the chats that were imported earlier, and those that are named by Belfry's own id."""
        own_ids = {}
        for key in keys:
            with suppress(ValueError):
                own_ids[UUID(key)] = key
        links = {
            own_ids[chat.id]: ImportedChat(chat=chat, senders_join=False)
            for chat in Chat.objects.filter(id__in=own_ids)
        }
        digests = {self._digest(key): key for key in keys}
        earlier = ImportedChat.objects.filter(digest__in=digests).select_related("chat")
        return links | {digests[link.digest]: link for link in earlier}

    def _prepare(
        self, key: str, roster: Roster, link: ImportedChat | None, users: People, start: datetime
    ) -> UUID | BadRow:
        """Makes the chat if need be, and adds its members."""
        listed = roster.listed(users)
        named = listed or (roster.senders if link is None or link.senders_join else [])
        members = [user_id for user_id in named if user_id in users.known]
        try:
            check_size(len(members), field="members")
            if self.run.dry:
                return new_id()
            if link is None:
                # A third person makes it a group, even one who has left, was erased or is not here yet.
                former = users.known.intersection(roster.senders).difference(named)
                is_pair = len(members) == len(named) == 2 and not former
                link = self._create(key, members if is_pair else members[:1], roster.title, start, not listed)
            elif listed and link.senders_join:
                ImportedChat.objects.filter(digest=link.digest).update(senders_join=False)
            if not link.chat.is_direct:
                self._admit(link.chat, members)
        except Problem as problem:
            return BadRow(problem.message)
        return link.chat_id

    def _create(
        self, key: str, founders: list[str], title: str, start: datetime, senders_join: bool
    ) -> ImportedChat:
        chat = importing.import_chat(
            chat_id=self._digest(key), member_ids=founders, title=title, created_at=start
        )
        link = ImportedChat(digest=self._digest(key), chat=chat, senders_join=senders_join)
        ImportedChat.objects.bulk_create([link], ignore_conflicts=True)
        return link

    @transaction.atomic
    def _admit(self, chat: Chat, members: list[str]) -> None:
        """Adds each member only once, so that whoever has left since is not put back."""
        digests = {ledger.digest("chat member", chat.id, user_id): user_id for user_id in members}
        if new := ledger.claim(self.run, digests):
            importing.import_members(
                chat=chat, member_ids=[digests[digest] for digest in digests if digest in new]
            )
