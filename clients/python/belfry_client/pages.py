"""A list. Iterating over it gives every item, and fetches each page when it is needed."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

import httpx

from belfry_client.base import Json

Page = TypeVar("Page")
Item = TypeVar("Item")


class _Paged:
    def __init__(self, fetch: Callable[[Mapping[str, Any]], Any], query: Mapping[str, Any]) -> None:
        self._fetch, self._query = fetch, query


class Pages(_Paged, Generic[Page, Item]):
    def __iter__(self) -> Iterator[Item]:
        for page in self.pages():
            yield from page.results  # type: ignore[attr-defined]

    def first_page(self) -> Page:
        """Returns the first page, with what the server says beside the items, such as `unread_count`."""
        return self._fetch(self._query)

    def pages(self) -> Iterator[Page]:
        query: Mapping[str, Any] | None = self._query
        while query is not None:
            yield (page := self._fetch(query))
            query = _query_after(page)


class AsyncPages(_Paged, Generic[Page, Item]):
    async def __aiter__(self) -> AsyncIterator[Item]:
        async for page in self.pages():
            for item in page.results:  # type: ignore[attr-defined]
                yield item

    async def first_page(self) -> Page:
        """Returns the first page, with what the server says beside the items, such as `unread_count`."""
        return await self._fetch(self._query)

    async def pages(self) -> AsyncIterator[Page]:
        query: Mapping[str, Any] | None = self._query
        while query is not None:
            yield (page := await self._fetch(query))
            query = _query_after(page)


def _query_after(page: Any) -> Json | None:
    """Returns only the query of `next`.

    Behind a proxy its host may be wrong, and the key must go nowhere else.
    """
    if not page.next:
        return None
    query = httpx.URL(page.next).params
    return {name: query.get_list(name) for name in query}
