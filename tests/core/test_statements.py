"""Prepared and deferred statements must act as plain ones do."""

import json
import select
from datetime import UTC, datetime
from uuid import uuid4

import hypothesis
import pytest
from django.db import DatabaseError, DataError, IntegrityError, OperationalError, connection, transaction
from hypothesis import strategies as st

from accounts.models import ApiKey
from core.db import sql
from core.db.postgresql import statements
from core.db.transactions import OUTAGES
from core.models import PeriodicTask

pytestmark = pytest.mark.django_db(transaction=True)

NOON = datetime(2031, 6, 16, 12, tzinfo=UTC)


def add(name):
    sql.insert(PeriodicTask(name=name, due_at=NOON))


def names():
    return sorted(PeriodicTask.objects.values_list("name", flat=True))


def prepared():
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        return [each for (each,) in cursor]


def test_deferred_rows_are_there_for_the_next_query_and_the_commit():
    with transaction.atomic():
        add("a")
        assert names() == ["a"]
        add("b")
        assert sql.fetch("SELECT count(*) FROM core_chore") == [(2,)]
        add("c")
    assert names() == ["a", "b", "c"]


def test_a_rollback_takes_its_own_deferred_rows_and_no_others():
    with transaction.atomic():
        add("kept")
        with pytest.raises(KeyError), transaction.atomic():  # noqa: PT012
            add("inner")
            raise KeyError
    with pytest.raises(KeyError), transaction.atomic():  # noqa: PT012
        add("outer")
        raise KeyError
    assert names() == ["kept"]


def test_a_deferred_row_that_fails_fails_the_whole_commit():
    committed = []
    with pytest.raises(IntegrityError), transaction.atomic():  # noqa: PT012
        transaction.on_commit(lambda: committed.append(True))
        for name in ("a", "a", "b"):
            add(name)
    add("c")
    assert (names(), committed) == (["c"], [])


def test_a_deferred_row_that_fails_in_a_savepoint_fails_only_that():
    with transaction.atomic():
        add("a")
        with pytest.raises(IntegrityError), transaction.atomic():
            add("a")
        add("b")
    assert names() == ["a", "b"]


def test_an_instance_equals_the_one_that_the_orm_loads():
    key = ApiKey.objects.create(name="50% 'é'", prefix="p", digest="d", scopes=["chat"], last_used_at=NOON)
    found = sql.first(ApiKey, "SELECT {columns} FROM accounts_apikey WHERE name = %s", [key.name])
    loaded = ApiKey.objects.get()
    assert all(getattr(found, each.attname) == getattr(loaded, each.attname) for each in ApiKey._meta.fields)


TEXTS = st.text(st.sampled_from('\\"{}, \n\t\x01aNULé😀')) | st.sampled_from(["NULL", "null"])


@hypothesis.settings(derandomize=True, deadline=None, max_examples=50)
@hypothesis.given(
    st.lists(st.tuples(st.none() | TEXTS, st.none() | st.integers(-(2**63), 2**63 - 1), st.lists(TEXTS)))
)
def test_rows_arrive_as_they_were_given(given):
    source, rows = sql.table(given, text="text", number="bigint", listed="jsonb")
    found = sql.fetch(f"SELECT * FROM {source} AS new", [rows])
    assert [(text, number, json.loads(listed)) for text, number, listed in found] == given


@pytest.mark.production
@pytest.mark.parametrize("is_on", [True, False])
def test_values_come_back_as_they_went(settings, is_on):
    settings.BELFRY_PREPARED_STATEMENTS = is_on
    mark = uuid4()
    query = f"SELECT %s::text, '100%%', %s::bigint, %s::uuid, %s::timestamptz, %s::boolean -- {mark}"
    for text, number in (("'; %s $1 \\ é", 1), (None, 2**40), ("x" * 10_000, -1)):
        assert sql.fetch(query, [text, number, mark, NOON, True]) == [
            (text, "100%", number, mark, NOON, True)
        ]
    assert any(str(mark) in each for each in prepared()) == is_on


