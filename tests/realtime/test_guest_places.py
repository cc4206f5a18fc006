"""Who gives way to whom. tests/pusher_protocol/test_running_site.py has the same on real sockets."""

import asyncio

import pytest

from realtime.gateway.connection import Connection
from realtime.gateway.guests import Guests
from realtime.gateway.wire import AsgiWire

pytestmark = pytest.mark.once


def test_an_address_keeps_its_limit_and_its_flood_pushes_out_no_other(settings):
    settings.BELFRY_MAX_GUESTS, settings.BELFRY_MAX_GUESTS_PER_ADDRESS = 2, 1
    settings.BELFRY_OVERFLOW_CONNECTIONS = 2
    guests = Guests()

    def arrive(address):
        connection = Connection(address, AsgiWire(asyncio.Queue().put), guests.leave)
        assert guests.admit(connection, address, may_wait=True) is None
        return connection

    async def play():
        neighbour, stranger, signed = arrive("office"), arrive("home"), arrive("office")
        flood = [arrive("flood") for _ in range(3)]
        assert [connection.closed for connection in (signed, *flood)] == [False, True, True, False]

        guests.vouch_for(signed)
        guests.vouch_for(one_too_many := arrive("office"))

        assert neighbour.closed
        assert one_too_many.closed
        assert not signed.closed
        assert not stranger.closed
        assert len(guests) == 3

    asyncio.run(play())
