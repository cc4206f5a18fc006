from django.apps import AppConfig
from django.core import checks


class TransportsConfig(AppConfig):
    name = "notifications.transports"
    label = "transports"
    verbose_name = "Push, email and webhooks"

    def ready(self) -> None:
        from accounts.hooks import mail_is_stopped, session_left
        from accounts.personal_data.privacy import add_eraser, add_export
        from core.background import schedule
        from notifications import channels, hooks
        from notifications.transports import (
            alerts,
            devices,
            follow_ups,
            privacy,
            retention,
            status,
            suppressions,
            tasks,
        )
        from notifications.transports.channels.registry import all_channels, check_channels
        from notifications.transports.dispatch import waking
        from notifications.transports.inbox import payloads, source
        from notifications.transports.models import INBOX, TEST
        from notifications.transports.providers import registry
        from notifications.transports.queue import expo_receipts
        from notifications.transports.webhooks import events
        from realtime.registry import presence_changed

        channels.outbound = all_channels
        hooks.acted.add(follow_ups.on_acted)
        events.renderers["notification.created"] = payloads.render_for_webhooks
        events.renderers["notification.read"] = payloads.render_for_webhooks
        events.renderers["notification.action"] = payloads.render_action
        events.renderers["delivery.failed"] = payloads.render_failures
        alerts.sources[INBOX] = source.describe
        alerts.sources[TEST] = status.describe_tests
        session_left.add(devices.on_session_left)
        mail_is_stopped.add(suppressions.stops_all_mail)
        presence_changed.add(events.on_presence_changed)
        add_export("push_email_and_webhooks", privacy.export)
        add_eraser(privacy.erase)
        schedule.add_sweep("outbound", tasks.sweep, every=1)
        schedule.add_sweep("expo_receipts", expo_receipts.wake_if_due, every=60)
        schedule.add_purge("prune_outbound", retention.prune, every=600)
        schedule.add_periodic_task("forget_wake_ups", waking.forget_wake_ups, every=600)
        checks.register(registry.check_transports)
        checks.register(check_channels)
