from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """A finding is a fault, which means that the installation is not healthy."""

    problem: str
    fix: str


class Caution(Finding):
    """A caution is worth knowing about, although the installation works."""
