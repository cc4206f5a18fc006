"""Frequent socket commands. Those that arrive while a transaction is committing share the next one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from accounts.auth.credentials import Credential, Revoked, users_for
from core.db import group_commit
from core.text.jsontext import Json
from core.throttling import limits, rates
from realtime import registry
from realtime.gateway.call_queue import CallQueue
from realtime.gateway.threads import Threads


@dataclass(slots=True, eq=False)
class _Job:
    credential: Credential
    data: Json
    has_paid: bool = False  # A command that waits for a lock is run again, but counts once against its limit.


class SharedCommands:
    def __init__(self) -> None:
        threads, aside_threads = Threads("commands", 1), Threads("locked_commands", 2)
        self._queues: dict[str, CallQueue[_Job, Json]] = {
            name: CallQueue(partial(_run, name), threads=threads, aside_threads=aside_threads)
            for name in registry.shared_commands
        }

    def subject_of(self, name: str, data: Json) -> Hashable | None:
        """Returns None for a command that must run alone."""
        return registry.shared_commands[name].subject(data) if name in self._queues else None

    async def run(self, name: str, credential: Credential, data: Json, *, subject: Hashable) -> Json:
        return await self._queues[name].submit(_Job(credential, data), subject=subject)


def _run(name: str, jobs: Sequence[_Job], /, *, patience: float) -> list[Json | Exception]:
    outcomes: dict[_Job, Json | Exception] = {}
    limit, unpaid = rates.command(name), [job for job in jobs if not job.has_paid]
    refusals = limits.spend_each([(limit, job.credential.user_id) for job in unpaid])
    for job, refusal in zip(unpaid, refusals, strict=True):
        job.has_paid = True
        if refusal:
            outcomes[job] = refusal

    paid = [job for job in jobs if job not in outcomes]
    users = users_for({job.credential for job in paid}) if paid else {}
    admitted = [job for job in paid if job.credential in users]
    items = [(users[job.credential], job.data) for job in admitted]
    results = group_commit.run(registry.shared_commands[name].service, items, patience=patience)
    outcomes.update(zip(admitted, results, strict=True))
    return [outcomes[job] if job in outcomes else Revoked() for job in jobs]
