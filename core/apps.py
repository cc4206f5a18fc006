from django.apps import AppConfig
from django.conf import settings


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core.api import idempotency
        from core.background import bulk, runner, schedule  # noqa: F401

        schedule.add_sweep("retries", runner.retry_failures, every=settings.BELFRY_SEND_SWEEP_INTERVAL)
        schedule.add_periodic_task("forget_settled_failures", runner.forget_settled_failures, every=300)
        schedule.add_periodic_task("forget_idempotency_keys", idempotency.forget_expired, every=3600)
