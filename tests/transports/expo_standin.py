"""Expo's push service on loopback, as its manual describes it."""

import json
import re
import uuid

from tests.transports.standins import Answer, HttpStandIn

_JSON = {"Content-Type": "application/json"}
_FIELDS = {
    **dict.fromkeys(["to", "title", "body", "subtitle", "sound", "priority", "channelId", "categoryId"], str),
    **dict.fromkeys(["ttl", "expiration", "badge"], int),
    **dict.fromkeys(["data", "richContent"], dict),
    "mutableContent": bool,
}


class Expo(HttpStandIn):
    """`tickets` and `receipts` name the error that a token gets. Receipts exist only while `is_ready`."""

    def __init__(self):
        super().__init__()
        self.tickets, self.receipts, self.is_ready, self.asked = {}, {}, True, []
        self.access_token = None
        self._tokens = {}

    def respond(self, path, headers, body):
        if self.access_token and headers["Authorization"] != f"Bearer {self.access_token}":
            return Answer(403, _JSON, {"errors": [{"code": "UNAUTHORIZED", "message": "No"}]})
        if self.answers:
            return self.answers.popleft()
        try:
            assert headers["Content-Type"] == headers["Accept"] == "application/json"
            action = {"/--/api/v2/push/send": self._send, "/--/api/v2/push/getReceipts": self._receipts}[path]
            return Answer(200, _JSON, {"data": action(json.loads(body))})
        except Exception as fault:
            self.faults.append(fault)
            return Answer(400)

    def _send(self, messages):
        assert 0 < len(messages) <= 100
        return [self._ticket(message) for message in messages]

    def _ticket(self, message):
        assert all(type(value) is _FIELDS[name] for name, value in message.items())
        assert re.fullmatch(r"Expo(nent)?PushToken\[.+\]", message["to"])
        assert message.get("priority", "default") in {"default", "normal", "high"}
        assert len(json.dumps(message, ensure_ascii=False).encode()) <= 4096
        if error := self.tickets.get(message["to"]):
            return _error(error)
        self.received.append(message)
        self._tokens[ticket := str(uuid.uuid4())] = message["to"]
        return {"status": "ok", "id": ticket}

    def _receipts(self, body):
        assert 0 < len(body["ids"]) <= 1000
        self.asked.append(body["ids"])
        errors = {ticket: self.receipts.get(self._tokens[ticket]) for ticket in body["ids"] if self.is_ready}
        return {ticket: _error(error) if error else {"status": "ok"} for ticket, error in errors.items()}


def _error(name):
    return {"status": "error", "message": "Refused", "details": {"error": name}}
