"""What one round of faults looked like from outside, and the bounds that it must keep."""

from dataclasses import dataclass

from tests.faults import faults

# In seconds. The first three hold under the faults that clients should hardly notice.
_ANSWER, _DELIVERY, _RECOVERY = 2, 5, 15
_ANY_RECOVERY = 45  # a client's longest backoff, and time to catch up
_SPREAD = 0.4  # its first backoff has half a second of jitter
_REFUSAL = 7  # BELFRY_DATABASE_TIMEOUT, and time to say so


@dataclass
class Strike:
    together: list
    slowest_answer: float  # seconds, of the calls that began while it lasted
    refused: dict  # by status, with None for no answer
    refused_without_retry_after: int
    reconnected: list  # when each client that lost its socket had a new one
    meanwhile: float | None  # seconds for a room event to reach every client, while it lasted
    recovery: float  # seconds from the cure until a new notification and a new event had reached every client

    @property
    def spread(self):
        return max(self.reconnected) - min(self.reconnected)

    def __str__(self):
        facts = [f"recovered in {self.recovery:.1f} s", f"slowest answer {self.slowest_answer:.1f} s"]
        if self.meanwhile is not None:
            facts.append(f"delivery meanwhile {self.meanwhile:.1f} s")
        if self.refused:
            facts.append(f"refused {self.refused}")
        if self.reconnected:
            facts.append(f"{len(self.reconnected)} reconnected over {self.spread:.1f} s")
        facts += [f"BROKEN: {bound}" for bound in self.broken_bounds()]
        return f"{' + '.join(fault.__name__ for fault in self.together)}: {', '.join(facts)}"

    def broken_bounds(self):
        kept = {
            "each 503 has Retry-After": not self.refused_without_retry_after,
            f"recovery within {_ANY_RECOVERY} s": self.recovery <= _ANY_RECOVERY,
        }
        if self.together == [faults.web_killed] and self.meanwhile is not None:
            kept |= {
                f"all on the other server within {_RECOVERY} s": self.meanwhile <= _RECOVERY,
                "reconnections are spread out": len(self.reconnected) < 20 or self.spread >= _SPREAD,
            }
        if faults.BEARABLE.issuperset(self.together):
            kept |= {
                "nothing is refused": not self.refused,
                "sockets stay open": not self.reconnected,
                f"answers within {_ANSWER} s": self.slowest_answer <= _ANSWER,
                f"events within {_DELIVERY} s": self.meanwhile <= _DELIVERY,
                f"recovery within {_RECOVERY} s": self.recovery <= _RECOVERY,
            }
        if set(self.together) <= set(faults.BY_PART["postgres"]):
            # A call may outwait a short outage, but not a freeze.
            answered = set(self.refused) == {503} or (
                not self.refused and faults.postgres_frozen not in self.together
            )
            kept[f"503 within {_REFUSAL} s"] = answered and self.slowest_answer <= _REFUSAL
        return [bound for bound, held in kept.items() if not held]
