"""Every reason for which the server closes a socket. Below 4500 the client comes back; from 4500 it stops."""

from typing import NamedTuple

from realtime.events.frames import frame


class Close(NamedTuple):
    code: int
    cause: str
    status: int
    message: str
    retry_after: float | None = None

    def error_frame(self, **fields: object) -> bytes:
        error = {"status": self.status, "code": self.cause, "message": self.message, "close_code": self.code}
        return frame(
            "error", error | ({"retry_after": self.retry_after} if self.retry_after else {}), **fields
        )


EXPIRED = Close(4001, "token_expired", 401, "The token has expired. Connect again with a new one.")
SILENT = Close(4002, "heartbeat_timeout", 408, "A ping went unanswered.")
IDLE = Close(4002, "idle", 408, "This socket has been idle for too long.")
TOO_SLOW = Close(4003, "too_slow", 429, "Events came faster than you read them. Resume from your cursors.")
AT_CAPACITY = Close(4004, "at_capacity", 503, "This server is full. Try again shortly.", 5)
TOO_MANY_GUESTS = Close(4004, "too_many_guests", 503, "This server cannot take more guests.", 15)
TOO_MANY_GUESTS_THERE = Close(4004, "rate_limited", 429, "Too many guests from this address.", 15)
CROWDED = Close(4004, "crowded", 503, "Too many are connecting. Try again shortly.")
TOO_MANY_HANDSHAKES = Close(4004, "rate_limited", 429, "Too many new sockets from this address.", 5)
RESTARTING = Close(4005, "restarting", 503, "This server is restarting. Connect again.")
SERVER_FAULT = Close(4005, "server_error", 503, "The server could not go on. Connect again.", 1)
RESTORED = Close(4005, "restored", 503, "The database has been restored. Connect again.")
ASKED_TO_RECONNECT = Close(4005, "reconnect", 503, "You were asked to connect again.")
NO_AUTH = Close(4006, "auth_timeout", 408, "Send `auth` first, and in time.")
BAD_TOKEN = Close(4500, "invalid_token", 401, "This token is not valid.")
BAD_ORIGIN = Close(4500, "bad_origin", 403, "A cookie works only on Belfry's own pages. Send a token.")
GUESTS_OFF = Close(4500, "guests_off", 401, "No room is open to guests. Send a user token.")
REPLACED = Close(4501, "replaced", 409, "A newer connection of yours has taken this one's place.")
REVOKED = Close(4502, "revoked", 401, "This login has been ended. Log in again.")
DISCONNECTED = Close(4502, "disconnected", 403, "This device has been disconnected.")
ABUSE = Close(4503, "abuse", 429, "Far too many frames.")
