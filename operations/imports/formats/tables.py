"""Reads CSV as spreadsheets and people write it."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.conf import settings

from operations.imports.formats.records import REASON, BadFile, Layout, Record, quoted, repeated
from operations.imports.formats.source import LongLine, Source, lines_of, too_long

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50  # lines
_NULLS = {"", "NULL", "\\N"}  # These are as database exports write them.
# This is how exports keep a spreadsheet from turning 007 into 7.
_ONE_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r", "'")
_STRAY_QUOTE = "A quote is not closed, or has text after it. Within quotes, write a quote twice."


class _Header(NamedTuple):
    number: int  # This is the number of its line.
    delimiter: str
    headings: list[str]


class TableReader:
    def __init__(self, source: Source, layout: Layout) -> None:
        csv.field_size_limit(settings.BELFRY_IMPORT_ROW_LENGTH)
        self._source, self._layout = source, layout
        self._header_line, self._delimiter, headings = self._find_header()
        self._names = layout.fields_for(headings)
        if twice := repeated(self._names):
            raise BadFile(f"Line {self._header_line}: two columns stand for {twice}. Remove one.")
        self._headings = headings
        self._width = max(index for index, heading in enumerate(headings) if heading.strip()) + 1
        self._reason_at = self._names.index(REASON) if REASON in self._names else None
        self.header: list[str] | None = self._as_first_written(headings)
        self.ignored = {
            heading.strip()
            for heading, name in zip(headings, self._names, strict=True)
            if heading.strip() and not name
        }
        if self._reason_at is not None:
            del self._names[self._reason_at]
            self._width -= 1
        self._columns = [(at, name, name in layout.prose) for at, name in enumerate(self._names) if name]

    def __iter__(self) -> Iterator[Record]:
        for line, cells, problem in self._rows():
            if not "".join(cells).strip():
                continue
            if cells[0].lstrip("\ufeff") == self._headings[0] and cells[1:] == self._headings[1:]:
                continue  # Files that were joined end to end repeat the header.
            if self._reason_at is not None:
                cells = self._as_first_written(cells)
            if not problem and len(cells) > self._width and "".join(cells[self._width :]).strip():
                problem = (
                    f"This row has {len(cells)} cells, and the header {self._width}. "
                    f"Put quotes around text that holds {quoted(self._delimiter)}."
                )
            elif not problem and len(cells) == 1 < self._width:  # A footer such as "(3 rows)" is not an id.
                problem = f"This line has one cell, and the header {self._width}."
            yield Record(line, self._values(cells), cells, problem)

    def _values(self, cells: list[str]) -> dict[str, str]:
        values = {}
        for at, name, is_prose in self._columns:
            if at >= len(cells):
                break
            cell = cells[at].strip()
            if is_prose:
                if cell and (cell not in _NULLS or name in self._layout.required):
                    values[name] = cells[at]
            elif cell not in _NULLS:
                formula = cell[0] == "=" and _ONE_TEXT_FORMULA.fullmatch(cell)
                values[name] = formula[1] if formula else cell
        return values

    def _as_first_written(self, cells: list[str]) -> list[str]:
        """Undoes what a rejects file adds."""
        if self._reason_at is None:
            return cells
        return [_unguarded(cell) for at, cell in enumerate(cells) if at != self._reason_at]

    def _rows(self) -> Iterator[tuple[int, list[str], str]]:
        """Yields the table's rows.

        A stray quote costs its own line: the lines that it swallowed are read again.
        """
        with self._source.text() as text:
            lines = islice(lines_of(text), self._header_line, None)
            again: deque[str] = deque()
            taken: list[str] = []

            def feed() -> Iterator[str]:
                while line := again.popleft() if again else next(lines, ""):
                    taken.append(line)
                    if isinstance(line, LongLine):
                        raise csv.Error
                    yield line

            number = self._header_line + 1
            while True:
                try:
                    for cells in csv.reader(
                        feed(), delimiter=self._delimiter, skipinitialspace=True, strict=True
                    ):
                        yield number, cells, ""
                        number += len(taken)
                        taken.clear()
                    return
                except csv.Error:
                    row = "".join(taken)
                    if isinstance(taken[0], LongLine):
                        # It is kept as one cell, which no import takes for a row.
                        yield number, [row], too_long()
                    elif not isinstance(taken[-1], LongLine) and _is_only_padded(row, self._delimiter):
                        yield number, _split(row, self._delimiter), ""
                    else:
                        again.extendleft(reversed(taken[1:]))
                        del taken[1:]
                        yield number, _split(taken[0], self._delimiter), _STRAY_QUOTE
                    number += len(taken)
                    taken.clear()

    def _find_header(self) -> _Header:
        """Finds the first line with the required fields. A title such as 'ID' yields to a fuller line."""
        with self._source.text() as text:
            lines = list(islice(lines_of(text), _HEADER_WITHIN))
        required = set(self._layout.required)
        best, best_score = _Header(number=0, delimiter="", headings=[]), (False, 0)
        for number, line in enumerate(lines, 1):
            for delimiter in _DELIMITERS:
                headings = _split(line, delimiter)
                known = set(self._layout.fields_for(headings)) - {None}
                if (score := (required <= known, len(known))) > best_score:
                    best, best_score = _Header(number, delimiter, headings), score
            if best_score > (True, 1):
                break
        complete, _ = best_score
        if not complete:
            missing = [
                name for name in self._layout.required if name not in self._layout.fields_for(best.headings)
            ]
            place = (
                f"The header on line {best.number} lacks"
                if best.number
                else "There is no header row that names"
            )
            raise BadFile(
                f"{place} {', '.join(missing)}. "
                "Columns are separated by commas, semicolons, tabs or bars, and JSON starts with [ or {."
            )
        return best._replace(delimiter=_DELIMITERS[0]) if len(best.headings) == 1 else best


def guarded(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_START) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def _split(row: str, delimiter: str) -> list[str]:
    return next(csv.reader([row.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def _is_only_padded(row: str, delimiter: str) -> bool:
    """Tells whether spaces after a closing quote are all that is wrong."""
    between = re.escape(delimiter)
    cell = rf' *+(?:"(?:[^"]|"")*+"[ ]*|[^"\r\n{between}]*+)'
    return re.fullmatch(rf"{cell}(?:{between}{cell})*+\s*", row) is not None
