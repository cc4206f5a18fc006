"""Prints the text of each generated module, by its path, as JSON. The OpenAPI file is standard input."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import yaml

from scripts.python_client.calls import Call, all_calls, camel
from scripts.python_client.shapes import Shapes

_FOLDER = "clients/python/belfry_client"
_NOTICE = "# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.\n"
_IMPORTS = """
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal, NotRequired, Unpack

from pydantic import Field
from typing_extensions import TypedDict

from belfry_client import models, operations, params
from belfry_client.base import File, Id, Model, Moment, Operation
from belfry_client.pages import AsyncPages, Pages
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


def _resources(calls: Sequence[Call], *, is_async: bool) -> Iterator[str]:
    prefix, properties = "Async" * is_async, []
    for name, own in groupby(calls, attrgetter("resource")):
        kind = prefix + camel(name)
        yield f"class {kind}(_Resource):"
        yield from (call.method(is_async=is_async) for call in own)
        properties.append(_PROPERTY.format(name=name, kind=kind))
    yield _CLIENT.format(prefix=prefix, keyword="async " * is_async)
    yield from properties


def _tidied(path: str, text: str) -> str:
    """Returns the text formatted, and without the imports that it does not use."""
    for step in (["check", "--fix-only", "--select=F401,I"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--quiet", f"--stdin-filename={path}", "-"]
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return text


def main() -> None:
    api = yaml.load(sys.stdin, yaml.CSafeLoader)
    sent, answered = (Shapes(api["components"]["schemas"], are_sent=is_async) for is_async in (True, False))
    calls = list(all_calls(api, sent, answered))
    modules = {
        "params": ("The keywords of each method, and the objects within them.", sent.classes.values()),
        "models": ("What the server answers.", answered.classes.values()),
        "operations": ("How each call is made.", [f"{call.constant} = {call.declaration}" for call in calls]),
        "resources": (
            "The methods of the clients.",
            [_RESOURCE, *_resources(calls, is_async=False), *_resources(calls, is_async=True)],
        ),
    }
    files = {}
    for name, (purpose, pieces) in modules.items():
        path = f"{_FOLDER}/{name}.py"
        files[path] = _tidied(path, f'"""{purpose}"""\n\n{_NOTICE}{_IMPORTS}\n' + "\n".join(pieces))
    print(json.dumps(files))


main()
