"""Run by `manage.py shell` in a release and in this version. Prints what the loaded code offers, as JSON.

PROBE holds the packages to load, and the dotted names to try.
"""

import argparse
import importlib
import json
import os
import pkgutil
from contextlib import suppress

from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.core.management import get_commands, load_command_class
from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase


def commands():
    for name, package in get_commands().items():
        yield from arguments(load_command_class(package, name).create_parser("belfry", name), name)


def arguments(parser, command):
    yield command
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from arguments(inner, f"{command} {name}")
            continue
        for flag in action.option_strings or [f"<{action.dest}>"]:
            yield f"{command} {flag}"
            yield from (f"{command} {flag} {choice}" for choice in action.choices or ())
            if not action.required:
                yield f"{command} without {flag}"


def metrics(packages):
    for package in packages:
        for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            if "metrics" in found.name.split("."):
                importlib.import_module(found.name)
    yield from (f"{each.name} {each.type}" for each in REGISTRY.collect())
    for collector in REGISTRY._collector_to_names:
        if isinstance(collector, MetricWrapperBase):
            yield from (f"{collector._name} by {label}" for label in collector._labelnames)


def permissions():
    for options in (model._meta for model in apps.get_models()):
        names = [get_permission_codename(action, options) for action in options.default_permissions]
        yield from (f"{options.app_label}.{name}" for name in (*names, *dict(options.permissions)))


def importable(names):
    for name in names:
        with suppress(ImportError, AttributeError):
            pkgutil.resolve_name(name)
            yield name


wanted = json.loads(os.environ["PROBE"])
offered = {
    "commands": [*commands()],
    "metrics": [*metrics(wanted["packages"])],
    "imports": [*importable(wanted["names"])],
    "permissions": [name for name in permissions() if name in wanted["names"]],
}
print(json.dumps(offered))
