"""Real servers, sites and sockets for tests and benchmarks. See docs/internals/development.md."""

from .holding import send_held_at
from .machine import free_port, require_program
from .postgres import Postgres
from .redis import Redis
from .site import Person, Site
from .sockets import Socket, StalledSocket, before_marker
from .waiting import eventually

__all__ = [
    "Person",
    "Postgres",
    "Redis",
    "Site",
    "Socket",
    "StalledSocket",
    "before_marker",
    "eventually",
    "free_port",
    "require_program",
    "send_held_at",
]
