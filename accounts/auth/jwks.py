"""The adopter's public keys. Unlike PyJWT's client, this one outlasts an outage of their server."""

import functools
import logging
import math
import threading
import time

import jwt
import requests
from django.conf import settings

from core.errors import Unavailable
from core.http import thread_pools
from core.text.jsontext import Json

logger = logging.getLogger(__name__)


class KeySet:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: list[Json] = []
        self._fetching = threading.Lock()
        self._fetched_at = self._paused_until = -math.inf
        self._failing = False

    def find(self, key_id: str | None, algorithm: str) -> list[jwt.PyJWK]:
        """Returns the keys that may have signed a token with this header."""
        asked_at = time.monotonic()
        found = self._matching(key_id, algorithm)
        if found and not self._is_due():
            return found
        if not found:
            thread_pools.move_to(thread_pools.OTHER_SERVERS)
        # A caller who has a key does not queue behind another's fetch.
        if self._fetching.acquire(blocking=not found):
            try:
                if self._fetched_at < asked_at and time.monotonic() >= self._paused_until:
                    self._fetch()
            finally:
                self._fetching.release()
            found = self._matching(key_id, algorithm)
        if not found and self._failing:
            # This is an outage and not a refusal: the token may be good, and a refused client does not come
            # back.
            raise Unavailable(
                "The token issuer's keys cannot be fetched. Try again shortly.",
                retry_after=settings.BELFRY_JWT_JWKS_PAUSE,
            )
        return found

    def _is_due(self, *, grace: float = 0) -> bool:
        return time.monotonic() - self._fetched_at > settings.BELFRY_JWT_JWKS_LIFETIME + grace

    def _matching(self, key_id: str | None, algorithm: str) -> list[jwt.PyJWK]:
        if self._failing and self._is_due(grace=settings.BELFRY_JWT_JWKS_GRACE):
            return []
        found = []
        for key in self._keys:
            if key_id in (None, key.get("kid")) and key.get("alg", algorithm) == algorithm:
                try:
                    found.append(jwt.PyJWK(key, algorithm))
                except (jwt.PyJWTError, ValueError, TypeError):
                    continue  # This is a key of another family.
        return found

    def _fetch(self) -> None:
        early = not self._is_due()
        try:
            answer = requests.get(self._url, timeout=settings.BELFRY_JWT_JWKS_TIMEOUT, allow_redirects=False)
            if answer.status_code != requests.codes.ok:
                raise ValueError(f"it answered {answer.status_code}")
            self._keys = [key for key in answer.json()["keys"] if key.get("use", "sig") == "sig"]
        except (requests.RequestException, ValueError, KeyError, TypeError, AttributeError) as error:
            logger.warning("No keys came from BELFRY_JWT_JWKS_URL: %r", error)
            self._failing = True
        else:
            self._failing, self._fetched_at = False, time.monotonic()
        if early or self._failing:
            self._paused_until = time.monotonic() + settings.BELFRY_JWT_JWKS_PAUSE


@functools.cache
def key_set(url: str) -> KeySet:
    return KeySet(url)
