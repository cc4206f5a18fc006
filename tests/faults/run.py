"""Puts a cluster under load, strikes it, and has the outcome checked."""

import random
import time
from collections import Counter
from contextlib import ExitStack, suppress

from tests.faults import checker, faults
from tests.faults.devices import Devices
from tests.faults.load import TOWN, Load
from tests.faults.strike import Strike
from tests.harness import eventually

_RECOVERY_LIMIT = 90
_PRESENCE_LIMIT = 60


class Run:
    def __init__(self, cluster, *, people, seed):
        self.cluster, self.chance, self.strikes = cluster, random.Random(seed), []
        self._stack = ExitStack()
        self.load = self._stack.enter_context(Load(cluster.url, cluster.site.key, people=people, seed=seed))
        self.devices = self._stack.enter_context(
            Devices(cluster.site.folder, cluster.url, self.load.devices())
        )

    def __enter__(self):
        """Until each client has replayed being added to its chat, the servers are busy with the set-up."""
        self._wait(lambda user_id, device: device["state"] == "connected" and _own(user_id, device))
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def strike(self, together, *, hold):
        # A client that still polls after the last round would count as having lost its socket in this one.
        self._wait(lambda _, device: device["state"] == "connected")
        began, since, meanwhile = time.monotonic(), time.time(), None
        with ExitStack() as stack:
            for fault in together:
                stack.enter_context(fault(self.cluster, self.chance))
            held_from = time.monotonic()
            has_spare = len(self.cluster.site.webs) > 1
            if faults.BEARABLE.issuperset(together) or (together == [faults.web_killed] and has_spare):
                meanwhile = self._time_to_reach_all()
            time.sleep(max(0, held_from + hold - time.monotonic()))
        for process in (self.cluster.postgres, *self.cluster.site.processes):
            if process:
                process.wait_until_ready()
        cured = time.monotonic()
        recovery = self._time_to_reach_all(notify=True)
        calls = [call for call in self.load.calls if began <= call[0] < cured]
        self.strikes.append(
            Strike(
                together=together,
                slowest_answer=max((seconds for _, seconds, _, _ in calls), default=0),
                refused=dict(Counter(status for _, _, status, _ in calls if status is None or status >= 400)),
                refused_without_retry_after=sum(status == 503 and not told for _, _, status, told in calls),
                reconnected=[
                    each["since"] for each in self.devices.status().values() if each["since"] > since
                ],
                meanwhile=meanwhile,
                recovery=recovery,
            )
        )
        return self.strikes[-1]

    def finish(self, *, patience=_RECOVERY_LIMIT, presence=False):
        """Gives the clients that long to catch up. Whatever is missing then counts as lost."""
        self.load.stop()
        ledger = self.load.ledger
        unread = ledger.unread()
        with suppress(AssertionError):
            self._wait(
                lambda user_id, device: device["unread"] == unread[user_id, f"user:{user_id}"], patience
            )
        heads, counts = self.load.heads_and_counts()
        with suppress(AssertionError):
            self._wait(
                lambda user_id, device: all(
                    seq >= heads[room] or (user_id, room) in ledger.removed
                    for room, seq in device["cursors"].items()
                ),
                patience,
            )
        counts += [
            (user_id, f"user:{user_id}", each["unread"]) for user_id, each in self.devices.status().items()
        ]
        if presence:
            eventually(lambda: self.load.online() == len(self.load.people), _PRESENCE_LIMIT, interval=1)
        result = checker.check(ledger, self.devices.finish(), counts)
        if presence:
            # A user is online while any lease is held, so this also shows that dead servers' slots are free.
            eventually(lambda: self.load.online() == 0, _PRESENCE_LIMIT, interval=1)
        return result | {"faults": sum(len(strike.together) for strike in self.strikes)}

    def _time_to_reach_all(self, *, notify=False):
        began = time.monotonic()
        if notify:
            before = self.devices.status()
            self.load.notify(self.chance, self.load.people)
            self._wait(lambda user_id, device: _own(user_id, device) > _own(user_id, before[user_id]))
        seq = self.load.publish(self.chance, TOWN)
        self._wait(lambda _, device: device["cursors"][TOWN] >= seq)
        return time.monotonic() - began

    def _wait(self, ready, patience=_RECOVERY_LIMIT):
        def all_ready():
            behind = {
                user_id: each for user_id, each in self.devices.status().items() if not ready(user_id, each)
            }
            assert not behind, f"{len(behind)} clients are behind, such as {next(iter(behind.items()))}"
            return True

        eventually(all_ready, patience, interval=0.1)


def _own(user_id, device):
    return device["cursors"][f"user:{user_id}"]
