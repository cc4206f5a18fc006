"""A run is either a measurement, or a quick check that every part still works."""

from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Size:
    is_tiny: bool

    def of(self, full: T, *, tiny: T) -> T:
        return tiny if self.is_tiny else full
