from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "reports"

    def ready(self) -> None:
        from accounts.personal_data.privacy import add_eraser, add_export
        from core.background import schedule
        from notifications.transports.webhooks import events as webhooks
        from reports import privacy, retention, selectors, services

        webhooks.renderers[services.WEBHOOK] = selectors.describe_webhooks
        add_export("reports", privacy.export)
        add_eraser(privacy.erase)
        schedule.add_purge("purge_reports", retention.purge, every=3600)
