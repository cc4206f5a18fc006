"""For templates/admin/belfry/bars.html."""

from collections.abc import Mapping
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    value: int
    width: int  # This is in hundredths of the chart.


def bars(values: Mapping[str, int], *, whole: int = 0) -> list[Bar]:
    """Returns bars that are scaled to `whole`, or else to the largest value.

    Whatever is not zero stays visible.
    """
    whole = max(1, whole, *values.values())
    return [Bar(label, value, -(-100 * value // whole)) for label, value in values.items()]
