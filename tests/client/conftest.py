import json
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.harness import eventually, require_program
from tests.harness.waiting import TIMEOUT

QUICK = {"retry": 100, "retryMax": 400, "poll": 200, "pollMax": 400, "socketWhilePolling": 500, "ack": 100}


class Device:
    """The JavaScript client in a Node process of its own. See device.js."""

    def __init__(self, options):
        program = Path(__file__).with_name("device.js")
        command = [require_program("node"), "--experimental-websocket", "--no-warnings", program]
        self._process = subprocess.Popen(
            [*command, json.dumps(options)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._records = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def heard(self, kind):
        return [record["value"] for record in list(self._records) if record["kind"] == kind]

    def events(self, event, source="frame"):
        return [frame["data"] for frame in self.heard(source) if frame["event"] == event]

    def seqs(self, room, source="frame"):
        return [frame["seq"] for frame in self.heard(source) if frame.get("room") == room and "seq" in frame]

    def expect_seqs(self, room, first, last, source="frame"):
        """Wait for `last`, then require exactly this run: no gap, no repeat, no other order."""
        eventually(lambda: last in self.seqs(room, source), message=f"No seq {last} in {room}")
        assert self.seqs(room, source) == list(range(first, last + 1))

    def expect_state(self, state):
        def reached():
            assert self.heard("state")[-1:] == [state], (self.heard("state"), self.heard("refusal"))
            return self

        return eventually(reached)

    def attempt(self, method, *parameters):
        """Call a method of the client, and return {"result": …} or {"error": …}."""
        earlier = len(self.heard("answer"))
        print(json.dumps([method, *parameters]), file=self._process.stdin, flush=True)
        return eventually(lambda: self.heard("answer")[earlier:], interval=0.005)[0]

    def call(self, method, *parameters):
        answer = self.attempt(method, *parameters)
        assert "error" not in answer
        return answer["result"]

    def end(self):
        with self._process as process:
            try:
                process.stdin.close()
                assert process.wait(TIMEOUT) == 0
            finally:
                process.kill()
                self._reader.join()

    def _read(self):
        for line in self._process.stdout:
            self._records.append(json.loads(line))


@pytest.fixture
def device():
    """Starts a client for a person. Unless it is given a `token`, it fetches its own tokens."""
    with ExitStack() as stack:

        def start(site, person, *, wait_for="connected", **options):
            if "token" not in options:
                options["issuer"] = {"url": f"{site.url}/api/v1/users/{person.id}/tokens", "key": site.key}
            started = Device({"url": site.url, "timing": QUICK, **options})
            stack.callback(started.end)
            return started.expect_state(wait_for)

        yield start
