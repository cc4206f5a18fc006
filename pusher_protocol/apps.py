from django.apps import AppConfig


class PusherProtocolConfig(AppConfig):
    name = "pusher_protocol"
    verbose_name = "Pusher"

    def ready(self) -> None:
        from core.background import schedule
        from notifications.transports.webhooks import sending
        from pusher_protocol.services import retention, webhooks

        sending.signers[webhooks.PROTOCOL] = webhooks.signer_for
        schedule.add_purge("prune_pusher_events", retention.prune, every=60)
        schedule.add_periodic_task("find_vacated_channels", webhooks.reconcile_all, every=30)
