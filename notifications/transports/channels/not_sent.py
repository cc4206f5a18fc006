"""Works out why a notification has no delivery on a channel. Doing it when asked keeps fan-outs cheap."""

from collections.abc import Sequence

from notifications import catalog
from notifications.engine import choices
from notifications.models import Channel, Content, Delivery, DeliveryState, Preference, Reason
from notifications.transports.channels.registry import all_channels
from notifications.transports.channels.routes import routes_to

# With any other reason, what stopped it in the app stopped it on every channel.
_IN_APP_ALONE = {"", Reason.IN_APP_DISABLED, Reason.CHANNEL_DISABLED}
_UNDECIDED = {DeliveryState.HELD, DeliveryState.FAILED}


def explain(deliveries: Sequence[Delivery]) -> dict[int, dict[str, str]]:
    """Maps the id of each in-app delivery to the channels that have none, each with its reason."""
    rows = [row for row in deliveries if row.channel == Channel.IN_APP and row.state not in _UNDECIDED]
    user_ids = {row.user_id for row in rows}
    outbound = all_channels()
    recorded = set(
        Delivery.objects.filter(
            notification__in={row.notification_id for row in rows}, channel__in=list(outbound)
        ).values_list("notification", "channel")
    )
    types = catalog.types_for(row.type for row in rows)
    preferences = Preference.objects.in_bulk(user_ids)
    named = Content.objects.filter(id__in={row.send_id for row in rows}, tenant__isnull=False)
    tenant_of: dict[object, str | None] = dict(named.values_list("id", "tenant"))
    tenants = choices.Tenants(tenant_of.values(), user_ids)
    routes = routes_to(user_ids, outbound)

    def reason(row: Delivery, channel: str) -> str:
        if row.reason not in _IN_APP_ALONE:
            return row.reason
        chosen = tenants.choices(preferences.get(row.user_id), tenant_of.get(row.send_id)).channels(
            types[row.type]
        )
        if row.notification_id is None or channel not in chosen:
            return Reason.CHANNEL_DISABLED
        if not (outbound[channel].for_every_type or outbound[channel].transports()):
            return "not_configured"
        return "set_up_later" if (row.user_id, channel) in routes else outbound[channel].no_route

    return {
        row.id: {
            channel: reason(row, channel)
            for channel in outbound
            if channel in types[row.type].offered
            and (row.reason == Reason.DUPLICATE or (row.notification_id, channel) not in recorded)
        }
        for row in rows
    }
