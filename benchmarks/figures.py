"""What a benchmark reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Figure:
    work: str  # names its row in the manual
    measured: str
    target: str = ""
    met: bool | None = None  # None when there is no target
    bars: dict[str, float] = field(default_factory=dict)  # milliseconds by contender, for the chart

    @property
    def verdict(self) -> str:
        return {True: "met", False: "**missed**", None: ""}[self.met]


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def spread(milliseconds: Sequence[float]) -> str:
    return " / ".join(rounded(percentile(milliseconds, share)) for share in (0.5, 0.95, 0.99)) + " ms"


def latency(work: str, milliseconds: Sequence[float], *, under: float) -> Figure:
    return Figure(
        work, spread(milliseconds), f"p95 under {under:,} ms", percentile(milliseconds, 0.95) < under
    )


def ratio(work: str, value: float, of: str, *, at_most: float) -> Figure:
    return Figure(work, f"{value:.2g} ({of})", f"at most {at_most}", value <= at_most)
