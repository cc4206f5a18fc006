"""The Python client's generated modules, and the methods of its Django outbox."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from scripts.clients.calls import NOTICE, Api, Call, Json, camel
from scripts.clients.python_shapes import PERSON, Shapes, docstring

_FOLDER = "clients/python/belfry_client"
_KEY = {"type": "string", "description": "Give the same again to repeat this call harmlessly, for 24 hours."}
_IMPORTS = """
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal, NotRequired, Unpack

from pydantic import Field
from typing_extensions import TypedDict

from belfry_client import models, operations, params
from belfry_client.base import File, Id, Model, Moment, Operation
from belfry_client.pages import AsyncPages, Pages
"""
_OUTBOX_IMPORTS = """
from belfry_client.django.people import Person
from belfry_client.django.storing import store
"""
_RESOURCE = """
class _Resource:
    def __init__(self, call: Callable[[Operation, Sequence[object], Mapping[str, Any]], Any]) -> None:
        self._call = call
"""
_CLIENT = """
class {prefix}Resources:
    {keyword}def _call(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Any:
        raise NotImplementedError
"""
_PROPERTY = "    @property\n    def {name}(self) -> {kind}:\n        return {kind}(self._call)\n"


def files(api: Api) -> dict[str, str]:
    sent, answered = Shapes(api, are_sent=True), Shapes(api, are_sent=False)
    operations = [f"{_constant(call)} = {_declaration(call, sent, answered)}" for call in api.calls]
    resources = [
        piece
        for is_async in (False, True)
        for piece in _resources(api.calls, sent, answered, is_async=is_async)
    ]
    modules = {
        "params": ("The keywords of each method, and the objects within them.", [*sent.classes.values()]),
        "models": ("What the server answers.", [*answered.classes.values()]),
        "operations": ("How each call is made.", operations),
        "resources": ("The methods of the clients.", [_RESOURCE, *resources]),
        "django/resources": ("The methods of the outbox.", [_OUTBOX_IMPORTS, *_outbox(api)]),
    }
    return {
        (path := f"{_FOLDER}/{name}.py"): _tidied(
            path, f'"""{purpose}"""\n\n# {NOTICE}\n{_IMPORTS}\n' + "\n".join(pieces)
        )
        for name, (purpose, pieces) in modules.items()
    }


def _constant(call: Call) -> str:
    return f"{call.resource}_{call.name}".upper()


def _declaration(call: Call, sent: Shapes, answered: Shapes) -> str:
    answers = ", ".join(f"{status}: {_answer(schema, answered)}" for status, schema in call.answers.items())
    _keywords(call, sent)
    nullable = call.refuses_missing + call.nullable
    stated = [
        *map(repr, (f"{call.resource}.{call.name}", call.method, call.path, call.callers)),
        f"{{{answers}}}",
        call.body and f"body=params.{sent.type_of(call.body)}",
        call.is_upload and "is_upload=True",
        nullable and f"nullable={nullable}",
        call.query and f"query=params.{call.title}Query",
        call.is_idempotent and "is_idempotent=True",
        call.split and f"split={call.split!r}",
    ]
    return f"Operation({', '.join(part for part in stated if part and isinstance(part, str))})"


def _keywords(call: Call, sent: Shapes) -> str:
    """Returns the name of the TypedDict of the call's keywords, if it has any."""
    bases = [sent.type_of(call.body)] if call.body else []
    if call.query:
        bases.append(sent.add(f"{call.title}Query", call.query["properties"], call.query["required"]))
    if call.is_idempotent or len(bases) > 1:
        return sent.add(call.title, {"idempotency_key": _KEY} if call.is_idempotent else {}, (), *bases)
    return "".join(bases)


def _answer(schema: Json | None, answered: Shapes) -> str:
    found = "None" if schema is None else answered.type_of(schema)
    return f"models.{found}" if found in answered.classes else found


def _signature(call: Call, keywords: str, user_type: str = "Id") -> tuple[str, str, str]:
    """Returns a method's parameters, and the operation with its ids and the fields that it passes on."""
    ids = [f"{name}: {user_type if name == 'user_id' else 'Id'}" for name in call.ids]
    parameters = ", ".join(["self", *ids, *[f"**fields: Unpack[{keywords}]"] * bool(keywords)])
    return (
        parameters,
        f"operations.{_constant(call)}, [{', '.join(call.ids)}]",
        "fields" if keywords else "{}",
    )


def _method(call: Call, head: str, body: str) -> str:
    return f"    {head}:\n{docstring(call.summary, ' ' * 8)}\n        {body}\n"


def _client_method(call: Call, sent: Shapes, answered: Shapes, *, is_async: bool) -> str:
    keywords = _keywords(call, sent)
    parameters, target, fields = _signature(call, keywords and f"params.{keywords}")
    result = " | ".join(dict.fromkeys(_answer(schema, answered) for schema in call.answers.values()))
    if call.item:
        pages = "AsyncPages" if is_async else "Pages"
        head = f"def {call.name}({parameters}) -> {pages}[{result}, {_answer(call.item, answered)}]"
        return _method(call, head, f"return {pages}(partial(self._call, {target}), {fields})")
    head = f"{'async ' * is_async}def {call.name}({parameters}) -> {result}"
    return _method(call, head, f"return {'await ' * is_async}self._call({target}, {fields})")


def _resources(calls: Sequence[Call], sent: Shapes, answered: Shapes, *, is_async: bool) -> Iterator[str]:
    prefix, properties = "Async" * is_async, []
    for name, own in groupby(calls, attrgetter("resource")):
        kind = prefix + camel(name)
        yield f"class {kind}(_Resource):"
        yield from (_client_method(call, sent, answered, is_async=is_async) for call in own)
        properties.append(_PROPERTY.format(name=name, kind=kind))
    yield _CLIENT.format(prefix=prefix, keyword="async " * is_async)
    yield from properties


def _outbox(api: Api) -> Iterator[str]:
    """Yields a method for each write that a key can make, by itself or on a user's behalf."""
    writes = [call for call in api.calls if call.is_write and call.callers and not call.is_upload]
    sent = Shapes(api, are_sent=True, takes_people=True)
    keywords = {call.title: _keywords(call, sent) for call in writes}
    # Only the classes that can hold a user differ from the client's.
    own = {PERSON: ""}
    for name, text in sent.classes.items():
        if own.keys() & re.findall(r"\w+", re.sub(r'(?s)""".*?"""', "", text)):
            own[name] = text
    yield f"from belfry_client.params import {', '.join(name for name in sent.classes if name not in own)}"
    for_keys = sorted({call.resource for call in writes if "key" in call.callers})
    yield f"__all__ = {for_keys!r}"
    yield from (*own.values(), _RESOURCE)
    for name, calls in groupby(writes, attrgetter("resource")):
        yield f"class {camel(name)}(_Resource):"
        for call in calls:
            parameters, target, fields = _signature(call, keywords[call.title], PERSON)
            yield _method(call, f"def {call.name}({parameters}) -> None", f"self._call({target}, {fields})")
    yield "class OnBehalf(_Resource):"
    for name in sorted({call.resource for call in writes if "user" in call.callers}):
        yield _PROPERTY.format(name=name, kind=camel(name))
    yield from (f"{name} = {camel(name)}(store)" for name in for_keys)


def _tidied(path: str, text: str) -> str:
    """Returns the text formatted, and without the imports that it does not use."""
    for step in (["check", "--fix-only", "--select=F401,I"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--quiet", f"--stdin-filename={path}", "-"]
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return text
