from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from core.text.jsontext import Json


class Lease(NamedTuple):
    connection_id: str  # "server.serial"
    user_id: str
    connected_at: float
    device: str
    platform: str


class Claiming(NamedTuple):
    """Adds a lease and evicts the oldest beyond the limit, which may be itself if `restoring`."""

    lease: Lease
    replaces: str = ""
    restoring: bool = False


class Releasing(NamedTuple):
    connection_id: str
    user_id: str


class Claim(NamedTuple):
    evicted: Sequence[str] = ()  # connection ids
    came_online: bool = False


class Beat(NamedTuple):
    forgotten: bool = False  # The store did not know this server, so it has none of its leases.
    went_offline: Sequence[str] = ()


def server_of(connection_id: str) -> str:
    return connection_id.rpartition(".")[0]


class Leases(ABC):
    """This store knows which server holds which of a user's sockets.

    A server's leases last as long as it beats.

    While Redis is down, the first two methods answer "nobody", and the others raise RedisDownError.
    """

    @abstractmethod
    def servers_of(self, user_ids: Collection[str]) -> dict[str, set[str]]:
        """Returns the servers that hold each user's sockets. A user without a socket is left out."""

    @abstractmethod
    def online_among(self, user_ids: Collection[str]) -> set[str]:
        """Returns the users who have a socket, whose last one has only just gone, or who poll."""

    @abstractmethod
    def polled(self, user_id: str) -> bool:
        """Keeps a user online for a while, with no lease. Returns whether they were offline."""

    @abstractmethod
    def change(self, changes: Sequence[Claiming | Releasing]) -> list[Claim]:
        """Makes the changes in order, and atomically. A release gives an empty Claim."""

    @abstractmethod
    def count(self, user_id: str) -> int: ...

    @abstractmethod
    def held_by(self, server_id: str) -> dict[str, str]:
        """Returns the user id of each of the server's connections, by connection id."""

    @abstractmethod
    def beat(self, server_id: str) -> Beat:
        """Renews this server's leases and frees dead servers'. Each departure is given to one caller."""

    @abstractmethod
    def retire(self, server_id: str) -> None: ...

    @abstractmethod
    def servers(self) -> list[str]: ...

    @abstractmethod
    def answer(self, question_id: str, answer: Json) -> None: ...

    @abstractmethod
    def take_answers(self, question_id: str) -> list[Json]: ...
