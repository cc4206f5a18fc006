"""Why a Pusher socket is closed. From 4000 a client stops, from 4100 it waits, and from 4200 it hurries back.

Belfry's own codes mean the opposite, so none of them may reach such a client.
"""

from pusher_protocol import frames
from realtime.gateway import closes
from realtime.gateway.closes import Close


class PusherClose(Close):
    def error_frame(self, **fields: object) -> bytes:
        return frames.error(self.message, self.code)


NO_APP = PusherClose(4001, "no_such_app", 404, "No app has this key.")
BAD_PROTOCOL = PusherClose(4007, "bad_protocol", 400, "The protocol's version must be 5, 6 or 7.")
NO_PROTOCOL = PusherClose(4008, "bad_protocol", 400, "Give the protocol's version, as ?protocol=7.")
BAD_ORIGIN = PusherClose(4009, "bad_origin", 403, "This origin is not among the app's origins.")
TERMINATED = PusherClose(4009, "disconnected", 403, "The app has ended this user's connections.")
STOPPING = PusherClose(4100, "restarting", 503, "This server is stopping. Try again shortly.")
APP_CHANGED = PusherClose(4200, "app_changed", 401, "The app has been changed or deleted. Connect again.")

_TRANSLATED = {
    closes.REVOKED: APP_CHANGED,
    closes.GUESTS_OFF: PusherClose(4100, "guests_off", 503, "This server takes no Pusher sockets."),
    closes.TOO_SLOW: PusherClose(4100, "too_slow", 429, "Events came faster than you read them."),
}
_CODES = {
    closes.DISCONNECTED: 4009,
    closes.RESTARTING: 4200,
    closes.RESTORED: 4200,
    closes.ASKED_TO_RECONNECT: 4200,
    closes.SILENT: 4201,
}


def translated(why: Close) -> PusherClose:
    if isinstance(why, PusherClose):
        return why
    return _TRANSLATED.get(why) or PusherClose(_CODES.get(why, 4100), why.cause, why.status, why.message)
