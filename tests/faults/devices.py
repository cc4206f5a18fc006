import json
import subprocess
from pathlib import Path

from tests.harness import require_program


class Devices:
    """One real JavaScript client for each person, with a record of all that it gave its application."""

    def __init__(self, folder, url, people):
        self._record, plan = folder / "seen.jsonl", folder / "devices.json"
        plan.write_text(json.dumps({"url": url, "people": people, "record": str(self._record)}))
        program = Path(__file__).with_name("devices.js")
        self._process = subprocess.Popen(
            [require_program("node"), "--experimental-websocket", "--no-warnings", program, plan],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self._process as process:
            process.kill()

    def status(self):
        """By user id: `state`, `cursors`, `unread`, and `since` when it has had its socket."""
        print(file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def finish(self):
        """Ends the clients, and yields [user id, room, seq, event, mark or id, content] for each event."""
        self._process.stdin.close()
        assert self._process.wait(60) == 0
        with self._record.open() as lines:
            yield from map(json.loads, lines)
