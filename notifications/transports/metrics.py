from prometheus_client import Counter, Histogram

calls = Counter(
    "belfry_outbound_calls", "Calls to push services, mail servers and webhooks", ["transport", "outcome"]
)
call_seconds = Histogram(
    "belfry_outbound_call_seconds",
    "How long they took",
    ["transport"],
    buckets=[0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
)
callbacks = Counter("belfry_provider_callbacks", "Callbacks from providers", ["transport", "outcome"])
