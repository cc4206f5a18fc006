"""Finds every reason that a delivery can have, by reading the code."""

import ast
from importlib import import_module
from pathlib import Path

from notifications.models import Reason
from notifications.transports.base import ACCOUNT_FAULTS, TransportError
from notifications.transports.channels import reasons
from notifications.transports.channels.registry import all_channels
from notifications.transports.queue.outcomes import POSTPONED

ROOT = Path(__file__).parents[2]
# The functions of these modules return a reason in place of what was asked for.
_RETURNING = {
    "notifications.transports.inbox.source",
    "notifications.transports.channels.not_sent",
    "chat.alerts.content",
}
_POSITION = {"Obstacle": 0, "not_sent": 1, "Report": 2, "report": 1}


def _texts(node, module):
    """Yields the texts that an expression can give. Of an f-string it yields the start, such as http_."""
    match node:
        case ast.Constant(value=str() as text) | ast.JoinedStr(values=[ast.Constant(value=text), *_]):
            yield text
        case ast.IfExp():
            yield from _texts(node.body, module)
            yield from _texts(node.orelse, module)
        case ast.Name(id=name) if name.isupper() and isinstance(text := getattr(module, name, None), str):
            yield text


def _scan():
    own, from_providers = set(), set(ACCOUNT_FAULTS)
    for path in [
        *ROOT.glob("notifications/transports/**/*.py"),
        *ROOT.glob("notifications/engine/*.py"),
        *ROOT.glob("chat/alerts/*.py"),
    ]:
        if "migrations" in path.parts:
            continue
        module = import_module(
            ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        )
        is_provider = "providers" in path.parts
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[_, *_] as arguments):
                    called = getattr(module, name, None)
                    if isinstance(called, type) and issubclass(called, TransportError):
                        from_providers.update(_texts(arguments[0], module))
                    elif len(arguments) > _POSITION.get(name, len(arguments)):
                        own.update(_texts(arguments[_POSITION[name]], module))
                case ast.Assign(targets=[ast.Name(id="reason")]):
                    (from_providers if is_provider else own).update(_texts(node.value, module))
                case ast.Return() if module.__name__ in _RETURNING:
                    own.update(_texts(node.value, module))
    return own - {""}, from_providers - {"", POSTPONED}


_OWN, FROM_PROVIDERS = _scan()
EVERY_REASON = {
    *Reason.values,
    *reasons._SENTENCES,
    *(reason for channel in all_channels().values() for reason in (channel.no_route, *channel.sentences)),
    *_OWN,
    *FROM_PROVIDERS,
}