@pytest.mark.production
def test_a_value_that_cannot_be_sent_takes_no_deferred_row_with_it():
    with transaction.atomic():
        add("a")
        with pytest.raises(DataError):
            sql.fetch("SELECT %s", ["\x00"])
    assert names() == ["a"]


@pytest.mark.production
def test_a_statement_that_was_cut_off_by_an_error_works_next_time():
    query = f"SELECT %s::int -- {uuid4()}"
    with pytest.raises(DataError), transaction.atomic():  # noqa: PT012
        sql.defer("SELECT 1 / %s", [0])
        sql.fetch(query, [1])
    assert sql.fetch(query, [1]) == [(1,)]


@pytest.mark.production
def test_a_connection_keeps_a_bounded_number_of_statements():
    for number in range(2 * statements._MOST_PREPARED + 10):
        assert sql.fetch(f"SELECT {number} + %s", [1]) == [(number + 1,)]
    assert len(prepared()) <= statements._MOST_PREPARED + 1


@pytest.mark.production
def test_a_plan_for_an_empty_table_is_dropped_once_it_is_old(monkeypatch):
    def whole_table_reads():
        return sql.fetch("SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'growing'")[0][0]

    query = "SELECT id FROM growing WHERE id = %s"
    sql.execute("CREATE TEMPORARY TABLE growing (id int PRIMARY KEY)")
    sql.execute("ANALYZE growing")
    for _ in range(10):
        sql.fetch(query, [1])
    sql.execute("INSERT INTO growing SELECT generate_series(1, 10000)")
    monkeypatch.setattr(statements, "_PLANS_KEPT_FOR", 0)
    with transaction.atomic():
        before = whole_table_reads()
        assert sql.fetch(query, [1]) == [(1,)]
        assert whole_table_reads() == before
    sql.execute("DROP TABLE growing")


@pytest.mark.production
def test_a_column_that_a_migration_changes_costs_one_try():
    query = "SELECT name FROM changing WHERE name = %s"
    sql.execute("CREATE TABLE changing AS SELECT 'a'::varchar(5) AS name")
    try:
        sql.fetch(query, ["a"])
        sql.execute("ALTER TABLE changing ALTER name TYPE text")
        with pytest.raises(OperationalError, match="next try"):
            sql.fetch(query, ["a"])
        connection.close()
        assert sql.fetch(query, ["a"]) == [("a",)]
    finally:
        sql.execute("DROP TABLE changing")


@pytest.mark.production
def test_a_transaction_that_was_ended_for_its_silence_counts_as_an_outage():
    def fall_silent():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 10")
            assert select.select([connection.connection], [], [], 30)[0]
            cursor.execute("SELECT 1")

    with pytest.raises(OperationalError):
        fall_silent()


@pytest.mark.production
@pytest.mark.parametrize("run", [sql.execute, lambda query: connection.cursor().execute(query)])
@pytest.mark.parametrize(
    ("state", "is_outage"),
    [
        ("read_only_sql_transaction", True),
        ("disk_full", True),
        ("lock_not_available", True),
        ("query_canceled", True),
        ("program_limit_exceeded", False),
        ("statement_too_complex", False),
        ("active_sql_transaction", False),
        ("unique_violation", False),
    ],
)
def test_an_outage_is_an_error_that_says_nothing_against_the_work(run, state, is_outage):
    with pytest.raises(DatabaseError) as raised, transaction.atomic():
        run(f"DO $$ BEGIN RAISE {state}; END $$")

    assert isinstance(raised.value, OUTAGES) == is_outage


@pytest.mark.parametrize(
    "moment", [NOON, NOON.replace(microsecond=120), NOON.replace(year=1), datetime.max.replace(tzinfo=UTC)]
)
def test_a_time_is_read_as_django_reads_it(moment):
    PeriodicTask.objects.create(name="a", due_at=moment)

    [(task, length)] = sql.annotated(PeriodicTask, "SELECT {columns}, length(name) FROM core_chore")

    assert (repr(task.due_at), length) == (repr(PeriodicTask.objects.get().due_at), 1)
    assert task.due_at == moment
