"""Prepared statements, several to a round trip.

A small query costs far less to run than to send, plan and wait for. Through a cursor, even a prepared one
takes half as much CPU again, so this speaks to psycopg's libpq layer.
"""

import functools
import itertools
import re
import time
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

import psycopg
from psycopg import abc, generators, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result

from core.db.postgresql import session

# Plans are made afresh after this many seconds of running. So one made while a table was small soon goes
# if it turns slow, and a quiet server does not plan for every request.
_PLANS_KEPT_FOR = 1
# A statement with more bytes of parameters is planned for just those, and takes longer than that anyway.
_MOST_BYTES = 8192
_MOST_PREPARED = 300

_PLANNABLE = re.compile(r"[\s(]*(SELECT|INSERT|UPDATE|DELETE|WITH)\b")
_PLACEHOLDER = re.compile("%[s%]")
_FINE = (pq.ExecStatus.COMMAND_OK, pq.ExecStatus.TUPLES_OK)


class Result(NamedTuple):
    rows: list[tuple[Any, ...]]
    changed: int


class Bound(NamedTuple):
    query: bytes
    types: tuple[int, ...] = ()
    values: Sequence[Any] = ()


def is_plannable(sql: str) -> bool:
    return _PLANNABLE.match(sql) is not None


class Statements:
    """This runs the statements of one connection.

    If it shares its session, they still share round trips, but get no name.
    """

    def __init__(self, connection: psycopg.Connection[Any], *, shared: bool) -> None:
        self._connection = connection
        self._shared = shared
        self._transformer = _transformer_for(connection)
        self._names: dict[tuple[bytes, tuple[int, ...]], bytes] = {}
        self._serials = itertools.count()
        self._seconds_run = 0.0  # This counts since the plans were last dropped.

    def bind(self, sql: str, params: Sequence[Any]) -> Bound:
        values = self._transformer.dump_sequence(params, [PyFormat.TEXT] * len(params))
        return Bound(_numbered(sql), self._transformer.types or (), values)

    def run(self, statements: Sequence[Bound]) -> Result:
        """Runs the statements in order, and stops at the first that fails. Returns the last one's result."""
        connection = self._connection
        if connection.closed:
            raise psycopg.OperationalError("the connection is closed")
        began = time.monotonic()
        try:
            with connection.lock:
                results = connection.wait(self._exchange([*self._preamble(), *statements]))
        except BaseException:
            connection.pgconn.finish()  # Answers may still be on their way.
            raise
        self._seconds_run += time.monotonic() - began
        for result in results:
            if result.status not in _FINE:
                raise self._error(result)
        last = results[-1]
        if not last.ntuples:
            return Result([], last.command_tuples or 0)
        self._transformer.set_pgresult(last)
        rows = self._transformer.load_rows(0, last.ntuples, tuple)
        self._transformer.set_pgresult(None)
        return Result(rows, len(rows))

    def _preamble(self) -> list[Bound]:
        status = self._connection.pgconn.transaction_status
        if status != pq.TransactionStatus.IDLE:
            return []
        first = [] if self._connection.autocommit else [Bound(b"BEGIN")]
        if self._shared:
            first.append(Bound(session.for_transaction()))
        elif len(self._names) > _MOST_PREPARED:
            self._names.clear()
            first.append(Bound(b"DEALLOCATE ALL"))
        elif self._seconds_run > _PLANS_KEPT_FOR:
            self._seconds_run = 0
            first.append(Bound(b"DISCARD PLANS"))
        return first

    def _exchange(self, statements: Sequence[Bound]) -> Generator[Any, Any, list[pq.abc.PGresult]]:
        link, preparing, sent = self._connection.pgconn, {}, 0
        link.enter_pipeline_mode()
        for query, types, values in statements:
            if self._shared or not values or sum(len(value) for value in values if value) > _MOST_BYTES:
                link.send_query_params(query, values, types)
            else:
                if (name := self._names.get((query, types))) is None:
                    name = self._names[query, types] = b"belfry_%d" % next(self._serials)
                    link.send_prepare(name, query, types)
                    preparing[sent], sent = (query, types), sent + 1
                link.send_query_prepared(name, values)
            sent += 1
        link.pipeline_sync()
        yield from generators.send(link)
        results: list[pq.abc.PGresult] = []
        while not results or results[-1].status != pq.ExecStatus.PIPELINE_SYNC:
            results += yield from generators.fetch_many(link)
            if link.status == pq.ConnStatus.BAD:
                raise psycopg.OperationalError(link.get_error_message() or "the connection is lost")
        link.exit_pipeline_mode()
        for index, key in preparing.items():
            if results[index].status not in _FINE:
                del self._names[key]
        return results[:-1]

    def _error(self, result: pq.abc.PGresult) -> psycopg.Error:
        error = error_from_result(result)
        if error.diag.source_function == "RevalidateCachedQuery":
            self._connection.pgconn.finish()
            return psycopg.OperationalError("A migration has changed a column. The next try will work.")
        return error


def _transformer_for(connection: psycopg.Connection[Any]) -> abc.Transformer:
    """Returns a transformer with psycopg's own reader of times, which is compiled.

    Django's is Python, and gives the same.
    """
    context, times = connection.cursor(), psycopg.adapters.types["timestamptz"].oid
    loader = psycopg.adapters.get_loader(times, pq.Format.TEXT)
    assert loader is not None
    context.adapters.register_loader(times, loader)
    return Transformer(context)


@functools.lru_cache(maxsize=2 * _MOST_PREPARED)
def _numbered(sql: str) -> bytes:
    numbers = itertools.count(1)
    return _PLACEHOLDER.sub(lambda found: "%" if found[0] == "%%" else f"${next(numbers)}", sql).encode()
