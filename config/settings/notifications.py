"""Notifications: sending, queues, overload and retention."""

import re

from config.env import BadSettingError, Reader

env = Reader(__name__)

_DAY = 24 * 3600

BELFRY_MAX_BATCH_SENDS = env.integer("BELFRY_MAX_BATCH_SENDS", 1000, "Most sends in one batch call.")
BELFRY_MAX_NOTIFICATION_LENGTH = env.integer(
    "BELFRY_MAX_NOTIFICATION_LENGTH", 4000, "Most characters in a send's `message`."
)
BELFRY_MAX_INBOX_IDS = env.integer(
    "BELFRY_MAX_INBOX_IDS", 1000, "Most ids in one call that reads, archives, snoozes or deletes."
)
BELFRY_MAX_MUTES = env.integer("BELFRY_MAX_MUTES", 1000, "Most entities and rooms that one user may mute.")
BELFRY_MAX_TENANT_PREFERENCES = env.integer(
    "BELFRY_MAX_TENANT_PREFERENCES", 1000, "Most tenants for which one user may have preferences."
)
BELFRY_DRY_RUN_RESULTS = env.integer(
    "BELFRY_DRY_RUN_RESULTS", 10_000, "Most recipients that a dry run lists. Its totals cover all of them."
)
BELFRY_DEDUPE_WINDOW = env.seconds(
    "BELFRY_DEDUPE_WINDOW", 300, "How long a repeat updates a notification. 0 turns that off.", minimum=0
)
BELFRY_ENTITY_LINK = env.text(
    "BELFRY_ENTITY_LINK",
    "",
    "The link for an entity sent without a `url`, such as `https://example.com/{entity_type}/{entity_id}`.",
)
if BELFRY_ENTITY_LINK and not BELFRY_ENTITY_LINK.startswith(("/", "http://", "https://")):
    raise BadSettingError("BELFRY_ENTITY_LINK", "must start with /, http:// or https://.")

BELFRY_LINK_SCHEMES = [
    scheme.lower()
    for scheme in env.items(
        "BELFRY_LINK_SCHEMES", [], "Schemes that links may have besides http(s), such as `myapp` or `mailto`."
    )
]
for _scheme in BELFRY_LINK_SCHEMES:
    if not re.fullmatch("[a-z][a-z0-9+.-]*", _scheme):
        raise BadSettingError("BELFRY_LINK_SCHEMES", "must list names such as myapp, without `://`.")
    if _scheme in {"javascript", "vbscript", "data", "blob", "file", "filesystem", "about", "view-source"}:
        raise BadSettingError("BELFRY_LINK_SCHEMES", f"cannot have {_scheme}, whose links are never safe.")

BELFRY_CHUNK_SIZE = env.integer("BELFRY_CHUNK_SIZE", 1000, "Most recipients in one transaction.")
BELFRY_FIRST_PART_SIZE = env.integer(
    "BELFRY_FIRST_PART_SIZE",
    200,
    "Recipients in a send's first transaction, whose frames leave while the rest is stored.",
)
BELFRY_CHUNK_TIMEOUT = env.seconds(
    "BELFRY_CHUNK_TIMEOUT", 10, "How long PostgreSQL lets a silent worker keep the locks of its chunk."
)
BELFRY_CLAIM_SIZE = env.integer("BELFRY_CLAIM_SIZE", 250, "Most sends that a worker takes at once.")
BELFRY_OVERLOAD_CLAIM_SIZE = env.integer(
    "BELFRY_OVERLOAD_CLAIM_SIZE",
    1000,
    "Most sends that a worker takes at once when the backlog has reached `BELFRY_OVERLOAD_WARN`.",
)
BELFRY_SEND_ATTEMPTS = env.integer("BELFRY_SEND_ATTEMPTS", 3, "Attempts before a send has failed.")
BELFRY_SEND_BACKOFF = env.seconds(
    "BELFRY_SEND_BACKOFF", 1, "The wait after a send's first failed attempt. It doubles each time."
)
BELFRY_SEND_SWEEP_INTERVAL = env.seconds(
    "BELFRY_SEND_SWEEP_INTERVAL", 1, "How often to look for scheduled work, and work that the broker lost."
)
BELFRY_WORKER_PROCESSES = env.integer(
    "BELFRY_WORKER_PROCESSES", 2, "Processes with which each `worker` serves the inbox queue."
)
BELFRY_WORKER_MAX_PROCESSES = env.integer(
    "BELFRY_WORKER_MAX_PROCESSES",
    4,
    "Inbox processes of each `worker` when the backlog has reached `BELFRY_OVERLOAD_WARN`.",
)

BELFRY_OVERLOAD_WARN = env.integer(
    "BELFRY_OVERLOAD_WARN", 5000, "Waiting sends from which workers warn, grow and take larger batches."
)
BELFRY_OVERLOAD_SHED = env.integer(
    "BELFRY_OVERLOAD_SHED",
    10_000,
    "A send of normal or low priority is refused when this many sends of its priority or higher are waiting.",
)
BELFRY_OVERLOAD_CRITICAL = env.integer(
    "BELFRY_OVERLOAD_CRITICAL",
    15_000,
    "A send of high priority is refused when this many sends of its priority or higher are waiting.",
)
if not BELFRY_OVERLOAD_WARN <= BELFRY_OVERLOAD_SHED <= BELFRY_OVERLOAD_CRITICAL:
    raise BadSettingError(
        "BELFRY_OVERLOAD_SHED", "must lie between BELFRY_OVERLOAD_WARN and BELFRY_OVERLOAD_CRITICAL."
    )
BELFRY_OVERLOAD_RETRY_AFTER = env.seconds(
    "BELFRY_OVERLOAD_RETRY_AFTER", 5, "The `Retry-After` of a send that overload refuses."
)

BELFRY_NOTIFICATION_RETENTION_MONTHS = env.integer(
    "BELFRY_NOTIFICATION_RETENTION_MONTHS", 12, "Whole months that notifications stay before being archived."
)
BELFRY_ARCHIVE_FILE_ROWS = env.integer(
    "BELFRY_ARCHIVE_FILE_ROWS", 100_000, "Most notifications in one archive file."
)
BELFRY_DELIVERY_RETENTION = env.seconds(
    "BELFRY_DELIVERY_RETENTION", 30 * _DAY, "How long a delivery is kept after its last change."
)
BELFRY_SEND_RETENTION = env.seconds("BELFRY_SEND_RETENTION", 30 * _DAY, "How long a finished send is kept.")
