"""Which rows are in already. A row's entry commits with the row, so a killed import is simply run again."""

import hashlib
from collections.abc import Collection

from core.db import sql
from core.jsontext import dumps
from operations.imports.importer import Run


def digest(*identity: object) -> str:
    """What goes into a digest is stored data: after a change, every row would be imported again."""
    return hashlib.blake2b(dumps(identity), digest_size=16).hexdigest()


def claim(run: Run, digests: Collection[str]) -> set[str]:
    """Returns those that are new."""
    source, values = sql.column(digests, "uuid")
    if run.dry:
        old = _texts(
            sql.fetch(f"SELECT digest FROM operations_importedrow WHERE digest IN {source}", [values])
        )
        return {each for each in digests if each not in old and run.scratch.is_first("row", each)}
    return _texts(
        sql.fetch(
            f"""INSERT INTO operations_importedrow (digest) SELECT value FROM {source} AS new
                WHERE true ORDER BY value ON CONFLICT DO NOTHING RETURNING digest""",
            [values],
        )
    )


def _texts(rows: list[tuple[object, ...]]) -> set[str]:
    return {str(value).replace("-", "") for (value,) in rows}
