"""A short seeded run, and proof that the checker can fail."""

import pytest

from tests.faults import checker, cluster, faults, links, pusher_clients, scenarios
from tests.faults.checker import Ledger, Message, Turn
from tests.faults.run import Run
from tests.harness import Redis, Site

CLEAN = dict.fromkeys(checker.FAULTS, 0)


def found(result):
    return {name: result[name] for name in checker.FAULTS}


@pytest.mark.production
def test_nothing_is_lost_when_each_part_is_killed_or_cut_off():
    with cluster.production(workers=1, with_links=True) as running, Run(running, people=30, seed=1) as run:
        run.load.start(pace=0.5)
        run.strike([faults.web_killed_before_publishing], hold=1)
        run.strike([faults.worker_killed, faults.redis_killed], hold=1)
        run.strike([faults.postgres_killed], hold=1)
        run.strike([links.web_cut_off, links.worker_cut_off], hold=1)
        result = run.finish()

    assert found(result) == CLEAN
    assert result["deliveries"] > 500


@pytest.mark.production
def test_resumable_pusher_clients_lose_nothing_and_plain_ones_come_back():
    """A web process is killed, and then Redis. `scripts/faults pusher` has the other faults and a deploy."""
    rounds = [[faults.redis_killed]]
    with (
        Redis() as redis,
        Site(web=2, workers=0, redis=redis, env={"BELFRY_LEASE_TIME": 3}) as site,
        cluster.Proxy(site) as proxy,
    ):
        running = cluster.Cluster(site, proxy.url, redis=redis)
        result = pusher_clients.through_faults(running, clients=24, rounds=rounds, hold=1)

    assert result["deliveries"] > 0
    assert result["missed_by_plain_clients"] > 0


@pytest.mark.embedded
def test_embedded_mode_loses_nothing_to_a_kill_or_a_full_disk():
    with cluster.embedded() as running, Run(running, people=20, seed=1) as run:
        run.load.start(pace=0.5)
        run.strike([faults.web_killed], hold=0)
        assert run.strike([faults.disk_full], hold=2).refused
        result = run.finish()

    assert found(result) == CLEAN


@pytest.mark.production
@pytest.mark.parametrize(
    ("turned_off", "lost"), [("BELFRY_CHECK_INTERVAL", 20), ("BELFRY_SEND_SWEEP_INTERVAL", 10)]
)
def test_checker_reports_losses_without_the_hubs_check_or_the_sweeper(turned_off, lost):
    with (
        cluster.production(web=1, workers=1, env={turned_off: 3600}) as running,
        Run(running, people=10, seed=1) as run,
    ):
        running.redis.kill()
        run.load.notify(run.chance, run.load.people)
        run.load.publish(run.chance, "post:town")

        assert run.finish(patience=4)["lost"] == lost


@pytest.mark.production
def test_each_recipient_ends_with_one_after_the_worker_is_killed_in_a_fan_out(start_site):
    site = start_site(env={"BELFRY_CHUNK_SIZE": 20})
    result = scenarios.workers_killed_in_a_fan_out(cluster.Cluster(site, site.url), recipients=200)

    assert result["with_exactly_one"] == 200


@pytest.mark.production
def test_each_call_takes_effect_once_after_a_kill_in_their_shared_transaction(start_site):
    site = start_site(web=2, workers=0)
    result = scenarios.web_killed_in_a_shared_transaction(cluster.Cluster(site, site.url), calls=16)

    assert result["stored_and_delivered_once"] == 16


SEEN = [
    ["a", "user:a", 1, "notification", "n1", None],
    ["a", "chat:1", 1, "message", "m", "first"],
    ["a", "chat:1", 2, "message:edited", "m", "second"],
]


@pytest.mark.once
@pytest.mark.parametrize(
    ("seen", "unread", "faulty"),
    [
        (SEEN, 1, {}),
        (SEEN[1:], 1, {"lost": 1}),
        (SEEN[:2], 1, {"lost": 1}),
        ([*SEEN, ["a", "user:a", 2, "notification", "n1", None]], 1, {"duplicated": 1}),
        ([*SEEN, ["a", "chat:1", 4, "noop", None, None]], 1, {"out_of_order": 1}),
        ([*SEEN, ["a", "chat:1", 2, "!wire", 2, None]], 1, {"duplicated": 1}),
        ([*SEEN, ["b", "user:b", 1, "notification", "n1", None]], 1, {"misdelivered": 1}),
        ([*SEEN, ["b", "chat:1", 1, "message", "m", "first"]], 1, {"misdelivered": 1}),
        ([*SEEN, ["b", "group:1", 1, "happened", "e1", None]], 1, {"misdelivered": 1}),
        (SEEN, 2, {"wrong_counts": 1}),
    ],
)
def test_checker_tells_each_kind_of_fault(seen, unread, faulty):
    ledger = Ledger(
        readers={"user:a": {"a"}, "user:b": {"b"}, "chat:1": {"a"}, "group:1": {"b"}},
        removed={("b", "group:1"): 0},
        notifications={"n1": ["a"]},
        messages={"m": Message("chat:1", "a", "second")},
    )

    assert found(checker.check(ledger, seen, [("a", "user:a", unread)])) == CLEAN | faulty


@pytest.mark.parametrize(
    ("first", "second", "overtaken"),
    [
        (Turn(1, 2), Turn(3, 4), 0),
        (Turn(3, 4), Turn(1, 2), 1),
        (Turn(2, 3), Turn(1, 4), 0),  # Calls that overlap have no order.
        (Turn(1, 2, 0), Turn(1, 2, 1), 0),
        (Turn(1, 2, 1), Turn(1, 2, 0), 1),
    ],
)
def test_checker_tells_when_a_send_overtakes_an_earlier_one(first, second, overtaken):
    ledger = Ledger(
        readers={"user:a": {"a"}}, notifications={"n1": ["a"], "n2": ["a"]}, turns={"n1": first, "n2": second}
    )
    seen = [("a", "user:a", seq, "notification", f"n{seq}", None) for seq in (1, 2)]

    assert found(checker.check(ledger, seen, [])) == CLEAN | {"out_of_order": overtaken}
