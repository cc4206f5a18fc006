"""Fills in an answer, so that a call which the fake knows little of still has the right shape."""

from datetime import UTC, datetime
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic import BaseModel


def blank(shape: Any, known: Any = None) -> Any:
    """Returns what is known, with an empty value for each field that it lacks."""
    origin, inner = get_origin(shape), get_args(shape)
    if shape is None or (known is None and NoneType in inner):
        return None
    if origin is list:
        return [blank(inner[0], option) for option in known or ()]
    if origin is dict:
        return known or {}
    if inner:
        return blank(inner[0], known)
    if isinstance(shape, type) and issubclass(shape, BaseModel):
        fields = {field.alias or name: field for name, field in shape.model_fields.items()}
        return {name: blank(field.annotation, (known or {}).get(name)) for name, field in fields.items()}
    if shape is datetime:
        return known or datetime.now(UTC).isoformat()
    if shape is bytes:
        return b""
    return known if known is not None or shape is Any else shape()
