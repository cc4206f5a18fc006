"""Runs the real consumer and hub in this process, where a test can break or delay their parts."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from accounts.auth.tokens import issue_tokens
from accounts.services import upsert_user
from realtime.gateway import process
from realtime.gateway.consumer import GatewayConsumer
from realtime.gateway.feed import Feed, Subscription
from realtime.gateway.outbox import Outbox
from realtime.gateway.wire import Wire
from realtime.registry import Head
from tests.harness.machine import unique


class Client:
    def __init__(self, token, cursors=None):
        self.frames, self._inbound = [], asyncio.Queue()
        self._inbound.put_nowait({"type": "websocket.connect"})
        self.send("auth", {"token": token, "cursors": cursors})
        scope = {"type": "websocket", "path": "/ws", "headers": []}
        self.task = asyncio.create_task(GatewayConsumer()(scope, self._inbound.get, self._receive))

    def send(self, event, data=None):
        self._inbound.put_nowait(
            {"type": "websocket.receive", "text": json.dumps({"event": event, "data": data, "id": 1})}
        )

    async def leave(self):
        self._inbound.put_nowait({"type": "websocket.disconnect"})
        await self.task

    def seqs(self, room):
        return [frame["seq"] for frame in self.frames if frame.get("room") == room and "seq" in frame]

    def events(self):
        return [frame["event"] for frame in self.frames]

    async def _receive(self, message):
        if "text" in message:
            self.frames.append(json.loads(message["text"]))
        elif message["type"] == "websocket.close":
            self._inbound.put_nowait({"type": "websocket.disconnect"})


class SlowReader(Wire):
    """Stands for both a connection and its wire."""

    id = user_id = "reader"

    def __init__(self):
        super().__init__()
        self.outbox, self.got = Outbox(self, on_overflow=self._overflow), []
        self.overflowed = False

    def write(self, frames, encoded):
        self.got += frames

    def close(self, code, reason):
        raise AssertionError(reason)

    def _overflow(self):
        self.overflowed = True
        self.outbox.abandon()


def followed_by(reader):
    feed = Feed(Head("post:1", 0, 1))
    feed.subscriptions[reader] = Subscription(reader, feed, 0, 1)
    feed.subscriptions[reader].confirm()
    return feed


async def until(condition):
    for _ in range(3000):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError("It never happened.")


def run(scenario):
    async def main():
        gateway = process.gateway()
        try:
            await scenario(gateway)
        finally:
            gateway.stop()
            await gateway.roster.retire()

    with ThreadPoolExecutor(1) as own_thread:  # the browser fixture may have a loop running on this one
        own_thread.submit(asyncio.run, main()).result()
    process.running = None


def new_person():
    user, _ = upsert_user(user_id=unique("ada"), fields={})
    return user.id, issue_tokens(user)["access"]
