"""Prints the text of each generated file, by its path, as JSON. The OpenAPI file is standard input."""

import json
import sys

import yaml

from scripts.clients import node, python
from scripts.clients.calls import Api

api = Api(yaml.load(sys.stdin, yaml.CSafeLoader))
print(json.dumps(python.files(api) | node.files(api)))
