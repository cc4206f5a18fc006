"""Channels as its tutorial teaches it: a consumer for each socket, in a group on the core Redis layer."""

import json
import os
from typing import Any

import django
from channels.generic.http import AsyncHttpConsumer
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.conf import settings

# Under redis-py's default timeout the layer crashes idle consumers, and under its pool size busy ones.
_host = {"address": os.environ["PEER_REDIS_URL"], "socket_timeout": None, "max_connections": 5000}
settings.configure(
    CHANNEL_LAYERS={
        "default": {"BACKEND": "channels_redis.core.RedisChannelLayer", "CONFIG": {"hosts": [_host]}}
    }
)
django.setup()


class Listener(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.channel_layer.group_add("room", self.channel_name)
        await self.accept()

    async def happened(self, message: dict[str, Any]) -> None:
        await self.send_json({"event": "happened", "data": message["data"]})


class Publisher(AsyncHttpConsumer):
    async def handle(self, body: bytes) -> None:
        await self.channel_layer.group_send("room", {"type": "happened", "data": json.loads(body)["data"]})
        await self.send_response(200, b"{}")


application = ProtocolTypeRouter({"http": Publisher.as_asgi(), "websocket": Listener.as_asgi()})
