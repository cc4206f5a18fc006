"""Every import reads the file once to see that it can be read, and then stores it in batches."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

from core.db import sql
from core.db.batches import batched
from core.db.transactions import atomic
from operations.imports.formats.records import BadFile, BadRow, Layout, Record
from operations.imports.formats.times import Times
from operations.imports.formats.values import spreadsheet_advice
from operations.imports.scratch import Scratch

T = TypeVar("T")
Row = TypeVar("Row")

_MAX_NOTES = 50
# A server that waits for SQLite's one write lock looks every 100 ms, and would never find it free.
_SQLITE_TURN, _SQLITE_PAUSE = 0.5, 0.11


class Done(StrEnum):
    IMPORTED = "imported"
    UPDATED = "updated"
    PRESENT = "already there"
    ERASED = "left out for an erased user"
    DELETED = "left out as deleted"


Outcome = Done | BadRow


@dataclass
class Run:
    times: Times
    scratch: Scratch
    dry: bool
    batch_size: int
    source: str = ""  # This is the system that the rows' ids belong to.


class Importer(ABC, Generic[Row]):
    noun: str
    layout: Layout
    # The next batch is parsed on another thread while the database stores this one.
    # Then `parse` may use neither the database nor the scratch file.
    parses_ahead = False

    def __init__(self, run: Run) -> None:
        self.run = run
        self.notes: list[str] = []
        self._formatted: set[str] = set()

    @abstractmethod
    def parse(self, record: Record) -> Row | Done:
        """Returns the row to store, or why there is none. Raises BadRow if the record is wrong."""

    @abstractmethod
    def store(self, rows: list[Row]) -> list[Outcome]:
        """Runs in one transaction, and returns each row's outcome. In a dry run it only reads."""

    def note(self, text: str) -> None:
        """Keeps a remark for the operator, which is printed once, at the end."""
        if text not in self.notes and len(self.notes) < _MAX_NOTES:
            self.notes.append(text)

    def note_if_formatted(self, name: str, given: str | None) -> None:
        """Warns of a spreadsheet's formatting in an id that cannot be checked against anything stored."""
        if given and name not in self._formatted and (advice := spreadsheet_advice(given)):
            self._formatted.add(name)
            self.note(f"{name}: values such as {given} are kept as they are. {advice}")

    def prepare(self, rows: list[Row]) -> None:
        """Runs before the rows' transaction, and not in a dry run."""

    def observe(self, record: Record) -> None:
        """Sees every row before any is parsed."""
        for name in self.layout.times:
            self.run.times.observe(record.line, record.values.get(name))

    def survey(self, records: Iterable[Record]) -> int:
        """Raises BadFile while nothing has been stored yet. Returns the number of rows."""
        count = unreadable = 0
        unseen = set(self.layout.required)
        for record in records:
            count += 1
            unreadable += bool(record.problem)
            if unseen:
                unseen -= record.values.keys()
            self.observe(record)
        if count > unreadable and unseen == set(self.layout.required):
            raise BadFile(f"No row has {' or '.join(self.layout.required)}. Does this file hold {self.noun}?")
        self.run.times.settle()
        return count

    def outcomes(self, records: Iterable[Record]) -> Iterator[tuple[Record, Outcome]]:
        batches = _Ahead(batched(((record, self._parsed(record)) for record in records), self.run.batch_size))
        parse_ahead = batches.start_next if self.parses_ahead else lambda: None

        def store_and_parse(rows: list[Row]) -> list[Outcome]:
            """Stores one batch while the next is parsed.

            Two threads cannot both run Python, so the parser starts where the database has most to do.
            """
            if not sql.is_postgresql():
                parse_ahead()
            outcomes = self.store(rows)
            parse_ahead()  # PostgreSQL gets the inserts with the commit.
            return outcomes

        store = store_and_parse if self.run.dry else atomic(store_and_parse)
        turn_began = time.monotonic()
        for batch in batches:
            if not (self.run.dry or sql.is_postgresql()) and time.monotonic() - turn_began > _SQLITE_TURN:
                time.sleep(_SQLITE_PAUSE)
                turn_began = time.monotonic()
            rows = [row for _, row in batch if not isinstance(row, Outcome)]
            if not self.run.dry:
                self.prepare(rows)
            outcomes = iter(store(rows) if rows else ())
            for record, row in batch:
                yield record, row if isinstance(row, Outcome) else next(outcomes)

    def _parsed(self, record: Record) -> Row | Outcome:
        if record.problem:
            return BadRow(record.problem)
        for name in self.layout.required:
            if name not in record.values:
                return BadRow(f"{name}: this is missing.")
        try:
            return self.parse(record)
        except BadRow as problem:
            return problem.with_traceback(None)


class _Ahead(Generic[T]):
    """Yields batches, and can make the next one on another thread while the last is in use."""

    def __init__(self, batches: Iterator[list[T]]) -> None:
        self._batches, self._thread = batches, ThreadPoolExecutor(1, "parser")
        self._coming: Future[list[T]] | None = None

    def __iter__(self) -> Iterator[list[T]]:
        with self._thread:
            while batch := self._coming.result() if self._coming else self._make():
                self._coming = None
                yield batch

    def start_next(self) -> None:
        self._coming = self._coming or self._thread.submit(self._make)

    def _make(self) -> list[T]:
        return next(self._batches, [])
