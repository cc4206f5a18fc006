"""Finds the ways in which users can be reached."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from core.db import sql
from notifications.transports.channels.registry import all_channels


class Route(NamedTuple):
    provider: str  # It is empty when the channel has no transport.
    device_id: UUID | None


Routes = Mapping[tuple[str, str], Sequence[Route]]  # A key is a user and a channel.


def routes_to(user_ids: Collection[str], channels: Collection[str]) -> Routes:
    """Makes one query, however many channels. A channel that is not asked for costs nothing."""
    wanted = [channel for name, channel in all_channels().items() if name in channels]
    if not (wanted and user_ids):
        return {}
    source, ids = sql.column(user_ids)
    selects: list[str] = []
    params: list[object] = [ids]
    for index, channel in enumerate(wanted):
        query, values = channel.routes_query()
        selects.append(f"SELECT {index}, user_id, provider, device_id FROM ({query}) AS found")
        params += values
    routes = defaultdict(list)
    for index, user_id, provider, device_id in sql.fetch(
        f"WITH asked AS {source} {' UNION ALL '.join(selects)}", params
    ):
        routes[user_id, wanted[index].name].append(Route(provider, device_id))
    return routes
