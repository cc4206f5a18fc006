"""Redis evicts keys one at a time when it is short of memory."""

import pytest

from core.backends import redis
from realtime.leases import leases
from realtime.leases.base import Claiming, Lease, Releasing
from tests.harness.machine import unique
from tests.realtime.in_process import Client, new_person, run, until

pytestmark = pytest.mark.production


def evict(*key):
    with redis.connected("leases") as client:
        assert client.delete(redis.key(*key))


def claim(server_id, user_id):
    [made] = leases().change([Claiming(Lease(f"{server_id}.1", user_id, 0, "other", ""))])
    return made


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("lost", ["leases", "server", "servers"])
def test_lease_comes_back_while_its_socket_lives(lost):
    user_id, token = new_person()

    async def scenario(gateway):
        client, server_id = Client(token), gateway.server_id
        await until(lambda: client.frames and leases().count(user_id))
        evict(*{"leases": (lost, user_id), "server": (lost, server_id), "servers": (lost,)}[lost])

        await gateway.roster.sweep()
        await gateway.roster.beat()

        assert leases().servers_of([user_id]) == {user_id: {server_id}}
        assert list(leases().held_by(server_id).values()) == [user_id]
        await client.leave()

    run(scenario)


def test_user_whose_lease_was_evicted_still_goes_offline(settings):
    settings.BELFRY_PRESENCE_GRACE = 0
    server_id, user_id = unique("server"), unique("ada")
    leases().beat(server_id)
    claim(server_id, user_id)
    evict("leases", user_id)

    leases().change([Releasing(f"{server_id}.1", user_id)])

    assert user_id in leases().beat(server_id).went_offline
    leases().retire(server_id)


def test_dead_server_whose_list_was_evicted_keeps_nobody_online():
    dead, living, user_id = unique("server"), unique("server"), unique("ada")
    claim(dead, user_id)
    evict("server", dead)

    leases().beat(living)

    assert leases().online_among([user_id]) == set()
    assert (claim(living, user_id).came_online, leases().count(user_id)) == (True, 1)
    leases().retire(living)
