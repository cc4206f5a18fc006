"""The import commands share their options, their report and their exit code."""

import gc
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management import CommandError, CommandParser

from accounts.validators import timezone_names
from core import commands
from operations.imports import progress
from operations.imports.formats.reading import reader_for
from operations.imports.formats.records import BadFile, BadRow, Record, quoted
from operations.imports.formats.source import Source, open_source
from operations.imports.formats.times import ORDERS, Times
from operations.imports.importers.base import Done, Importer, Outcome, Run
from operations.imports.rejects import Rejects
from operations.imports.scratch import Scratch

REASONS_SHOWN = 100
MAX_BATCH_SIZE = 10_000  # SQLite takes 32,766 parameters, and a row may name several users.


@contextmanager
def _calm_garbage_collector() -> Iterator[None]:
    """Rows hold no cycles, yet each batch of them would set off several collections."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class ImportCommand(commands.Command):
    importer_class: type[Importer[Any]]
    has_times = False
    batch_size = 2000

    def importer_for(self, run: Run, source: Source, options: dict[str, Any]) -> Importer[Any]:
        return self.importer_class(run)

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", help="CSV, JSON or JSON Lines, gzipped or not. - is standard input.")
        add("--dry-run", action="store_true", help="Check every row and report, but store nothing.")
        add("--rejects", type=Path, metavar="FILE", help="Where bad rows go. Default: beside the file.")
        add("--encoding", type=_encoding, help="For a file that is not in UTF-8, UTF-16 or Windows-1252.")
        add(
            "--batch-size",
            type=_batch_size,
            default=self.batch_size,
            metavar="ROWS",
            help="Rows in one transaction.",
        )
        if self.has_times:
            add(
                "--date-order", choices=ORDERS, help="How to read 03/04/2025: dmy is 3 April, mdy is March 4."
            )
            add("--timezone", type=_zone, help="The zone of times that name none. Default: UTC.")
            add("--source", default="", metavar="NAME", help="Keeps apart two systems whose row ids overlap.")

    @_calm_garbage_collector()
    def handle(self, *, file: str, dry_run: bool, **options: Any) -> None:
        self.stderr.style_func = None  # Progress and notes are not errors.
        times = Times(order=options.get("date_order"), zone=options.get("timezone"))
        with open_source(str(file), options["encoding"]) as source, closing(Scratch()) as scratch:
            run = Run(times, scratch, dry_run, options["batch_size"], options.get("source", ""))
            importer = self.importer_for(run, source, options)
            reader = reader_for(source, importer.layout)
            rejects = Rejects(source=str(file), header=reader.header, path=options["rejects"])
            try:
                total = importer.survey(
                    progress.shown(reader, doing="Checking", total=None, stream=self.stderr)
                )
            except BadFile as problem:
                raise BadFile(f"{problem.message} Nothing was imported.") from None
            outcomes = progress.shown(
                importer.outcomes(reader), doing="Importing", total=total, stream=self.stderr
            )
            with closing(rejects):
                try:
                    counts = self._tally(outcomes, rejects if options["rejects"] or not dry_run else None)
                except KeyboardInterrupt:
                    raise CommandError("Stopped. Run the same command to go on.", returncode=130) from None

        notes = [*times.notes, *importer.notes]
        if source.encoding == "cp1252" and not options["encoding"]:
            notes.append("The file is not in UTF-8, and is read as Windows-1252. --encoding names another.")
        if reader.ignored:
            notes.append(f"These fields are not imported: {', '.join(map(quoted, sorted(reader.ignored)))}.")
        for note in notes:
            self.stderr.write(note)
        self._report(importer.noun, counts, rejects, dry_run)

    def _tally(self, outcomes: Iterable[tuple[Record, Outcome]], rejects: Rejects | None) -> Counter[str]:
        counts: Counter[str] = Counter()
        for record, outcome in outcomes:
            if not isinstance(outcome, BadRow):
                counts[outcome] += 1
                continue
            counts["rejected"] += 1
            if rejects:
                rejects.add(record, str(outcome))
            if counts["rejected"] <= REASONS_SHOWN:
                self.stderr.write(f"line {record.line}: {outcome}")
        return counts

    def _report(self, noun: str, counts: Counter[str], rejects: Rejects, dry_run: bool) -> None:
        kinds = [kind for kind in Done if counts[kind] or kind is Done.IMPORTED]
        summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in (*kinds, "rejected"))
        self.stdout.write(f"{'Dry run, nothing stored. ' if dry_run else ''}{noun.capitalize()}: {summary}.")
        if counts["rejected"]:
            self.stdout.flush()
            if rejects.path:
                raise CommandError(
                    f"The rejected rows are in {rejects.path}. Fix them, and import that file."
                )
            raise CommandError("Some rows would be rejected. --rejects FILE lists them all.")


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError("use a name such as utf-8, windows-1250 or shift_jis") from None
    return name


def _zone(name: str) -> ZoneInfo:
    if name not in timezone_names():
        raise ArgumentTypeError("use an IANA name, such as Europe/Berlin")
    return ZoneInfo(name)


def _batch_size(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MAX_BATCH_SIZE:
        raise ArgumentTypeError(f"use a number from 1 to {MAX_BATCH_SIZE}")
    return int(text)
