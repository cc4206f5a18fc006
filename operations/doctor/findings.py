from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """A fault: the installation is not healthy."""

    problem: str
    fix: str


class Caution(Finding):
    """Worth knowing, in an installation that works."""
