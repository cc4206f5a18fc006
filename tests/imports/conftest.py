import io
import json
import re
from dataclasses import dataclass

import pytest
from django.core.management import CommandError, call_command


@dataclass
class Result:
    out: str
    err: str
    error: str  # empty when the command exits with 0

    @property
    def counts(self):
        found = re.findall(r"(\d[\d,]*) ([a-z ]+)", self.out)
        return {kind: int(count.replace(",", "")) for count, kind in found if count != "0"}


@pytest.fixture
def load(db, tmp_path):
    """`load("users", content, *options)` runs that import on text, bytes, a list for JSON, or a path."""

    def run(kind, content, *options):
        path = content
        if isinstance(content, list):
            content = json.dumps(content, indent=1)
        if isinstance(content, str | bytes):
            path = tmp_path / f"{kind}.txt"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command(f"import_{kind}", *map(str, (path, *options)), stdout=out, stderr=err)
        except CommandError as error:
            return Result(out.getvalue(), err.getvalue(), str(error))
        return Result(out.getvalue(), err.getvalue(), "")

    return run
