"""The whole installation's metrics, as Prometheus reads them."""

from collections.abc import Iterator

import orjson
from prometheus_client import Gauge, Metric, generate_latest
from prometheus_client.metrics import MetricWrapperBase
from prometheus_client.samples import Sample

from operations.metrics import sharing, state


class _Installation:
    def collect(self) -> Iterator[Metric]:
        yield from state.read()
        families, modes = {}, {}
        for collector in sharing.collectors():
            if not isinstance(collector, MetricWrapperBase):
                yield from collector.collect()
                continue
            for family in collector.describe():
                families[family.name] = family
                if isinstance(collector, Gauge):
                    modes[family.name] = collector._multiprocess_mode.removeprefix("live")

        counts, gauges = sharing.share.combined(alone=not sharing.is_on())
        for key, value in counts.items():
            name, sample, labels = orjson.loads(key)
            if name in families:  # Redis may still hold one that an earlier version had.
                families[name].add_sample(sample, labels, value)
        for key, readings in gauges.items():
            name, sample, labels = orjson.loads(key)
            if name in modes:
                families[name].add_sample(sample, labels, _combine(readings, modes[name]))
        for family in families.values():
            family.samples.sort(key=_position)
            yield family


def exposition() -> bytes:
    return generate_latest(_Installation())


def _combine(readings: list[tuple[float, float]], mode: str) -> float:
    values = [value for value, _ in readings]
    if mode == "mostrecent":
        latest = max(at for _, at in readings)
        return next(value for value, at in readings if at == latest)
    return max(values) if mode == "max" else min(values) if mode == "min" else sum(values)


def _position(sample: Sample) -> tuple[list[tuple[str, str]], str, float]:
    """Returns a sample's sort key. A histogram's buckets must stand together, in rising order."""
    labels = dict(sample.labels)
    bound = float(labels.pop("le", 0))
    return sorted(labels.items()), sample.name, bound
