"""Each call of the API, with the name that the clients have for it. Nothing here depends on a language."""

import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from scripts.environment import ROOT

Json = dict[str, Any]

NOTICE = "Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those."
ID_PATTERN = "^[^/]+$"
CHANNELS = "ChannelsEnum"  # The file lists the built-in ones, and a server may have more.

_METHODS = ROOT / "clients" / "python" / "methods.toml"
_CALLERS = {"apiKey": "key", "userToken": "user"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass
class Call:
    resource: str
    name: str
    summary: str
    method: str
    path: str
    ids: list[str]
    callers: tuple[str, ...]  # This is empty if anyone may call.
    body: Json | None
    query: Json | None  # This is an object's schema, with a property for each parameter.
    answers: Mapping[int, Json | None]
    item: Json | None  # This is the schema of an item, for a list that has pages.
    nullable: tuple[str, ...]  # These are the fields that null clears.
    refuses_missing: tuple[str, ...]  # Leaving these out would remove more than was meant, so null is sent.
    is_upload: bool
    is_idempotent: bool
    is_write: bool
    split: Mapping[str, int]

    @property
    def title(self) -> str:
        return camel(f"{self.resource}_{self.name}")


class Api:
    def __init__(self, document: Json) -> None:
        self._schemas = document["components"]["schemas"]
        self.calls = list(self._named_calls(document["paths"]))

    def resolve(self, schema: Json) -> Json:
        return self._schemas[name_of(schema)] if "$ref" in schema else schema

    def _named_calls(self, paths: Json) -> Iterator[Call]:
        offered = {
            f"{method.upper()} {_PLACEHOLDER.sub('{}', path).removeprefix('/api/v1')}": (path, operation)
            for path, methods in paths.items()
            for method, operation in methods.items()
        }
        for resource, methods in sorted(tomllib.loads(_METHODS.read_text()).items()):
            for name, entry in methods.items():
                options = {"call": entry} if isinstance(entry, str) else entry
                if (route := options["call"]) not in offered:
                    sys.exit(f"{_METHODS.name} names {route}, which the API lacks, or names it twice.")
                yield self._call(resource, name, options, *offered.pop(route))
        if offered:
            sys.exit(f"Give these calls a name in {_METHODS.relative_to(ROOT)}: {', '.join(offered)}.")

    def _call(self, resource: str, name: str, options: Json, path: str, operation: Json) -> Call:
        method, pattern = options["call"].split()
        parameters, ways = operation.get("parameters", []), operation.get("security", [])
        answers = {
            int(status): next((media["schema"] for media in answer.get("content", {}).values()), None)
            for status, answer in operation["responses"].items()
            if status.startswith("2")
        }
        contents = operation.get("requestBody", {}).get("content", {})
        content_type = next(iter(contents), "")
        body = contents[content_type]["schema"] if contents else None
        fields = self.resolve(body)["properties"] if body else {}
        listed = self.resolve(answers.get(200) or {}).get("properties", {})
        return Call(
            resource=resource,
            name=name,
            summary=(operation.get("summary") or operation["description"].splitlines()[0]).rstrip(".") + ".",
            method=method,
            path=pattern,
            ids=_PLACEHOLDER.findall(path),
            callers=() if {} in ways else tuple(_CALLERS[scheme] for way in ways for scheme in way),
            body=body,
            query=_as_object([parameter for parameter in parameters if parameter["in"] == "query"]),
            answers=answers,
            item=listed["results"]["items"] if {"results", "next"} <= listed.keys() else None,
            nullable=tuple(field for field, schema in fields.items() if schema.get("nullable")),
            refuses_missing=tuple(options.get("sends_none", ())),
            is_upload=content_type.startswith("multipart/"),
            is_idempotent=any(parameter["name"] == "Idempotency-Key" for parameter in parameters),
            is_write=method != "GET" and not options.get("is_question"),
            split=options.get("split", {}),
        )


def camel(name: str) -> str:
    return name.title().replace("_", "")


def name_of(reference: Json) -> str:
    return reference["$ref"].rpartition("/")[2]


def description_of(schema: Json) -> str:
    """Returns what is worth saying of a field. A list of its choices adds nothing to its type."""
    about = schema.get("description", "")
    return "" if about.startswith("* `") else " ".join(about.split())


def _as_object(parameters: list[Json]) -> Json | None:
    properties = {
        parameter["name"]: parameter["schema"] | {"description": parameter.get("description", "")}
        for parameter in parameters
    }
    required = [parameter["name"] for parameter in parameters if parameter.get("required")]
    return {"type": "object", "properties": properties, "required": required} if parameters else None
