from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from core.db import sql
from core.db.transactions import OUTAGES
from operations.doctor import data, links, probe, providers, setup, storage
from operations.doctor.findings import Caution, Finding


class Command(BaseCommand):
    help = "Checks settings and data, sends a probe along the whole path, and says how to fix what it finds."
    requires_system_checks: list[str] = []  # They are among the findings.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--timeout", type=float, default=15, help="Seconds to wait for the probe.")

    def handle(self, *, timeout: float, **options: Any) -> None:
        self.failed: list[str] = []
        self.examine("Settings", setup.configuration)
        if settings.BELFRY_FILES_ELSEWHERE:
            self.examine("Storage", storage.round_trip)
        has_redis = settings.BELFRY_EMBEDDED or self.examine("Redis", setup.redis_server)
        if self.examine("Database", setup.database) and self.examine("Migrations", setup.migrations):
            if sql.is_behind_pooler():
                self.examine("Connection pooler", setup.pooler)
            if has_redis:
                self.examine("Probe", partial(probe.whole_path, timeout))
                self.examine("Web servers", probe.web_servers)
            if not settings.BELFRY_EMBEDDED:
                self.examine("Partitions", data.partitions)
            self.examine("Files", storage.against_database)
            self.examine("Links", links.in_alerts)
            self.examine("Providers", providers.accounts)
            self.examine("Counters", data.counters)
            self.examine("Event log", data.gaps)
            self.examine("Waiting work", data.stuck_work)
        if self.failed:
            raise CommandError(f"Not healthy: {', '.join(self.failed)}.")
        self.stdout.write("Belfry is healthy.")

    def examine(self, name: str, check: Callable[[], Iterable[Finding]]) -> bool:
        try:
            findings = list(check())
        except (DatabaseError, *OUTAGES) as error:
            where = "BELFRY_DATA_DIR" if settings.BELFRY_EMBEDDED else "DATABASE_URL"
            findings = [
                Finding(f"The database failed: {error}", f"Check that it works, and that {where} is right.")
            ]
        passed = all(isinstance(finding, Caution) for finding in findings)
        if not passed:
            self.failed.append(name)
            self.stdout.write(self.style.ERROR(f"FAIL  {name}"))
        else:
            self.stdout.write(self.style.WARNING(f"warn  {name}") if findings else f"ok    {name}")
        for finding in findings:
            self.stdout.write(f"      {finding.problem}\n      Fix: {finding.fix}")
        self.stdout.flush()
        return passed
