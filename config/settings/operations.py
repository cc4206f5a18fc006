"""The admin, imports, metrics and health checks."""

from config.env import Reader

env = Reader(__name__)

BELFRY_ADMIN_LIST_ROWS = env.integer(
    "BELFRY_ADMIN_LIST_ROWS",
    10_000,
    "Most rows that a list in the admin counts and pages through.",
    minimum=250,
)
BELFRY_ADMIN_SEARCH_ROWS = env.integer(
    "BELFRY_ADMIN_SEARCH_ROWS",
    50_000,
    "Rows in which the admin looks for a part of a text. Ids, usernames and emails are found in all rows.",
)

BELFRY_IMPORT_ROW_LENGTH = env.integer(
    "BELFRY_IMPORT_ROW_LENGTH",
    2**20,
    "Most characters in a line or a JSON row of an import file. It bounds the import's memory.",
    minimum=1000,
)

BELFRY_METRICS_INTERVAL = env.seconds(
    "BELFRY_METRICS_INTERVAL",
    2,
    "Time between a process's additions to the metrics in Redis. 0 keeps its metrics to itself.",
    minimum=0,
)
PROMETHEUS_LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))

BELFRY_HEARTBEAT_FILE = env.text(
    "BELFRY_HEARTBEAT_FILE", "", "A file that a worker touches every five seconds, for a health check."
)
BELFRY_STUCK_AFTER = env.seconds("BELFRY_STUCK_AFTER", 300, "How overdue work must be for `doctor` to fail.")
