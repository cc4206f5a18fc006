"""Refusals that an operator may want to watch. Never pass a secret."""

import logging

from prometheus_client import Counter

logger = logging.getLogger("belfry.security")

_failed_logins = Counter("belfry_failed_logins", "Refused passwords, tokens and keys", ["way", "reason"])
_refused_rooms = Counter("belfry_refused_rooms", "Rooms that a user asked for and may not see")


def login_failed(*, way: str, reason: str, address: str) -> None:
    _failed_logins.labels(way, reason).inc()
    logger.warning("Login refused: way=%s reason=%s address=%s", way, reason, address)


def rooms_refused(*, user_id: str, rooms: list[str]) -> None:
    if rooms:
        _refused_rooms.inc(len(rooms))
        logger.warning("Rooms refused: user=%r count=%d rooms=%r", user_id, len(rooms), rooms[:10])
