"""Shows progress as a bar on a terminal, and as a line now and then in a log."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from rich import progress
from rich.console import Console

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 5


def shown(items: Iterable[T], *, doing: str, total: int | None, stream: Any) -> Iterator[T]:
    if stream.isatty():
        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            yield from bar.track(items, total=total, description=doing)
        return
    started = last_shown = time.monotonic()
    for count, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - last_shown >= SECONDS_BETWEEN_LINES:
            last_shown = now
            of_total = f" of {total:,}" if total else ""
            stream.write(f"{doing}: {count:,}{of_total} rows, {count / (now - started):,.0f} a second")
