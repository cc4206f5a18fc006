"""Holds aioapns's connections to what Apple allows. Importing this needs the extra `apns`."""

import asyncio
from functools import partial
from typing import Any

from aioapns import connection as aioapns
from aioapns.exceptions import ConnectionClosed
from django.conf import settings

from notifications.transports.providers.apns.transport import MAX_PAYLOAD_BYTES


class Connection(aioapns.APNsTLSClientProtocol):
    """Apple allows one stream until a request has shown a valid token, and then says how many.

    aioapns assumes 1,000 until it hears otherwise, and miscounts when the number rises, so its count is left
    at 1,000 and requests wait here.
    """

    def __init__(self, host: str, *args: Any) -> None:
        super().__init__(*args)
        self.APNS_SERVER = host
        self._has_settings = False
        self._lost = False
        self._changed = asyncio.Event()

    async def send_notification(self, request: Any) -> Any:
        while not (self._lost or self._has_capacity()):
            self._changed.clear()
            await self._changed.wait()
        if self._lost:
            raise ConnectionClosed("before the request was sent")
        return await super().send_notification(request)

    def _has_capacity(self) -> bool:
        streams = self.conn.remote_settings.max_concurrent_streams if self._has_settings else 1
        return bool(
            self.conn.open_outbound_streams < streams
            and self.conn.outbound_flow_control_window >= MAX_PAYLOAD_BYTES
        )

    def on_remote_settings_changed(self, changed_settings: Any) -> None:
        self._has_settings = True

    def on_data_received(self, raw_data: bytes, stream_id: int) -> None:
        self.conn.acknowledge_received_data(len(raw_data), stream_id)  # Or Apple could answer only 64 KB.
        super().on_data_received(raw_data, stream_id)

    def on_stream_ended(self, stream_id: int) -> None:
        self.request_streams.pop(stream_id, None)  # aioapns would keep each one that succeeded.
        super().on_stream_ended(stream_id)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._changed.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        self._changed.set()
        super().connection_lost(exc)


def new_token(key: str) -> Any:
    """It renews itself every 30 minutes."""
    return aioapns.JWTAuthorizationHeaderProvider(
        key, settings.BELFRY_APNS_KEY_ID, settings.BELFRY_APNS_TEAM_ID
    )


class Pool(aioapns.APNsBaseConnectionPool):
    """Takes its token from outside, because Apple refuses a new one more often than every 20 minutes."""

    def __init__(self, token: Any) -> None:
        super().__init__(
            settings.BELFRY_APNS_TOPIC, max_connection_attempts=1, use_sandbox=settings.BELFRY_APNS_SANDBOX
        )
        self._token = token

    async def create_connection(self) -> Connection:
        host, port = self.protocol_class.APNS_SERVER, self.protocol_class.APNS_PORT
        make = partial(Connection, host, self.apns_topic, self.loop, self.discard_connection, self._token)
        return (await self.loop.create_connection(make, host, port, ssl=True))[1]
