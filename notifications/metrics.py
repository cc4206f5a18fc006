from prometheus_client import Counter, Histogram

from notifications import catalog

accepted = Counter("belfry_sends_accepted", "Sends accepted", ["type"])
refused = Counter("belfry_sends_refused", "Calls refused because of overload")
failures = Counter("belfry_send_failures", "Failed attempts at a send", ["final"])
outcomes = Counter(
    "belfry_notifications", "Recipients dealt with, by what became of them", ["type", "outcome"]
)
latency = Histogram(
    "belfry_notification_latency_seconds",
    "From a send being due until its first chunk has been published",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)
duration = Histogram(
    "belfry_send_duration_seconds",
    "From a send being due until its last chunk has been published",
    buckets=(0.01, 0.05, 0.25, 1, 2.5, 5, 15, 60, 300, 1800),
)
recipients = Histogram(
    "belfry_send_recipients", "Recipients of each finished send", buckets=[10**power for power in range(7)]
)


def type_label(key: str) -> str:
    """Adopters may add any number of types."""
    return key if key in catalog.BUILT_IN else "custom"
