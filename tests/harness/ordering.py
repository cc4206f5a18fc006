class Ordering:
    """Follows one connection's frames and notes each break of "a room's seq rises by exactly one"."""

    def __init__(self):
        self.faults = []
        self._cursors = {}
        self._last = {}
        self._connected = False

    def sent(self, event, data):
        if event == "auth" and isinstance(data, dict) and isinstance(data.get("cursors"), dict):
            self._cursors = dict(data["cursors"])

    def received(self, frame):
        event, data = frame.get("event"), frame.get("data")
        if event == "connected" and not self._connected:
            self._connected = True
            for room, head in data["rooms"].items():
                cursor = self._cursors.get(room)
                self._last[room] = head if cursor is None else cursor
        elif event == "room:reset":
            self._last[data["room"]] = data["seq"]
        elif event in {"room:subscribed", "room:unsubscribed"}:
            self._last.pop(data["room"], None)
        elif event in {"chat:added", "chat:removed"}:
            self._last.pop(f"chat:{data['chat_id']}", None)

        if "seq" in frame and event not in {"room:reset", "room:subscribed"}:
            room, seq = frame["room"], frame["seq"]
            if room in self._last and seq != self._last[room] + 1:
                self.faults.append(f"In {room}, seq {seq} followed {self._last[room]}: {frame}")
            self._last[room] = seq

    def check(self):
        __tracebackhide__ = True
        faults, self.faults = self.faults, []
        if faults:
            raise AssertionError("\n".join(faults[:10]))
