"""Sockets and rooms."""

from config.env import Reader

env = Reader(__name__)

BELFRY_MAX_CONNECTIONS = env.integer("BELFRY_MAX_CONNECTIONS", 10_000, "Users' sockets on one web process.")
BELFRY_MAX_GUESTS = env.integer(
    "BELFRY_MAX_GUESTS",
    10_000,
    "Guests' sockets on one web process, besides users' sockets. 0 turns guests off.",
    minimum=0,
)
BELFRY_MAX_GUESTS_PER_ADDRESS = env.integer(
    "BELFRY_MAX_GUESTS_PER_ADDRESS", 1000, "Guests' sockets from one address, on one web process."
)
BELFRY_MAX_CONNECTIONS_PER_USER = env.integer(
    "BELFRY_MAX_CONNECTIONS_PER_USER", 5, "Sockets of one user on all servers. One more closes the oldest."
)
BELFRY_MAX_WAITING_LOGINS = env.integer(
    "BELFRY_MAX_WAITING_LOGINS",
    500,
    "Sockets that may wait to be logged in. More are told when to come back, at this many a second.",
)
BELFRY_MAX_WAITING_POLLS = env.integer(
    "BELFRY_MAX_WAITING_POLLS",
    100,
    "Unanswered requests from which `POST /sync` gets 503. Calls with an API key that wait do not count.",
)
BELFRY_OVERFLOW_CONNECTIONS = env.integer(
    "BELFRY_OVERFLOW_CONNECTIONS",
    100,
    "Sockets that a full server hears out until `auth`, in case they replace one that it holds.",
    minimum=0,
)
BELFRY_MAX_SUBSCRIPTIONS = env.integer(
    "BELFRY_MAX_SUBSCRIPTIONS", 50, "Rooms on one connection, besides the user's own room and chats."
)
BELFRY_MAX_FRAME_BYTES = env.integer(
    "BELFRY_MAX_FRAME_BYTES",
    64 * 1024,
    "Largest frame from a client. The first `auth`, with its cursors, may be four times that.",
    minimum=1024,
)

BELFRY_AUTH_TIMEOUT = env.seconds("BELFRY_AUTH_TIMEOUT", 5, "Time for a new socket to send `auth`.")
BELFRY_PING_INTERVAL = env.seconds("BELFRY_PING_INTERVAL", 25, "Time between the server's pings.")
BELFRY_PING_TIMEOUT = env.seconds("BELFRY_PING_TIMEOUT", 5, "Time for a client to answer a ping.")
BELFRY_IDLE_TIMEOUT = env.seconds(
    "BELFRY_IDLE_TIMEOUT",
    0,
    "Closes a socket that has sent nothing but heartbeats for this long. 0 is off; 300 is a fair value.",
    minimum=0,
)
BELFRY_CLOSE_TIMEOUT = env.seconds(
    "BELFRY_CLOSE_TIMEOUT", 30, "Time for a client to read a close before its link is cut."
)
BELFRY_SWEEP_INTERVAL = env.seconds(
    "BELFRY_SWEEP_INTERVAL", 60, "Time between sweeps for connections that cleanup missed."
)
BELFRY_STATS_INTERVAL = env.seconds(
    "BELFRY_STATS_INTERVAL", 300, "Time between logged connection statistics."
)
BELFRY_DRAIN_TIME = env.seconds(
    "BELFRY_DRAIN_TIME", 3, "On SIGTERM, sockets are closed over this long.", minimum=0
)
BELFRY_SHUTDOWN_TIMEOUT = env.seconds(
    "BELFRY_SHUTDOWN_TIMEOUT",
    5,
    "Time for requests to finish, after the sockets are closed, before the process exits.",
)
BELFRY_ASK_TIMEOUT = env.seconds(
    "BELFRY_ASK_TIMEOUT", 4.5, "How long a call about connections waits for all servers to answer."
)

BELFRY_LEASE_TIME = env.seconds(
    "BELFRY_LEASE_TIME", 20, "How long a silent server's connections still count.", minimum=1
)
BELFRY_PRESENCE_GRACE = env.seconds(
    "BELFRY_PRESENCE_GRACE", 5, "How long a user stays online after their last socket has gone.", minimum=0
)
BELFRY_POLL_PRESENCE = env.seconds(
    "BELFRY_POLL_PRESENCE", 20, "How long a user without a socket stays online after a poll."
)
BELFRY_PRESENCE_ROOM_SIZE = env.integer(
    "BELFRY_PRESENCE_ROOM_SIZE",
    250,
    "Presence is pushed to those who share a room of up to this many members. In larger ones, clients ask.",
)

