"""Leases for the embedded mode, where this process is the only server."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.conf import settings

from core.text.jsontext import Json
from realtime.leases.base import Beat, Claim, Claiming, Lease, Leases, Releasing, server_of


class LocalLeases(Leases):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._by_user: dict[str, dict[str, Lease]] = {}
        self._leaving: dict[str, float] = {}
        self._servers: set[str] = set()
        self._answers: defaultdict[str, list[Json]] = defaultdict(list)

    def servers_of(self, user_ids: Collection[str]) -> dict[str, set[str]]:
        with self._lock:
            return {
                user_id: set(map(server_of, self._by_user[user_id]))
                for user_id in user_ids
                if user_id in self._by_user
            }

    def online_among(self, user_ids: Collection[str]) -> set[str]:
        with self._lock:
            return {user_id for user_id in user_ids if user_id in self._by_user or user_id in self._leaving}

    def polled(self, user_id: str) -> bool:
        with self._lock:
            was_offline = not self.online_among([user_id])
            if user_id not in self._by_user:
                self._leaving[user_id] = time.monotonic() + settings.BELFRY_POLL_PRESENCE
            return was_offline

    def change(self, changes: Sequence[Claiming | Releasing]) -> list[Claim]:
        return [
            self._claim(change) if isinstance(change, Claiming) else self._release(change)
            for change in changes
        ]

    def _claim(self, claiming: Claiming) -> Claim:
        lease, replaces = claiming.lease, claiming.replaces
        with self._lock:
            came_online = not self.online_among([lease.user_id])
            self._leaving.pop(lease.user_id, None)
            held = self._by_user.setdefault(lease.user_id, {})
            evicted = [replaces] if held.pop(replaces, None) else []
            held[lease.connection_id] = lease
            candidates = [other for other in held.values() if claiming.restoring or other is not lease]
            candidates.sort(key=lambda lease: lease.connected_at)
            for oldest in candidates[: max(0, len(held) - settings.BELFRY_MAX_CONNECTIONS_PER_USER)]:
                evicted.append(held.pop(oldest.connection_id).connection_id)
            return Claim(evicted, came_online)

    def _release(self, releasing: Releasing) -> Claim:
        user_id = releasing.user_id
        with self._lock:
            held = self._by_user.get(user_id, {})
            if held.pop(releasing.connection_id, None) and not held:
                del self._by_user[user_id]
                self._leaving[user_id] = time.monotonic() + settings.BELFRY_PRESENCE_GRACE
        return Claim()

    def count(self, user_id: str) -> int:
        return len(self._by_user.get(user_id, ()))

    def held_by(self, server_id: str) -> dict[str, str]:
        with self._lock:
            return {
                connection_id: user_id
                for user_id, held in self._by_user.items()
                for connection_id in held
                if server_of(connection_id) == server_id
            }

    def beat(self, server_id: str) -> Beat:
        with self._lock:
            forgotten = server_id not in self._servers
            self._servers.add(server_id)
            gone = [user_id for user_id, due in self._leaving.items() if due <= time.monotonic()]
            for user_id in gone:
                del self._leaving[user_id]
            return Beat(forgotten, gone)

    def retire(self, server_id: str) -> None:
        with self._lock:
            for connection_id, user_id in self.held_by(server_id).items():
                self._release(Releasing(connection_id, user_id))
            self._servers.discard(server_id)

    def servers(self) -> list[str]:
        with self._lock:
            return sorted(self._servers)

    def answer(self, question_id: str, answer: Json) -> None:
        with self._lock:
            self._answers[question_id].append(answer)

    def take_answers(self, question_id: str) -> list[Json]:
        with self._lock:
            return self._answers.pop(question_id, [])
