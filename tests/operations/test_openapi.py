"""A bounded, seeded schemathesis run of the served OpenAPI file against a real server."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from tests.harness import commands
from tests.operations.routes import api_calls

OPTIONS = [
    "--checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance",
    f"--phases={os.environ.get('FUZZ_PHASES', 'fuzzing')}",
    f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 12)}",
    "--generation-deterministic",
    "--suppress-health-check=all",
    "--request-timeout=60",
    "--no-shrink",
    "--no-color",
]
# Real ids, so that requests get past "not found". Calls that would destroy what they name get made-up ones.
CONFIGURATION = """
[auth.openapi.apiKey]
bearer = "{key}"
[auth.openapi.userToken]
bearer = "{token}"

[[operations]]
include-path = "/api/v1/auth/logout"
enabled = false

[[operations]]
exclude-method = "DELETE"
exclude-path-regex = "/leave$"
[operations.parameters]
"path.chat_id" = "{chat}"
"path.message_id" = "{message}"
"path.user_id" = "{user}"
"path.name" = "post:1"
"""


@pytest.mark.once
def test_the_file_describes_every_call(client):
    paths = yaml.safe_load(client.get("/api/schema").content)["paths"]

    described = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}

    calls = [route for route in api_calls() if route.pattern.startswith("api/v1/")]
    assert described == {
        f"{r.method} {r.path({name: f'{{{name}}}' for name in r.parameters})}" for r in calls
    }


@pytest.mark.timeout(600)
def test_generated_requests_get_no_5xx_and_answers_match_the_file(start_site, tmp_path):
    # Generated webhooks and push endpoints must lead nowhere.
    site = start_site(workers=0, env={"BELFRY_OUTBOUND": "false", "BELFRY_LOG_REQUESTS": "false"})
    ada, bob = site.new_user("ada"), site.new_user("bob")
    chat_id = ada.api.post("/chats", json={"members": [bob.id], "title": "Plans"}).json()["id"]
    message_id = ada.api.post(f"/chats/{chat_id}/messages", json={"content": "Hello"}).json()["id"]
    site.api.put("/rooms/post:1", json={"visibility": "public"})
    values = {"key": site.key, "token": ada.token, "chat": chat_id, "message": message_id, "user": bob.id}
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION.format(**values))
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/schema", *OPTIONS]

    env = commands.child_environment({"NO_PROXY": "*"})
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 500
    assert "Traceback" not in site.webs[0].log()
