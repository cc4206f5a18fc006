"""Steers generator.js."""

import itertools
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tests.harness import require_program

Json = dict[str, Any]

PAYLOAD_BYTES = 300

_marks = itertools.count()


def payload() -> tuple[int, str]:
    """A number, and a text that carries it."""
    mark = next(_marks)
    return mark, f"%%{mark:06d} ".ljust(PAYLOAD_BYTES, "x")


class Generator:
    """Times are in milliseconds. A missing or extra frame raises."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [require_program("node"), Path(__file__).with_name("generator.js")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._process:
            pass

    def connect(self, plans: Sequence[Json], *, rate: float) -> list[float]:
        return self._ask(command="connect", plans=plans, rate=rate)

    def send(self, steps: Sequence[Json], *, rate: float, at: float = 0) -> Json:
        """`at`, by `time.time`, lets several generators begin together."""
        return self._ask(command="send", steps=steps, interval=1000 / rate, at=1000 * at)

    def flood(self, calls: Sequence[Json], **plan: object) -> tuple[int, float]:
        """Returns how many calls were made, and the seconds until all were answered and delivered."""
        result = self._ask(command="flood", calls=calls, **plan)
        return result["calls"], result["seconds"]

    def viewers(self) -> int:
        return self._ask(command="viewers")

    def _ask(self, **command: object) -> Any:
        assert self._process.stdout is not None
        print(json.dumps(command), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline() or '{"failure": "The generator has died."}')
        if "failure" in answer:
            raise RuntimeError(answer["failure"])
        return answer["result"]
