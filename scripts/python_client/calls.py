"""Each call of the API, with the name that the client has for it."""

import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from scripts.environment import ROOT
from scripts.python_client.shapes import Json, Shapes, docstring

_METHODS = ROOT / "clients" / "python" / "methods.toml"
_CALLERS = {"apiKey": "key", "userToken": "user"}
_KEY = {"type": "string", "description": "Give the same again to repeat this call harmlessly, for 24 hours."}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass
class Call:
    resource: str
    name: str
    summary: str
    ids: list[str]
    fields: str  # This is the TypedDict of its keywords, if it has any.
    result: str
    item: str  # This is the type of an item, for a list that has pages.
    declaration: str

    @property
    def constant(self) -> str:
        return f"{self.resource}_{self.name}".upper()

    def method(self, *, is_async: bool) -> str:
        keywords = [f"**fields: Unpack[params.{self.fields}]"] if self.fields else []
        arguments = ", ".join(["self", *(f"{name}: Id" for name in self.ids), *keywords])
        call = f"operations.{self.constant}, [{', '.join(self.ids)}]"
        fields = "fields" if self.fields else "{}"
        if self.item:
            pages = "AsyncPages" if is_async else "Pages"
            head = f"def {self.name}({arguments}) -> {pages}[{self.result}, {self.item}]"
            body = f"return {pages}(partial(self._call, {call}), {fields})"
        else:
            head = f"{'async ' * is_async}def {self.name}({arguments}) -> {self.result}"
            body = f"return {'await ' * is_async}self._call({call}, {fields})"
        return f"    {head}:\n{docstring(self.summary.rstrip('.') + '.', ' ' * 8)}\n        {body}\n"


def all_calls(api: Json, sent: Shapes, answered: Shapes) -> Iterator[Call]:
    offered = {
        f"{method.upper()} {_PLACEHOLDER.sub('{}', path).removeprefix('/api/v1')}": (path, operation)
        for path, methods in api["paths"].items()
        for method, operation in methods.items()
    }
    for resource, methods in sorted(tomllib.loads(_METHODS.read_text()).items()):
        for name, entry in methods.items():
            options = {"call": entry} if isinstance(entry, str) else entry
            if (route := options["call"]) not in offered:
                sys.exit(f"{_METHODS.name} names {route}, which the API lacks, or names it twice.")
            yield _call(resource, name, route, options, *offered.pop(route), sent, answered)
    if offered:
        sys.exit(f"Give these calls a name in {_METHODS.relative_to(ROOT)}: {', '.join(offered)}.")


def camel(name: str) -> str:
    return name.title().replace("_", "")


def _call(
    resource: str,
    name: str,
    route: str,
    options: Json,
    path: str,
    operation: Json,
    sent: Shapes,
    answered: Shapes,
) -> Call:
    title, parameters = camel(f"{resource}_{name}"), operation.get("parameters", [])
    answers = {
        int(status): next((media["schema"] for media in answer.get("content", {}).values()), None)
        for status, answer in operation["responses"].items()
        if status.startswith("2")
    }
    types = {status: _answer_type(schema, answered) for status, schema in answers.items()}
    callers = tuple(_CALLERS[scheme] for way in operation.get("security", []) for scheme in way)
    method, pattern = route.split()
    stated = [
        *map(
            repr,
            (f"{resource}.{name}", method, pattern, () if {} in operation.get("security", []) else callers),
        )
    ]
    stated.append("{" + ", ".join(f"{status}: {answer_type}" for status, answer_type in types.items()) + "}")
    bases, nullable = [], tuple(options.get("sends_none", ()))
    for content_type, content in [*operation.get("requestBody", {}).get("content", {}).items()][:1]:
        bases.append(sent.type_of(content["schema"]))
        properties = sent.resolve(content["schema"])["properties"]
        nullable += tuple(field for field, schema in properties.items() if schema.get("nullable"))
        stated += [f"body=params.{bases[-1]}", *["is_upload=True"] * content_type.startswith("multipart/")]
    stated += [f"nullable={nullable}"] * bool(nullable)
    if query := [parameter for parameter in parameters if parameter["in"] == "query"]:
        described = {
            parameter["name"]: parameter["schema"] | {"description": parameter.get("description", "")}
            for parameter in query
        }
        bases.append(
            sent.add(
                f"{title}Query",
                described,
                [parameter["name"] for parameter in query if parameter.get("required")],
            )
        )
        stated.append(f"query=params.{bases[-1]}")
    is_idempotent = any(parameter["name"] == "Idempotency-Key" for parameter in parameters)
    split = options.get("split")
    stated += ["is_idempotent=True"] * is_idempotent + [f"split={split!r}"] * bool(split)
    if is_idempotent or len(bases) > 1:
        bases = [sent.add(title, {"idempotency_key": _KEY} if is_idempotent else {}, (), *bases)]
    listed = answered.resolve(answers.get(200) or {}).get("properties", {})
    return Call(
        resource=resource,
        name=name,
        summary=operation.get("summary") or operation["description"].splitlines()[0],
        ids=_PLACEHOLDER.findall(path),
        fields="".join(bases),
        result=" | ".join(dict.fromkeys(types.values())),
        item=_answer_type(listed["results"]["items"], answered)
        if {"results", "next"} <= listed.keys()
        else "",
        declaration=f"Operation({', '.join(stated)})",
    )


def _answer_type(schema: Json | None, answered: Shapes) -> str:
    found = "None" if schema is None else answered.type_of(schema)
    return f"models.{found}" if found in answered.classes else found
