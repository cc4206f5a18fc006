"""The table of calls that `belfry-client/server` runs on, and their TypeScript types."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from scripts.clients.calls import (
    CHANNELS,
    ID_PATTERN,
    NOTICE,
    Api,
    Call,
    Json,
    camel,
    description_of,
    name_of,
)

_FOLDER = "clients/js/server"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}
_IMPORTS = 'import type { Id, KeyedOptions, Moment, Options, Pages } from "./index.js";'


def files(api: Api) -> dict[str, str]:
    sent, answered = _Shapes(api, "Params"), _Shapes(api, "Models")
    table, methods = [], []
    for resource, group in groupby(api.calls, attrgetter("resource")):
        calls, name = list(group), _lower_camel(resource)
        rows = [f"    {_lower_camel(call.name)}: {json.dumps(_row(call))}," for call in calls]
        table += [f"  {name}: {{", *rows, "  },"]
        methods += [f"  readonly {name}: {{", *(_method(call, sent, answered) for call in calls), "  };"]
    types = [
        _IMPORTS,
        "",
        *sent.namespace("The fields of each method, and the objects within them."),
        *answered.namespace("What the server answers."),
        "export interface Resources {",
        *methods,
        "}",
    ]
    texts = {"resources.js": ["export const RESOURCES = {", *table, "};"], "resources.d.ts": types}
    return {f"{_FOLDER}/{name}": "\n".join([f"// {NOTICE}", "", *lines, ""]) for name, lines in texts.items()}


def _lower_camel(name: str) -> str:
    return name[0] + camel(name)[1:]


def _comment(text: str, indent: str) -> str:
    return f"{indent}/** {text.replace('*/', '* /')} */\n" if text else ""


def _row(call: Call) -> Json:
    def form_of(schema: Json | None) -> str:
        return "none" if schema is None else "bytes" if schema.get("format") == "binary" else "json"

    row = {
        "method": call.method,
        "path": call.path,
        "answers": {status: form_of(schema) for status, schema in call.answers.items()},
        "body": call.body and ("form" if call.is_upload else "json"),
        "query": call.query and [*call.query["properties"]],
        "nullable": call.nullable,
        "refusesMissing": call.refuses_missing,
        "isIdempotent": call.is_idempotent,
        "isPaged": bool(call.item),
        "split": call.split,
    }
    return {name: value for name, value in row.items() if value}


def _method(call: Call, sent: "_Shapes", answered: "_Shapes") -> str:
    parameters = [f"{_lower_camel(name)}: Id" for name in call.ids]
    parts = [(call.body, sent.type_of(call.body))] if call.body else []
    parts += [(call.query, sent.add(f"{call.title}Query", call.query))] if call.query else []
    if parts:
        is_required = any(sent.api.resolve(schema).get("required") for schema, _ in parts)
        parameters.append(f"fields{'?' * (not is_required)}: {' & '.join(name for _, name in parts)}")
    parameters.append(f"options?: {'Keyed' * call.is_idempotent}Options")
    answers = (answered.type_of(schema) if schema else "void" for schema in call.answers.values())
    result = " | ".join(dict.fromkeys(answers))
    result = f"Pages<{result}, {answered.type_of(call.item)}>" if call.item else f"Promise<{result}>"
    return (
        f"{_comment(call.summary, '    ')}    {_lower_camel(call.name)}({', '.join(parameters)}): {result};"
    )


class _Shapes:
    """This writes the interfaces of one namespace: `Params` for what is sent, or `Models` for the answers."""

    def __init__(self, api: Api, namespace: str) -> None:
        self.api, self._namespace, self._are_sent = api, namespace, namespace == "Params"
        self._interfaces: dict[str, str] = {}

    def namespace(self, purpose: str) -> Iterator[str]:
        yield f"{_comment(purpose, '')}export declare namespace {self._namespace} {{"
        yield from (text for _, text in sorted(self._interfaces.items()))
        yield "}\n"

    def add(self, name: str, schema: Json) -> str:
        if name not in self._interfaces:
            lines = [f"{_comment(about, '    ')}    {field};\n" for field, about in self._fields(schema)]
            self._interfaces[name] = f"  interface {name} {{\n{''.join(lines)}  }}"
        return f"{self._namespace}.{name}"

    def type_of(self, schema: Json) -> str:
        found = self._bare_type(schema)
        return _or_null(found) if schema.get("nullable") else found

    def _fields(self, schema: Json) -> Iterator[tuple[str, str]]:
        for name, field in schema["properties"].items():
            key, found = name if name.isidentifier() else json.dumps(name), self.type_of(field)
            if name not in schema.get("required", ()):
                key, found = f"{key}?", f"{_or_null(found)} | undefined" if self._are_sent else found
            yield f"{key}: {found}", description_of(field)

    def _bare_type(self, schema: Json) -> str:
        if "$ref" in schema:
            name, target = name_of(schema), self.api.resolve(schema)
            if name == CHANNELS:
                return "string"
            return self.add(name, target) if "properties" in target else self.type_of(target)
        if choices := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
            return " | ".join(dict.fromkeys(map(self.type_of, choices)))
        if "enum" in schema:
            return " | ".join(map(json.dumps, schema["enum"]))
        if schema.get("properties"):
            return f"{{ {'; '.join(field for field, _ in self._fields(schema))} }}"
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            if isinstance(values, dict) and values:
                return f"Record<string, {self.type_of(values)}>"
            # TypeScript takes an interface as a Record only if the values are `any`.
            return "Record<string, any>"
        if schema.get("type") == "array":
            return f"{'Readonly' * self._are_sent}Array<{self.type_of(schema['items'])}>"
        if schema.get("format") == "binary":
            return "File" if self._are_sent else "Uint8Array"
        if self._are_sent and schema.get("format") == "date-time":
            return "Moment"
        if self._are_sent and schema.get("pattern") == ID_PATTERN:
            return "Id"
        return _PLAIN.get(schema.get("type", ""), "unknown")


def _or_null(found: str) -> str:
    return found if found.endswith("null") else f"{found} | null"
