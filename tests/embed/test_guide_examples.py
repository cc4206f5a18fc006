"""Runs the shell example with which a guide starts, as it is written."""

import os
import re
import subprocess

import pytest

from scripts.environment import ROOT
from tests.harness import Site, require_program

pytestmark = pytest.mark.once

# This makes a refused call end the example, and prints each call's status.
CURL = """curl() { command curl --fail --silent --show-error -o /dev/null -w '%{http_code} ' "$@"; }\n"""


@pytest.fixture(scope="module")
def variables():
    require_program("curl")
    with Site() as site:
        user = site.new_user(id="7")
        yield {"PATH": os.environ["PATH"], "BELFRY": site.url, "KEY": site.key, "TOKEN": user.token}


@pytest.mark.parametrize(
    ("guide", "statuses"),
    [
        ("notifications", "202"),
        ("types", "201"),
        ("tenants", "202"),
        ("sms-and-slack", "201"),
        ("rooms", "201 200"),
        ("safety", "204"),
    ],
)
def test_the_first_example_is_accepted(variables, guide, statuses):
    page = (ROOT / "docs/guides" / f"{guide}.md").read_text()
    example = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]

    printed = subprocess.check_output(["bash", "-ec", CURL + example], env=variables, text=True)

    assert printed.strip() == statuses
