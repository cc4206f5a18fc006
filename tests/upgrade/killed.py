"""`migrate`, killed again and again. Run as a script, it prints how often.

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


def migrate_until_second_commit():
    commit, commits = connection.commit, []

    def commit_or_die():
        if commits:
            os.kill(os.getpid(), signal.SIGKILL)
        commits.append(commit())

    connection.commit = commit_or_die
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def main():
    django.setup()
    _store_once.BATCH = 40
    for kills in range(MOST_TRIES):
        if not (child := os.fork()):
            migrate_until_second_commit()
            os._exit(0)
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            print(kills)
            return code
    return "The migration gets no further."


if __name__ == "__main__":
    sys.exit(main())
