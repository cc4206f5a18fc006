from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate


class NotificationsConfig(AppConfig):
    name = "notifications"

    def ready(self) -> None:
        from accounts import hooks as account_hooks
        from accounts.personal_data.privacy import add_eraser, add_export
        from core.background import schedule
        from notifications import events, implied_rows, privacy, tasks
        from notifications.engine import losses
        from notifications.live import acks, greeting, rendering
        from notifications.retention import expiry, partitions
        from notifications.schedules import privacy as schedule_privacy
        from notifications.schedules import work as schedule_work
        from notifications.services import blocks, expiring  # noqa: F401  # It registers its kind of work.
        from notifications.services.preferences import reschedule
        from realtime import registry
        from realtime.services import access

        registry.renderers[events.SOURCE] = rendering.render
        registry.kept_elsewhere.add(rendering.implied_events)
        registry.arrived.add(greeting.greet)
        registry.acknowledged.add(acks.acknowledge)
        access.lost.add(losses.on_access_lost)
        account_hooks.block_changed.add(blocks.on_block_changed)
        account_hooks.timezone_changing.add(schedule_work.on_timezone_changing)
        account_hooks.timezone_changed.add(reschedule)

        add_export("notifications", privacy.export_notifications)
        add_export("preferences", privacy.export_preferences)
        add_export("deliveries", privacy.export_all_deliveries, for_self=privacy.export_deliveries)
        add_export("sends", privacy.export_sends, for_self=privacy.export_own_sends)
        add_export("schedules", schedule_privacy.export, for_self=schedule_privacy.export_own)
        add_eraser(privacy.erase)
        add_eraser(schedule_privacy.erase)  # It runs first, so that no schedule makes another send.

        every = settings.BELFRY_SEND_SWEEP_INTERVAL
        if not settings.BELFRY_EMBEDDED:
            schedule.add_sweep("long_sends", tasks.help_with_sends, every=every / 2)
        schedule.add_sweep("overload", tasks.watch_overload, every=every)
        schedule.add_periodic_task("partitions", partitions.make_ahead, every=3600)
        schedule.add_periodic_task("retention", expiry.apply, every=24 * 3600)
        schedule.add_purge("ended_schedules", schedule_work.forget_old, every=24 * 3600)
        post_migrate.connect(_make_partitions, sender=self)
        post_migrate.connect(implied_rows.reserve_delivery_ids, sender=self)


def _make_partitions(**details: Any) -> None:
    from notifications.retention import partitions

    if partitions.is_partitioned():
        partitions.make_ahead()
