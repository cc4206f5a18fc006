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
    f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 8)}",
    "--generation-deterministic",
    "--suppress-health-check=all",
    "--request-timeout=60",
    "--no-shrink",
    "--no-color",
]
# Real ids, so that requests get past "not found". Calls that would destroy what they name get made-up ones.
CONFIGURATION = """
[[operations]]
exclude-method = "DELETE"
exclude-path-regex = "/(leave|hide)$"
[operations.parameters]
"path.chat_id" = "{chat}"
"path.message_id" = "{message}"
"path.user_id" = "{user}"
"path.name" = "post:1"
"""


def calls():
    return [route for route in api_calls() if route.pattern.startswith("api/v1/")]


def named(route):
    return f"{route.method} {route.path({name: '{' + name + '}' for name in route.parameters})}"


@pytest.mark.once
def test_the_file_describes_every_call(client):
    paths = yaml.safe_load(client.get("/api/schema").content)["paths"]

    described = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}

    assert described == set(map(named, calls()))


@pytest.mark.timeout(600)
def test_generated_requests_get_no_5xx_and_answers_match_the_file(start_site, tmp_path):
    # Generated webhooks and push endpoints must lead nowhere.
    site = start_site(workers=0, env={"BELFRY_OUTBOUND": "false", "BELFRY_LOG_REQUESTS": "false"})
    ada, bob = site.new_user("ada"), site.new_user("bob")
    chat_id = ada.api.post("/chats", json={"members": [bob.id], "title": "Plans"}).json()["id"]
    message_id = ada.api.post(f"/chats/{chat_id}/messages", json={"content": "Hello"}).json()["id"]
    site.api.put("/rooms/post:1", json={"visibility": "public"})
    configuration = CONFIGURATION.format(chat=chat_id, message=message_id, user=bob.id)
    (tmp_path / "schemathesis.toml").write_text(configuration)

    def fuzz(secret, routes):
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/schema", *OPTIONS]
        command += [
            f"--header=Authorization: Bearer {secret}",
            *(f"--include-name={named(r)}" for r in routes),
        ]
        env = commands.child_environment({"NO_PROXY": "*"})
        run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        print(run.stdout, run.stderr)
        assert run.returncode == 0
        assert re.search(r"Tested: (\d+)", run.stdout)[1] == str(len(routes))

    # The user goes first, because the key's calls end logins. A logout would end this one.
    fuzz(ada.token, [route for route in calls() if route.access.users and "logout" not in route.pattern])
    assert ada.api.get("/me").status_code == 200
    fuzz(site.key, [route for route in calls() if route.access.key or route.access.anyone])
    assert "Traceback" not in site.webs[0].log()
