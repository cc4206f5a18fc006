from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core.api import idempotency
        from core.background import bulk, schedule

        schedule.add_sweep("bulk_jobs", bulk.sweep, every=bulk.SWEEP_INTERVAL)
        schedule.add_periodic_task("forget_idempotency_keys", idempotency.forget_expired, every=3600)
