"""What an OpenAPI file promises, as lines of text that can be compared."""

from dataclasses import dataclass, field

import yaml

_COMBINERS = ("allOf", "anyOf", "oneOf")


@dataclass
class Promises:
    offered: set[str] = field(default_factory=set)
    # Each input that must be given, with the call or object that it is a part of.
    required: dict[str, str] = field(default_factory=dict)


def read(file):
    return promises_of(
        yaml.load(file.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    )


def broken(old, new):
    """An input may be required if it belongs to something that is new itself."""
    demanded = (
        name for name, owner in new.required.items() if name not in old.required and owner in old.offered
    )
    return sorted(
        [
            *(f"gone: {each}" for each in old.offered - new.offered),
            *(f"required: {each}" for each in demanded),
        ]
    )


def promises_of(document):
    promises = Promises()

    def add_schema(schema, where, *, is_input, within=()):
        promises.offered.add(where)
        if reference := schema.get("$ref"):
            if reference not in within:
                target = document["components"]["schemas"][reference.rpartition("/")[2]]
                add_schema(target, where, is_input=is_input, within=(*within, reference))
            return
        facts = [f"{key} {schema[key]!r}" for key in ("type", "format", "default") if key in schema]
        facts += [f"value {each!r}" for each in schema.get("enum", ())]
        if is_input and schema.get("nullable"):
            facts.append("may be null")
        promises.offered.update(f"{where}: {each}" for each in facts)
        for name in schema.get("required", ()):
            if is_input:
                # An object that is offered beside what was a string is new, and so are its fields.
                is_typed = schema.get("type") == "object"
                promises.required[f"{where}.{name}"] = f"{where}: type 'object'" if is_typed else where
            else:
                promises.offered.add(f"{where}.{name}: always there")

        parts = [(f".{name}", part) for name, part in schema.get("properties", {}).items()]
        parts += [("", part) for key in _COMBINERS for part in schema.get(key, ())]
        parts += [("[]", schema.get("items")), (".*", schema.get("additionalProperties"))]
        for suffix, part in parts:
            if isinstance(part, dict):
                add_schema(part, where + suffix, is_input=is_input, within=within)

    def add_input(part, where, call, schema):
        add_schema(schema, where, is_input=True)
        if part.get("required"):
            promises.required[where] = call

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            call = f"{method.upper()} {path}"
            promises.offered |= {call, f"{call}: id {operation['operationId']}"}
            promises.offered |= {f"{call}: with {sorted(each)}" for each in operation.get("security", ())}
            for each in operation.get("parameters", ()):
                add_input(each, f"{call} {each['in']} {each['name']}", call, each["schema"])
            body = operation.get("requestBody", {})
            for media, content in body.get("content", {}).items():
                add_input(body, f"{call} {media} body", call, content["schema"])
            for status, response in operation["responses"].items():
                promises.offered.add(f"{call} {status}")
                for media, content in response.get("content", {}).items():
                    add_schema(content["schema"], f"{call} {status} {media} answer", is_input=False)
    return promises
