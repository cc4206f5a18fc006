from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from config.runtime.worker_pool import Pool
from core.commands import check_database
from core.db import timeouts


class Command(BaseCommand):
    help = "Runs Celery workers for all queues, and the schedule. Several may run at once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency",
            type=int,
            default=settings.BELFRY_WORKER_PROCESSES,
            help="Processes for the inbox queue. Under overload they grow to BELFRY_WORKER_MAX_PROCESSES.",
        )

    def handle(self, *, concurrency: int, **options: Any) -> None:
        if settings.BELFRY_EMBEDDED:
            raise CommandError(
                "In the embedded mode `serve` runs the tasks. Set DATABASE_URL and REDIS_URL for workers."
            )
        if concurrency < 1:
            raise CommandError("--concurrency must be at least 1.")
        check_database()
        timeouts.give_up_after(settings.BELFRY_WORKER_DATABASE_TIMEOUT)
        Pool(least=concurrency, most=settings.BELFRY_WORKER_MAX_PROCESSES).run(on_ready=self._say_ready)

    def _say_ready(self) -> None:
        self.stdout.write("The worker is running.")
        self.stdout.flush()
