"""A Belfry for your tests, with no server. It refuses what the server would, as far as it can know."""

from collections.abc import Collection, Mapping
from typing import Any

import httpx

from belfry_client.base import Json
from belfry_client.clients import AsyncBelfry, Belfry
from belfry_client.testing.server import KEY, Call, FakeServer

__all__ = ["AsyncFakeBelfry", "Call", "FakeBelfry"]

_URL = "http://belfry.invalid"


class RecordedSends(list[Json]):
    """This list holds the fields of each accepted send, oldest first.

    It also has the real client's `sends.get` and so on.
    """

    def __init__(self, sends: Mapping[str, Json], methods: object) -> None:
        super().__init__(sends.values())
        self._methods = methods

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_methods"), name)


class _Recording:
    _server: FakeServer

    @property
    def calls(self) -> list[Call]:
        """Returns each accepted call, with the method's `name`, its `ids` and `fields`, and the `user` if
        any.
        """
        return self._server.calls

    @property
    def retractions(self) -> list[Json]:
        return [call.fields for call in self.calls if call.name == "notifications.retract"]


class FakeBelfry(_Recording, Belfry):
    """This is a client that records its calls, and needs no server.

    `link_schemes` stands for the server's BELFRY_LINK_SCHEMES.
    """

    def __init__(self, url: str = _URL, api_key: str = KEY, *, link_schemes: Collection[str] = ()) -> None:
        self._server = FakeServer(link_schemes)
        super().__init__(url, api_key, http=httpx.Client(transport=httpx.MockTransport(self._server.answer)))

    @property
    def sends(self) -> RecordedSends:  # type: ignore[override]
        return RecordedSends(self._server.state.sends, super().sends)


class AsyncFakeBelfry(_Recording, AsyncBelfry):
    def __init__(self, url: str = _URL, api_key: str = KEY, *, link_schemes: Collection[str] = ()) -> None:
        self._server = FakeServer(link_schemes)
        transport = httpx.MockTransport(self._server.answer)
        super().__init__(url, api_key, http=httpx.AsyncClient(transport=transport))

    @property
    def sends(self) -> RecordedSends:  # type: ignore[override]
        return RecordedSends(self._server.state.sends, super().sends)
