import copy
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, Unpack
from urllib.parse import quote

import anyio
import httpx

from belfry_client import models, operations, params
from belfry_client.base import Id, Operation
from belfry_client.exchange import Caller, Outcome
from belfry_client.resources import AsyncResources, Resources

_TIMEOUT = 30
_RETRIES = 3


class _Client:
    def __init__(
        self, http: httpx.Client | httpx.AsyncClient, url: str, api_key: str, timeout: float, retries: int
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"Give Belfry's address with http:// or https://, not {url!r}.")
        headers = {"User-Agent": "belfry-client-python"}
        if api_key := api_key.strip():
            headers["Authorization"] = f"Bearer {api_key}"
        api_url = url.rstrip("/").removesuffix("/api/v1") + "/api/v1"
        self._caller = Caller(http, api_url, headers, timeout, retries)

    def on_behalf_of(self, user_id: Id) -> Self:
        """Makes that user's calls, with this key. The key needs the scope `tokens`."""
        return self._with(headers={**self._caller.headers, "On-Behalf-Of": quote(str(user_id), safe="")})

    def with_options(self, *, timeout: float | None = None, retries: int | None = None) -> Self:
        changes = {"timeout": timeout, "retries": retries}
        return self._with(**{name: value for name, value in changes.items() if value is not None})

    def _with(self, **changes: Any) -> Self:
        """Returns a changed copy of the client. The copy shares this client's connections."""
        other = copy.copy(self)
        other._caller = replace(self._caller, **changes)
        return other


class Belfry(_Client, Resources):
    """One client serves a whole process, and any number of threads. `api_key` may be a user's token."""

    def __init__(
        self,
        url: str,
        api_key: str,
        *,
        timeout: float = _TIMEOUT,
        retries: int = _RETRIES,
        http: httpx.Client | None = None,
    ) -> None:
        self._http = http or httpx.Client()
        super().__init__(self._http, url, api_key, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def notify(self, **send: Unpack[params.NotificationsSend]) -> str:
        """Returns the send's id, once the send is stored."""
        return self._call(operations.NOTIFICATIONS_SEND, (), _for_real(send)).id

    def dry_run(self, **send: Unpack[params.NotificationsSend]) -> models.DryRun:
        """Returns what `notify` would do."""
        return self._call(operations.NOTIFICATIONS_SEND, (), {**send, "dry_run": True})

    def _call(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Any:
        steps = self._caller.steps(operation, ids, fields)
        outcome: Outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return end.value
            if isinstance(step, httpx.Request):
                try:
                    outcome = self._http.send(step)
                except httpx.RequestError as error:
                    outcome = error
            else:
                time.sleep(step)


class AsyncBelfry(_Client, AsyncResources):
    """This works like `Belfry`, with `await`, and with `async for` over lists."""

    def __init__(
        self,
        url: str,
        api_key: str,
        *,
        timeout: float = _TIMEOUT,
        retries: int = _RETRIES,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self._http = http or httpx.AsyncClient()
        super().__init__(self._http, url, api_key, timeout, retries)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def notify(self, **send: Unpack[params.NotificationsSend]) -> str:
        """Returns the send's id, once the send is stored."""
        return (await self._call(operations.NOTIFICATIONS_SEND, (), _for_real(send))).id

    async def dry_run(self, **send: Unpack[params.NotificationsSend]) -> models.DryRun:
        """Returns what `notify` would do."""
        return await self._call(operations.NOTIFICATIONS_SEND, (), {**send, "dry_run": True})

    async def _call(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Any:
        steps = self._caller.steps(operation, ids, fields)
        outcome: Outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return end.value
            if isinstance(step, httpx.Request):
                try:
                    outcome = await self._http.send(step)
                except httpx.RequestError as error:
                    outcome = error
            else:
                await anyio.sleep(step)


def _for_real(send: params.NotificationsSend) -> params.NotificationsSend:
    if send.get("dry_run"):
        raise TypeError("A dry run has no id. Call dry_run() in place of notify().")
    return send
