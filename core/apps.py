from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import schedule
        from core.api import idempotency

        schedule.add_periodic_task("forget_idempotency_keys", idempotency.forget_expired, every=3600)
