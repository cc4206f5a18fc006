"""Real pusher-js clients, under triggers that never pause, while servers and Redis fail."""

import itertools
import json
import random
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pusher
import requests
from pusher.errors import PusherError

from tests.faults import faults
from tests.harness import eventually, require_program
from tests.harness.pusher_apps import PusherApp

ROUNDS = [
    [faults.web_killed_before_publishing],
    [faults.redis_killed],
    [faults.redis_flushed],
    [faults.redis_frozen],
    [faults.web_killed, faults.redis_killed],
    [faults.postgres_killed],
    [faults.rolling_deploy],
]

_CHANNELS = [f"private-{number}" for number in range(4)]
_PATIENCE = 90


class _Crowd:
    def __init__(self, stack, app, plans):
        command = [
            require_program("node"),
            Path(__file__).with_suffix(".js"),
            json.dumps({"app": app, "plans": plans}),
        ]
        self._process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        stack.callback(self._process.kill)

    def states(self, numbers="last"):
        print(numbers, file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def wait(self, plans, is_ready):
        def all_are():
            states = self.states()
            behind = [plan["id"] for plan in plans if not is_ready(plan, states[plan["id"]])]
            assert not behind, f"{len(behind)} clients are behind, such as {behind[0]}: {states[behind[0]]}"
            return True

        eventually(all_are, _PATIENCE, interval=0.2)


def through_faults(cluster, *, clients, rounds=ROUNDS, hold=4, seed=1):
    """Raises if a resumable client misses an event, a client does not come back, or a ghost stays."""
    site, chance, port = cluster.site, random.Random(seed), urlsplit(cluster.url).port
    app = PusherApp(site)
    backend = pusher.Pusher(app.id, app.key, app.secret, ssl=False, host="127.0.0.1", port=port)
    kinds = zip(
        range(clients), itertools.cycle(["resumable", "resumable", "plain"]), itertools.cycle(_CHANNELS)
    )
    staying = [
        {"id": f"u{number}", "kind": kind, "port": port, "channel": channel}
        for number, kind, channel in kinds
    ]
    doomed = [
        {"id": f"doomed{number}", "kind": "doomed", "port": site.webs[0].port, "channel": _CHANNELS[0]}
        for number in range(3)
    ]
    accepted, numbers, stop = {channel: [] for channel in _CHANNELS}, itertools.count(), threading.Event()

    def trigger(channel):
        """A call that fails is not repeated. It may have been stored, and may then arrive once."""
        number = next(numbers)
        with suppress(PusherError, requests.RequestException):
            backend.trigger(channel, "n", {"n": number})
            accepted[channel].append(number)
            return True
        return False

    def keep_triggering():
        for channel in itertools.cycle(_CHANNELS):
            if stop.wait(0.02):
                return
            trigger(channel)

    def wait_for_members(plans):
        ids = sorted(plan["id"] for plan in plans)
        crowd.wait(plans, lambda plan, state: state["subscribed"] and sorted(state["members"]) == ids)
        eventually(
            lambda: (
                sorted(
                    user["id"] for user in app.call("/channels/presence-hall/users").json().get("users", ())
                )
                == ids
            )
        )

    with ExitStack() as stack:
        crowd = _Crowd(stack, app.options(), staying + doomed)
        wait_for_members(staying + doomed)
        triggering = stack.enter_context(ThreadPoolExecutor(1)).submit(keep_triggering)
        stack.callback(stop.set)
        site.webs[0].kill()
        site.webs[0].start()
        wait_for_members(staying)
        for together in rounds:
            with ExitStack() as struck:
                for fault in together:
                    struck.enter_context(fault(cluster, chance))
                time.sleep(hold)
            for process in filter(None, (cluster.postgres, *site.processes)):
                process.wait_until_ready()
            wait_for_members(staying)
        stop.set()
        triggering.result()
        for channel in _CHANNELS:
            eventually(partial(trigger, channel))
        crowd.wait(staying, lambda plan, state: state["numbers"] == accepted[plan["channel"]][-1:])
        states = crowd.states("all")

    found = Counter(lost=0, duplicated=0, out_of_order=0, resets=0)
    for plan in staying:
        got, owed = states[plan["id"]]["numbers"], set(accepted[plan["channel"]])
        if plan["kind"] == "plain":
            found["missed_by_plain_clients"] += len(owed - set(got))
            continue
        sure = [number for number in got if number in owed]
        found.update(
            deliveries=len(got),
            lost=len(owed - set(got)),
            duplicated=len(got) - len(set(got)),
            out_of_order=sum(earlier > later for earlier, later in itertools.pairwise(sure)),
            resets=got.count("reset"),
        )
    assert not any(found[name] for name in ("lost", "duplicated", "out_of_order", "resets")), found
    return dict(found)
