"""The real consumer, hub and database, in this process, where a test can break the layer or a handler."""

import json
import random

import pytest
from django.db import connection

from core.db.transactions import atomic
from realtime import registry
from realtime.events import layer
from realtime.gateway.consumer import GatewayConsumer
from realtime.gateway.outbox import Outbox
from realtime.gateway.wire import Wire
from realtime.leases import leases
from realtime.leases.base import Claiming, Lease, Releasing
from realtime.services import rooms
from tests.realtime.in_process import Client, new_person, run, until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("seed", range(5))
def test_each_client_sees_each_seq_once_in_order_while_the_layer_drops_repeats_and_reorders(
    seed, settings, monkeypatch
):
    settings.BELFRY_CHECK_INTERVAL = 0.2
    chance, people = random.Random(seed), [new_person() for _ in range(4)]
    shared = ["post:1", "post:2"]
    for room in shared:
        rooms.define_room(room=room, visibility="public")
    heads = dict.fromkeys([*shared, *(f"user:{user_id}" for user_id, _ in people)], 0)
    connection.close()

    async def scenario(gateway):
        def unreliable(group, message):
            for _ in range(chance.choice([0, 0, 1, 1, 2, 3]) if message["type"] == "items" else 0):
                delay = chance.random() * 0.05
                gateway.loop.call_soon_threadsafe(
                    gateway.loop.call_later, delay, gateway.hub.hear, message["items"]
                )

        monkeypatch.setattr(layer, "send", unreliable)
        seen = [{room: [] for room in (*shared, f"user:{user_id}")} for user_id, _ in people]

        def connect(index):
            return Client(
                people[index][1], {room: seqs[-1] if seqs else 0 for room, seqs in seen[index].items()}
            )

        async def leave(index):
            await clients[index].leave()
            for room, seqs in seen[index].items():
                seqs += clients[index].seqs(room)

        clients = [connect(index) for index in range(len(people))]
        for _ in range(150):
            room, index, roll = chance.choice(list(heads)), chance.randrange(len(people)), chance.random()
            if roll < 0.1:
                await leave(index)
                clients[index] = connect(index)
            elif roll < 0.15:
                await gateway.threads.query(atomic(rooms.recheck_users), [people[index][0]])
            else:
                heads[room] = await gateway.threads.query(
                    rooms.publish_event, room=room, event="changed", data={}
                )

        for index, client in enumerate(clients):
            mine = seen[index]
            await until(
                lambda c=client, m=mine: all(len(m[room] + c.seqs(room)) >= heads[room] for room in m)
            )
            await leave(index)
            assert mine == {room: list(range(1, heads[room] + 1)) for room in mine}
        assert (gateway.hub.feeds, gateway.subscriptions.count()) == ({}, 0)

    run(scenario)


def test_command_that_raises_gets_an_error_and_the_socket_lives(monkeypatch):
    monkeypatch.setitem(registry.commands, "explode", lambda caller, data: 1 / 0)
    _, token = new_person()

    async def scenario(gateway):
        client = Client(token)
        client.send("explode")
        client.send("ping")
        await until(lambda: any(frame["event"] == "pong" for frame in client.frames))
        assert [frame["data"]["status"] for frame in client.frames if frame["event"] == "error"] == [500]
        await client.leave()

    run(scenario)


def test_slot_and_presence_are_released_after_the_consumer_itself_raises(settings, monkeypatch):
    settings.BELFRY_PRESENCE_GRACE = 0
    user_id, token = new_person()
    changes = []
    monkeypatch.setattr(
        registry, "presence_changed", lambda ids, online: user_id in ids and changes.append(online)
    )

    async def scenario(gateway):
        client = Client(token)
        await until(lambda: changes == [True])
        monkeypatch.setattr(GatewayConsumer, "_read", lambda self, text: 1 / 0)
        client.send("ping")
        await client.task
        assert client.frames[-1]["data"]["close_code"] == 4005
        await until(lambda: changes == [True, False])
        assert (gateway.roster.connections, gateway.hub.feeds, leases().count(user_id)) == ({}, {}, 0)

    run(scenario)


def test_fault_during_auth_means_come_back_not_bad_token(monkeypatch):
    monkeypatch.setattr(registry, "arrived", lambda arrival: 1 / 0)
    _, token = new_person()

    async def scenario(gateway):
        client = Client(token)
        await client.task
        assert [frame["data"]["close_code"] for frame in client.frames] == [4005]

    run(scenario)


def test_sweep_removes_stale_leases_and_restores_missing_ones():
    user_id, token = new_person()

    async def scenario(gateway):
        client = Client(token)
        await until(lambda: client.frames)
        connection_id = client.frames[0]["data"]["connection_id"]
        stale = Lease(f"{gateway.server_id}.999", user_id, 0, "other", "")
        leases().change([Claiming(stale), Releasing(connection_id, user_id)])

        await gateway.roster.sweep()

        await until(lambda: leases().held_by(gateway.server_id) == {connection_id: user_id})
        await client.leave()

    run(scenario)


class StalledWire(Wire):
    def __init__(self):
        super().__init__()
        self.written = []
        self.pause()

    def write(self, frames, encoded):
        self.written += [json.loads(frame) for frame in frames]

    def close(self, code, reason):
        raise NotImplementedError


def test_queue_warns_at_750_drops_ephemeral_events_from_there_and_overflows_after_1000():
    wire, overflows = StalledWire(), []
    outbox = Outbox(wire, on_overflow=lambda: overflows.append(1))
    outbox.push_ephemeral([b'"kept"'], b"")
    for _ in range(748):
        outbox.send(b"1")
    assert wire.written == []

    outbox.send(b"1")
    assert wire.written == [{"event": "backpressure:warning", "data": {"utilization": 0.75}}]
    outbox.push_ephemeral([b'"dropped"'], b"")
    outbox.send(*[b"1"] * 250)
    wire.resume()
    assert (wire.written[1:], overflows) == (["kept"] + [1] * 999, [])

    wire.pause()
    outbox.send(*[b"1"] * 1001)
    assert (wire.written[-1]["event"], overflows) == ("backpressure:critical", [1])
