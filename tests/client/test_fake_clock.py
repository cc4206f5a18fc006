import subprocess
from pathlib import Path

import pytest

from tests.harness import require_program

pytestmark = pytest.mark.node


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda file: file.name)
def test_the_client_on_a_fake_clock(file):
    run = subprocess.run([require_program("node"), "--test", file], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
