from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from rest_framework.response import Response


class Answer(NamedTuple):
    """A call's success. It costs far less to make than a Response."""

    data: Any
    status: int = 200
    headers: Mapping[str, str] = MappingProxyType({})

    def as_response(self) -> Response:
        return Response(self.data, status=self.status, headers=dict(self.headers))
