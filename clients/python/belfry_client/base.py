"""What the generated modules are made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

Json = dict[str, Any]
Id = Annotated[str, Field(min_length=1, max_length=128, pattern="^[^/]+$")] | int | UUID
Moment = datetime | Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d")]
File = IO[bytes] | tuple[str, IO[bytes] | bytes]  # This is an open file, or a name and the content.


class Model(BaseModel):
    """This is an answer from Belfry. Fields that a newer server adds are kept as attributes."""

    model_config = ConfigDict(extra="allow", defer_build=True)


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    callers: tuple[Literal["key", "user"], ...]  # This is empty if anyone may call.
    answers: Mapping[int, Any]  # This is the type of each successful status's body.
    body: Any = None  # its TypedDict
    query: Any = None
    nullable: tuple[str, ...] = ()  # These are fields for which None is sent, and not left out.
    is_upload: bool = False
    is_idempotent: bool = False  # It takes an Idempotency-Key.
    # This is the most items of these lists in one call.
    split: Mapping[str, int] = field(default_factory=dict)
