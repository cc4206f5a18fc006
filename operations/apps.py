from pathlib import Path

from django.apps import AppConfig
from django.conf import settings
from django.utils.module_loading import autodiscover_modules


class OperationsConfig(AppConfig):
    name = "operations"

    def ready(self) -> None:
        from accounts import hooks
        from accounts.personal_data import privacy
        from core.backends import disk
        from core.background import schedule
        from operations import staff_log
        from operations.backup import erasures, heartbeat, revocations
        from operations.metrics import sharing, workers

        disk.close_to_others()
        # A web process must know every metric, also those that only workers count.
        autodiscover_modules("metrics")
        workers.watch()
        privacy.add_eraser(staff_log.forget_name)
        privacy.add_eraser(staff_log.keep_entries)
        privacy.add_eraser(erasures.record)
        schedule.add_periodic_task("record_erasures", erasures.record_all, every=24 * 3600)
        hooks.revoked.add(revocations.note)
        schedule.add_periodic_task("record_revocations", revocations.record_all, every=3600)
        schedule.add_sweep("notice_restores", heartbeat.Witness().beat, every=heartbeat.interval())
        if sharing.is_on():
            sharing.start()
        if settings.BELFRY_HEARTBEAT_FILE:
            schedule.add_sweep("heartbeat", Path(settings.BELFRY_HEARTBEAT_FILE).touch, every=5)
