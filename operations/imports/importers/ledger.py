"""Records which rows are in. An entry commits with its row, so a killed import is simply run again."""

import hashlib
from collections.abc import Collection

from core.db import sql
from core.text.jsontext import dumps
from operations.imports.importers.base import Run

_HEX = "replace(CAST(digest AS text), '-', '')"  # This is much cheaper than a UUID object for each row.


def digest(*identity: object) -> str:
    """Returns the digest that identifies a row.

    What goes into a digest is stored data: after a change, every row would be imported again.
    """
    return hashlib.blake2b(dumps(identity), digest_size=16).hexdigest()


def known(digests: Collection[str]) -> set[str]:
    source, values = sql.column(digests, "uuid")
    return _texts(sql.fetch(f"SELECT {_HEX} FROM operations_importedrow WHERE digest IN {source}", [values]))


def claim(run: Run, digests: Collection[str]) -> set[str]:
    """Records the digests, and returns those that are new."""
    if run.dry:
        return {digest for digest in set(digests) - known(digests) if run.scratch.count("row", digest) == 1}
    source, values = sql.column(digests, "uuid")
    return _texts(
        sql.fetch(
            f"""INSERT INTO operations_importedrow (digest) SELECT value FROM {source} AS new
                WHERE true ORDER BY value ON CONFLICT DO NOTHING RETURNING {_HEX}""",
            [values],
        )
    )


def _texts(rows: list[tuple[str, ...]]) -> set[str]:
    return {value for (value,) in rows}
