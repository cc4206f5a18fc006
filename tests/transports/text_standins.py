"""Twilio and Slack on loopback, as their manuals describe them."""

import base64
import json
import re
from urllib.parse import parse_qsl

from tests.transports.standins import Answer, HttpStandIn


class Twilio(HttpStandIn):
    """The Messages resource. It refuses the numbers in `stopped`, as after their STOP."""

    ACCOUNT, SECRET, NUMBER = f"AC{'0' * 32}", "twilio-secret", "+15005550006"
    success = Answer(201, {"Content-Type": "application/json"}, {"sid": f"SM{'1' * 32}", "status": "queued"})

    def __init__(self):
        super().__init__()
        self.stopped, self.refused = set(), 0
        self.settings = {
            "BELFRY_TWILIO_ACCOUNT": self.ACCOUNT,
            "BELFRY_TWILIO_SECRET": self.SECRET,
            "BELFRY_TWILIO_FROM": self.NUMBER,
            "BELFRY_TWILIO_API": self.url,
        }

    def refuse(self, status, code):
        self.answers.append(_twilio_error(status, code))

    def respond(self, path, headers, body):
        if dict(parse_qsl(body.decode())).get("To") in self.stopped:
            self.refused += 1
            return _twilio_error(400, 21610)
        return super().respond(path, headers, body)

    def read(self, path, headers, body):
        assert path == f"/2010-04-01/Accounts/{self.ACCOUNT}/Messages.json"
        assert headers["Content-Type"] == "application/x-www-form-urlencoded"
        login, secret = base64.b64decode(headers["Authorization"].removeprefix("Basic ")).decode().split(":")
        assert secret == self.SECRET
        message = dict(parse_qsl(body.decode()))
        assert re.fullmatch(r"\+[1-9]\d{1,14}", message["To"])
        assert message.keys() & {"From", "MessagingServiceSid"}
        assert 0 < len(message["Body"].encode("utf-16-le")) // 2 <= 1600
        return message | {"login": login}


def _twilio_error(status, code):
    body = {"code": code, "message": "Refused", "more_info": f"/docs/errors/{code}", "status": status}
    return Answer(status, {"Content-Type": "application/json"}, body)


class Slack(HttpStandIn):
    """`chat.postMessage`. It notes the mentions and links that Slack would find in the text."""

    TOKEN = "xoxb-1-stand-in"
    success = Answer(200, {"Content-Type": "application/json"}, {"ok": True, "ts": "1.000001"})

    def __init__(self):
        super().__init__()
        self.settings = {"BELFRY_SLACK_TOKEN": self.TOKEN, "BELFRY_SLACK_API": self.url}

    def refuse(self, error, status=200, **headers):
        self.answer(status, {"Content-Type": "application/json", **headers}, {"ok": False, "error": error})

    def read(self, path, headers, body):
        assert (path, headers["Authorization"]) == ("/api/chat.postMessage", f"Bearer {self.TOKEN}")
        assert headers["Content-Type"].startswith("application/json")
        message = json.loads(body)
        text = message["text"]
        assert 0 < len(text) <= 4000
        assert not re.search("&(?!amp;|lt;|gt;)", text)
        special = re.findall("<(.*?)>", text)
        plain = re.sub("<.*?>", "", text)
        if message.get("link_names") or message.get("parse") == "full":
            special += re.findall(r"[@#]\w+", plain)
        if message.get("parse") != "none":
            special += re.findall(r"https?://\S+", plain)
        if message.get("mrkdwn", True):
            special += re.findall(r"\*.+?\*|_.+?_|~.+?~|`.+?`", plain)
        return message | {"special": special}
