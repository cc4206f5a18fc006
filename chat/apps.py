from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "chat"

    def ready(self) -> None:
        from accounts import hooks
        from accounts.personal_data.privacy import add_eraser, add_export
        from chat import events, privacy
        from chat.alerts import content, jobs  # noqa: F401
        from chat.api import commands
        from chat.selectors import streams
        from chat.selectors.unread import unread_chat_counts
        from chat.services import announcing, policy, positions, receipts, retention
        from core.background import schedule
        from notifications.transports import alerts, badges
        from notifications.transports.webhooks import events as webhooks
        from realtime import registry

        policy.content_policy()  # a wrong path stops start-up, not the first message
        registry.commands.update(commands.COMMANDS)
        registry.shared_commands.update(commands.SHARED_COMMANDS)
        registry.renderers.update(events.RENDERERS)
        registry.joining_events.add(events.ADDED)
        registry.acknowledged.add(positions.record_acks)
        registry.subscribed.add(receipts.on_subscribing)
        registry.arrived.add(receipts.on_arriving)
        registry.subscribed.add(streams.on_subscribing)
        registry.arrived.add(streams.on_arriving)
        alerts.sources[content.SOURCE] = content.describe_alerts
        webhooks.renderers[content.WEBHOOK] = content.describe_webhooks
        hooks.block_changed.add(announcing.on_block_changed)
        badges.counters.add(unread_chat_counts)
        add_export("chat", privacy.export)
        add_eraser(privacy.erase)
        schedule.add_sweep("chat_receipts", receipts.tell, every=receipts.SWEEP_INTERVAL)
        schedule.add_purge("purge_chat", retention.purge, every=3600)
