"""OpenAPI's schemas as Python types: TypedDicts for what is sent, and models for what is answered."""

import keyword
import re
import textwrap
from collections.abc import Collection, Mapping
from typing import Any

from scripts.clients.calls import CHANNELS, ID_PATTERN, Api, Json, description_of, name_of

PERSON = "Person"

# In the outbox these fields take user objects. `belfry_client.django.people` turns those into ids.
_PEOPLE = {"actor", "recipients", "except", "members", "add", "remove", "creator", "sender"}
_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_BOUNDS = {
    "minLength": "min_length",
    "maxLength": "max_length",
    "maxItems": "max_length",
    "minimum": "ge",
    "maximum": "le",
    "pattern": "pattern",
}


def docstring(text: str, indent: str) -> str:
    safe = " ".join(text.split()).replace("\\", "\\\\").replace('"', "'")
    return "\n".join(textwrap.wrap(f'"""{safe}"""', 108, initial_indent=indent, subsequent_indent=indent))


class Shapes:
    """This writes one module's classes.

    Each is written when it is first needed, and so before any that uses it.
    """

    def __init__(self, api: Api, *, are_sent: bool, takes_people: bool = False) -> None:
        self._api, self._are_sent, self._takes_people = api, are_sent, takes_people
        self.classes: dict[str, str] = {}

    def type_of(self, schema: Json) -> str:
        found = self._bare_type(schema)
        return _or_none(found) if schema.get("nullable") else found

    def add(self, name: str, fields: Mapping[str, Json], required: Collection[str], *bases: str) -> str:
        lines = [self._field(name, schema, name in required) for name, schema in fields.items()]
        parents = ", ".join(bases) or ("TypedDict" if self._are_sent else "Model")
        self.classes[name] = "\n".join([f"class {name}({parents}):", *(lines or ["    pass"])])
        return name

    def _field(self, name: str, schema: Json, is_required: bool) -> str:
        found = self.type_of(schema) if is_required else _or_none(self.type_of(schema))
        if self._takes_people and name in _PEOPLE:
            found = re.sub(r"\bId\b", PERSON, found).replace("Sequence[", "Iterable[")
        if keyword.iskeyword(name):
            name, found = f"{name}_", f"Annotated[{found}, Field(alias={name!r})]"
        if not is_required:
            found = f"NotRequired[{found}]" if self._are_sent else f"{found} = None"
        about = description_of(schema)
        return f"    {name}: {found}" + (f"\n{docstring(about, '    ')}" if about else "")

    def _bare_type(self, schema: Json) -> str:
        if "$ref" in schema:
            name, target = name_of(schema), self._api.resolve(schema)
            if name == CHANNELS:
                return "str"
            if "properties" not in target:
                return self.type_of(target)
            if name not in self.classes:
                self.add(name, target["properties"], target.get("required", ()))
            return name
        if choices := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
            return " | ".join(dict.fromkeys(map(self.type_of, choices)))
        if "enum" in schema:
            return self._choice(schema["enum"])
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            return f"dict[str, {self.type_of(values) if isinstance(values, dict) else 'Any'}]"
        if schema.get("type") == "array":
            items = self.type_of(schema["items"])
            return self._bounded(f"Sequence[{items}]", schema) if self._are_sent else f"list[{items}]"
        if schema.get("format") == "binary":
            return "File" if self._are_sent else "bytes"
        if schema.get("format") == "date-time":
            return "Moment" if self._are_sent else "datetime"
        if self._are_sent and schema.get("pattern") == ID_PATTERN:
            return "Id"
        plain = _PLAIN.get(schema.get("type", ""), "Any")
        return self._bounded(plain, schema) if self._are_sent else plain

    def _choice(self, values: list[Any]) -> str:
        """Returns the type of a choice.

        An answer is not held to the values, since a newer server may have more.
        """
        if values == [None]:
            return "None"
        return f"Literal{values!r}" if self._are_sent else type(values[0]).__name__

    def _bounded(self, plain: str, schema: Json) -> str:
        bounds = ", ".join(
            f"{ours}={schema[theirs]!r}" for theirs, ours in _BOUNDS.items() if theirs in schema
        )
        return f"Annotated[{plain}, Field({bounds})]" if bounds else plain


def _or_none(found: str) -> str:
    return found if found.endswith("None") else f"{found} | None"
