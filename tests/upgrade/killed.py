"""`migrate`, killed again and again. Run as a script, it prints a line for each kill.

Each try is a forked child. It may commit once, and gets SIGKILL as it is about to commit again.
So every transaction of every migration is lost once, and has to be repeated.
"""

import os
import signal
import sys

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from notifications.migrations import _store_once

MOST_TRIES = 2000
TRIES_ON_ONE_START = 20

commits = []


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def is_finished_in(tries, work):
    for _ in range(tries):
        if not (child := os.fork()):
            commits.clear()
            work()
            os._exit(0)
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            assert code == 0, "The migration failed."
            return True
        print("killed", flush=True)
    return False


def migrate():
    commit = connection.commit

    def commit_or_die():
        if commits:
            die()
        commits.append(commit())

    connection.commit = commit_or_die
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def fork_inside_the_copy():
    """Django takes seconds to reach it, so most tries begin there. Every so often one begins from the top."""
    copy = _store_once.Upgrade.run

    def reconnect():
        connection.disable_constraint_checking()  # as the schema editor did on its own connection

    def run(upgrade):
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()
        if not is_finished_in(TRIES_ON_ONE_START, lambda: (reconnect(), copy(upgrade))):
            die()
        commits.clear()
        reconnect()

    _store_once.Upgrade.run = run


if __name__ == "__main__":
    django.setup()
    _store_once.BATCH = 40
    fork_inside_the_copy()
    sys.exit(0 if is_finished_in(MOST_TRIES, migrate) else "The migration gets no further.")
