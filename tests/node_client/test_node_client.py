"""Runs the tests of `belfry-client/server`, which are written for Node's own runner."""

import json
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from standardwebhooks import Webhook

from belfry_client import operations
from belfry_client.base import Operation
from scripts.environment import ROOT

pytestmark = pytest.mark.node

HERE = Path(__file__).parent


def run(*command, **given):
    env = os.environ | {"GIVEN": json.dumps(given)}
    done = subprocess.run(command, cwd=HERE, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_makes_its_calls_to_a_real_server(site):
    run("node", "--test", "real.js", url=site.url, apiKey=site.key)


def test_it_has_the_python_clients_names_retries_and_errors():
    calls = [vars(operations)[name] for name in dir(operations)]
    routes = {call.name: f"{call.method} {call.path}" for call in calls if isinstance(call, Operation)}
    run("node", "--test", "exchange.js", routes=routes)


def test_it_verifies_what_the_standard_webhooks_library_signs():
    secret, now = "whsec_" + "a" * 32, datetime.now(UTC)
    body = json.dumps({"type": "webhook.test", "data": {"name": "Zoë"}}, ensure_ascii=False)
    headers = {
        "Webhook-Id": "call-1",
        "Webhook-Timestamp": f"{int(now.timestamp())}",
        "Webhook-Signature": f"v1,older {Webhook(secret).sign('call-1', now, body)}",
    }
    run("node", "--test", "webhooks.js", body=body, headers=headers, secret=secret)


def test_a_misspelt_method_or_field_fails_the_type_check():
    options = "--noEmit --strict --module nodenext --target es2022 --types node --skipDefaultLibCheck"
    run(ROOT / "node_modules/.bin/tsc", *options.split(), "typed.ts")