BELFRY_COMMAND_BURST = env.integer(
    "BELFRY_COMMAND_BURST",
    100,
    "Rate-limit tokens that one user may spend at once on each command. Most commands cost one.",
)
BELFRY_COMMAND_RATE = env.number(
    "BELFRY_COMMAND_RATE", 10, "Rate-limit tokens that one user regains a second for each command."
)
BELFRY_SUBSCRIBE_COST = env.integer(
    "BELFRY_SUBSCRIBE_COST", 2, "Rate-limit tokens that a subscribe or an unsubscribe costs."
)
BELFRY_GUEST_BURST = env.integer(
    "BELFRY_GUEST_BURST",
    2000,
    "Rate-limit tokens that the guests of one address may spend at once on commands and polls.",
)
BELFRY_GUEST_RATE = env.number(
    "BELFRY_GUEST_RATE", 200, "Rate-limit tokens that the guests of one address regain a second."
)
BELFRY_CLIENT_EVENT_BYTES = env.integer(
    "BELFRY_CLIENT_EVENT_BYTES", 4096, "Largest `data` of a client event, as JSON."
)
BELFRY_CLIENT_EVENT_BURST = env.integer(
    "BELFRY_CLIENT_EVENT_BURST", 100, "Client events that one user may publish at once, on one web process."
)
BELFRY_CLIENT_EVENT_RATE = env.number(
    "BELFRY_CLIENT_EVENT_RATE", 30, "Client events that one user may publish a second, on one web process."
)
BELFRY_CLIENT_EVENT_FRAMES = env.integer(
    "BELFRY_CLIENT_EVENT_FRAMES",
    50_000,
    "Frames of client events that a web process writes for one room in a second, "
    "counting one more for each KB. Further events are dropped.",
)
BELFRY_FRAME_BURST = env.integer(
    "BELFRY_FRAME_BURST",
    5000,
    "Frames of any kind, `ack` and `pong` included, that one socket may send at once.",
)
BELFRY_FRAME_RATE = env.number(
    "BELFRY_FRAME_RATE", 500, "Frames that one socket may send a second. More closes it with 4503."
)
BELFRY_FRAME_BYTES_BURST = env.integer(
    "BELFRY_FRAME_BYTES_BURST", 8 * 1024 * 1024, "Bytes that one socket may send at once.", minimum=1024
)
BELFRY_FRAME_BYTES_RATE = env.number(
    "BELFRY_FRAME_BYTES_RATE",
    512 * 1024,
    "Bytes that one socket may send a second. More closes it with 4503.",
)
BELFRY_ABUSE_BURST = env.integer(
    "BELFRY_ABUSE_BURST",
    200,
    "Commands over the limit that one socket may send before it is closed with 4503.",
)
BELFRY_ABUSE_RATE = env.number(
    "BELFRY_ABUSE_RATE", 2, "Commands over the limit that are forgiven for one socket each second."
)
BELFRY_HANDSHAKE_BURST = env.integer(
    "BELFRY_HANDSHAKE_BURST", 20_000, "New sockets at once from one address, on one web process."
)
BELFRY_HANDSHAKE_RATE = env.number(
    "BELFRY_HANDSHAKE_RATE", 500, "New sockets a second from one address, on one web process."
)

BELFRY_MAX_UNAUTHENTICATED = env.integer(
    "BELFRY_MAX_UNAUTHENTICATED",
    1000,
    "Sockets from one address that have not logged in, on one web process.",
)
BELFRY_QUEUE_FRAMES = env.integer(
    "BELFRY_QUEUE_FRAMES",
    1000,
    "Frames that may wait for one socket. One more closes it with 4003.",
    minimum=4,
)
BELFRY_QUEUE_BYTES = env.integer(
    "BELFRY_QUEUE_BYTES",
    4 * 1024 * 1024,
    "Bytes that may wait for one socket. More closes it with 4003.",
    minimum=1024,
)
BELFRY_QUEUE_WARNING = env.number(
    "BELFRY_QUEUE_WARNING",
    0.75,
    "How full a socket's queue is, in frames or bytes, when its client is warned and ephemeral events are"
    " dropped.",
)
BELFRY_DIRECT_WRITE = env.flag(
    "BELFRY_DIRECT_WRITE", True, "On uvicorn, write frames straight to the transport, not by ASGI's `send`."
)

BELFRY_CHECK_INTERVAL = env.seconds(
    "BELFRY_CHECK_INTERVAL",
    2,
    "Time between a web process's checks for events and revocations that it missed.",
)
BELFRY_EVENT_RETENTION = env.seconds(
    "BELFRY_EVENT_RETENTION", 7 * 24 * 3600, "How long events can be replayed."
)
BELFRY_SYNC_EVENTS = env.integer("BELFRY_SYNC_EVENTS", 500, "Most events in one answer of `POST /sync`.")
BELFRY_MAX_ROOM_DEPTH = env.integer("BELFRY_MAX_ROOM_DEPTH", 32, "Most ancestors of one room.")
BELFRY_MAX_MOVED_ROOMS = env.integer(
    "BELFRY_MAX_MOVED_ROOMS", 50_000, "Most rooms under a room that gets another parent, or loses its parent."
)
BELFRY_MAX_CURSORS = env.integer("BELFRY_MAX_CURSORS", 20_000, "Most rooms in an `auth` frame or a poll.")
