"""Runs the example of docs/guides/workspaces.md as it is written, on a site with no settings."""

import json
import os
import re
import subprocess

import pytest

from scripts.environment import ROOT
from tests.harness import Site, eventually, require_program


@pytest.mark.once
def test_the_example_keeps_an_outsider_out():
    require_program("curl")
    [example] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/guides/workspaces.md").read_text(), re.DOTALL)
    with Site() as site:
        env = {"PATH": os.environ["PATH"], "BELFRY": site.url, "KEY": site.key}
        printed = subprocess.check_output(["bash", "-ec", example], env=env, text=True)

        def unread(name):
            answer = site.api.get("/notifications/unread_count?tenant=acme", headers={"On-Behalf-Of": name})
            return answer.json()["unread_count"]

        *accepted, refused = map(json.loads, printed.splitlines())
        eventually(lambda: unread("ada") == unread("ben") == 1)

        assert unread("zoe") == 0
        assert accepted[-1]["peer"]["id"] == "ben"
        assert "unknown_user" in str(refused)
