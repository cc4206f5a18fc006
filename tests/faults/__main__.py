import argparse
import random
import signal
import sys
import traceback
from collections import Counter
from functools import partial

from tests.faults import checker, cluster, failover, faults, pusher_clients, scenarios
from tests.faults.run import Run

TIME_LIMIT = 7200
FULL_RUN = {"deliveries": 5_000_000, "faults": 200}


def under_load(start, rounds, seed, options, totals):
    with start() as running, Run(running, people=options.clients, seed=seed) as run:
        run.load.start(pace=options.pace)
        for together in rounds:
            print(f"  {run.strike(together, hold=faults.hold(together))}")
        result = run.finish(presence=True) | {
            "broken_bounds": sum(len(each.broken_bounds()) for each in run.strikes)
        }
        totals.update(result)
        return result


def alone(scenario, *, env=None, **options):
    with cluster.production(env=env) as running:
        return scenario(running, **options)


def main():
    parser = argparse.ArgumentParser(prog="scripts/faults", description="Kills every part under load.")
    parser.add_argument(
        "parts",
        nargs="*",
        help="mixed, neighbours, sentinel, failover, embedded, fan-out, shared-commit, large-changes, "
        "backlog, churn, pusher. Default: all.",
    )
    parser.add_argument(
        "--seed", type=int, action="append", help="Repeat it for several. Default: 1, 2 and 3."
    )
    parser.add_argument("--faults", type=int, default=62, help="In the mixed part, for each seed.")
    parser.add_argument("--clients", type=int, default=800)
    parser.add_argument(
        "--pace", type=float, default=1.5, help="Multiplies the load, which is up to 38 calls a second."
    )
    options, totals = parser.parse_args(), Counter()
    seeds = options.seed or [1, 2, 3]
    load = partial(under_load, seed=seeds[0], options=options, totals=totals)
    linked = partial(cluster.production, with_links=True)

    def mixed():
        for seed in seeds:
            rounds = faults.plan(options.faults, random.Random(seed), each_alone=seed == seeds[0])
            print(f"  seed {seed}: {load(linked, rounds, seed=seed)}")
        return dict(totals)

    parts = {
        "mixed": mixed,
        "neighbours": partial(load, cluster.production, [[each] for each in faults.NEIGHBOURS]),
        "sentinel": partial(load, partial(cluster.production, sentinel=True), [[faults.redis_failover]] * 2),
        "failover": failover.both,
        "embedded": partial(load, cluster.embedded, [[faults.web_killed], [faults.disk_full]] * 2),
        "fan-out": partial(alone, scenarios.workers_killed_in_a_fan_out, recipients=100_000),
        "shared-commit": partial(alone, scenarios.web_killed_in_a_shared_transaction, calls=64),
        "large-changes": partial(alone, scenarios.everything_killed_in_large_changes),
        "backlog": partial(alone, scenarios.backlog_while_workers_are_down, rate=500),
        "pusher": partial(alone, pusher_clients.through_faults, clients=150, seed=seeds[0]),
        # All come from one address, and a fast machine opens them faster than its default limit allows.
        "churn": partial(alone, scenarios.churn, connects=50_000, env={"BELFRY_HANDSHAKE_BURST": "100000"}),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"There is no part {unknown.pop()}.")
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Not finished in {TIME_LIMIT} s."))
    signal.alarm(TIME_LIMIT)
    failed = []
    for name in options.parts or parts:
        print(name)
        try:
            print(f"  {parts[name]()}")
        except Exception:  # Each part has its own servers, so the later ones can still be judged.
            traceback.print_exc()
            failed.append(name)
    if totals:
        print(", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in totals.items()))
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")
    if len(sys.argv) == 1 and any(totals[name] < least for name, least in FULL_RUN.items()):
        sys.exit(f"A full run needs at least {FULL_RUN}. Raise --pace.")
    sys.exit(any(totals[name] for name in (*checker.FAULTS, "broken_bounds")))


main()
