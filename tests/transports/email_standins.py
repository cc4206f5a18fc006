"""Five email providers on loopback: each one's API, and its callbacks, as its manual describes them."""

import base64
import email
import email.policy
import hashlib
import hmac
import json
import time
import uuid
from datetime import UTC, datetime
from email.utils import getaddresses
from urllib.parse import parse_qsl

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.transports.standins import Answer, HttpStandIn

JSON = {"Content-Type": "application/json"}
KEY, LOGIN = "provider-key", "belfry:0123456789abcdef"


class Provider(HttpStandIn):
    """`received` has each email in one shape, with the id that the provider gave it."""

    path = ""

    @property
    def variables(self):
        own = {"PROVIDER": self.name, "API": self.url + self.path, "API_KEY": KEY, **self.verified_by}
        return {f"BELFRY_EMAIL_{name}": value for name, value in own.items()}

    def respond(self, path, headers, body):
        message_id = str(uuid.uuid4())
        answer = self.take(lambda: {"id": message_id, **self.read(path, headers, body)}, None)
        return answer or self.accepted(self.received[-1] | {"id": message_id})

    def refuse(self, fault):
        status, body, *headers = self.refusals[fault]
        self.answer(status, JSON | dict(*headers), body)

    def callback(self, event, message, address=None):
        """Returns a request's body and headers. An event is delivered, hard, soft or complained."""
        body = json.dumps(self.event(event, message["id"], address or message["to"][0], time.time()))
        return self.signed(body)

    verified_by = {"CALLBACK_LOGIN": LOGIN}

    def signed(self, body):
        return body, {"Authorization": f"Basic {base64.b64encode(LOGIN.encode()).decode()}"}


def _addresses(*values):
    return [address for _name, address in getaddresses([value for value in values if value])]


def _iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def _files(attachments, name, content):
    return {file[name]: base64.b64decode(file[content], validate=True) for file in attachments}


def _mime_files(message):
    return {
        part.get_filename(): part.get_payload(decode=True) for part in message.walk() if part.get_filename()
    }


class Ses(Provider):
    name = "amazon_ses"
    refusals = {
        "login": (403, {"message": "Bad token"}, {"x-amzn-ErrorType": "UnrecognizedClientException"}),
        "sender": (
            400,
            {"message": "Email address is not verified."},
            {"x-amzn-ErrorType": "MessageRejected"},
        ),
        "quota": (
            429,
            {"message": "Daily message quota exceeded."},
            {"x-amzn-ErrorType": "TooManyRequestsException"},
        ),
    }

    @property
    def variables(self):
        keys = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": "secret",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        return super().variables | keys | {"BELFRY_EMAIL_API_KEY": "", "BELFRY_EMAIL_REGION": "eu-west-1"}

    def read(self, path, headers, body):
        assert path == "/v2/email/outbound-emails"
        assert headers["Authorization"].startswith(f"AWS4-HMAC-SHA256 Credential={KEY}/")
        assert "/eu-west-1/ses/" in headers["Authorization"]
        given = json.loads(body)
        raw = base64.b64decode(given["Content"]["Raw"]["Data"])
        assert raw.isascii()
        assert max(map(len, raw.splitlines())) <= 998
        message = email.message_from_bytes(raw, policy=email.policy.default)
        assert "Bcc" not in message
        return {
            **{
                name: given["Destination"].get(f"{name.title()}Addresses", []) for name in ("to", "cc", "bcc")
            },
            "from": _addresses(message["From"]),
            "reply_to": _addresses(message["Reply-To"]),
            "headers": dict(message),
            "files": _mime_files(message),
        }

    def accepted(self, message):
        return Answer(200, JSON, {"MessageId": message["id"]})

    def event(self, event, message_id, address, at):
        named = [{"emailAddress": address}]
        bounce = {"bounceSubType": "General", "bouncedRecipients": named}
        name, details = {
            "delivered": ("Delivery", {"recipients": [address]}),
            "hard": ("Bounce", bounce | {"bounceType": "Permanent"}),
            "soft": ("Bounce", bounce | {"bounceType": "Transient"}),
            "complained": ("Complaint", {"complainedRecipients": named, "complaintFeedbackType": "abuse"}),
        }[event]
        inner = {"notificationType": name, "mail": {"messageId": message_id}, name.lower(): details}
        return {
            "Type": "Notification",
            "MessageId": "sns-1",
            "Timestamp": _iso(at),
            "Message": json.dumps(inner),
        }

    def signed(self, body):
        sns = {"x-amz-sns-message-type": "Notification", "x-amz-sns-message-id": "sns-1"}
        return body, super().signed(body)[1] | sns


class Postmark(Provider):
    name = "postmark"
    refusals = {
        "login": (401, {"ErrorCode": 10, "Message": "No valid token"}),
        "sender": (422, {"ErrorCode": 400, "Message": "Not a Sender Signature"}),
        "quota": (422, {"ErrorCode": 405, "Message": "Not allowed to send"}),
    }

    def read(self, path, headers, body):
        assert (path, headers["X-Postmark-Server-Token"]) == ("/email", KEY)
        assert headers["Accept"] == headers["Content-Type"] == "application/json"
        given = json.loads(body)
        assert given["TextBody"] or given["HtmlBody"]
        names = {"from": "From", "to": "To", "cc": "Cc", "bcc": "Bcc", "reply_to": "ReplyTo"}
        return {
            **{name: _addresses(given.get(theirs)) for name, theirs in names.items()},
            "headers": {header["Name"]: header["Value"] for header in given["Headers"]},
            "files": _files(given.get("Attachments", []), "Name", "Content"),
        }

    def accepted(self, message):
        body = {"To": ", ".join(message["to"]), "MessageID": message["id"], "ErrorCode": 0, "Message": "OK"}
        return Answer(200, JSON, body)

    def event(self, event, message_id, address, at):
        bounce = {"RecordType": "Bounce", "Email": address, "BouncedAt": _iso(at)}
        return {"MessageID": message_id} | {
            "delivered": {"RecordType": "Delivery", "Recipient": address, "DeliveredAt": _iso(at)},
            "hard": bounce | {"Type": "HardBounce"},
            "soft": bounce | {"Type": "SoftBounce"},
            "complained": bounce | {"RecordType": "SpamComplaint", "Type": "SpamComplaint"},
            "reactivated": {
                "RecordType": "SubscriptionChange",
                "Recipient": address,
                "ChangedAt": _iso(at),
                "SuppressSending": False,
                "SuppressionReason": None,
            },
        }[event]


class SendGrid(Provider):
    name, path = "sendgrid", "/v3"
    refusals = {
        "login": (401, {"errors": [{"message": "The provided authorization grant is invalid"}]}),
        "sender": (
            403,
            {"errors": [{"message": "The from address does not match a verified Sender Identity."}]},
        ),
        "quota": (401, {"errors": [{"message": "Maximum credits exceeded"}]}),
    }
    _private = ec.generate_private_key(ec.SECP256R1())
    _public = _private.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    verified_by = {"SIGNING_KEY": base64.b64encode(_public).decode()}

    def read(self, path, headers, body):
        assert (path, headers["Authorization"]) == ("/v3/mail/send", f"Bearer {KEY}")
        given = json.loads(body)
        [people] = given["personalizations"]
        lists = {name: [person["email"] for person in people.get(name, [])] for name in ("to", "cc", "bcc")}
        everyone = [address.lower() for addresses in lists.values() for address in addresses]
        assert len(everyone) == len(set(everyone))
        assert [part["type"] for part in given["content"]] == ["text/plain", "text/html"]
        assert not {*map(str.lower, given["headers"])} & {"to", "from", "subject", "reply-to", "cc", "bcc"}
        replies = given.get("reply_to_list") or filter(None, [given.get("reply_to")])
        return {
            **lists,
            "id": people["custom_args"]["anymail_id"],
            "from": [given["from"]["email"]],
            "reply_to": [person["email"] for person in replies],
            "headers": given["headers"],
            "files": _files(given.get("attachments", []), "filename", "content"),
        }

    def accepted(self, message):
        return Answer(202)

    def event(self, event, message_id, address, at):
        details = {
            "delivered": {"event": "delivered"},
            "hard": {"event": "bounce", "type": "bounce", "status": "5.1.1"},
            "soft": {"event": "bounce", "type": "blocked", "status": "4.0.0"},
            "complained": {"event": "spamreport"},
        }[event]
        return [{"email": address, "timestamp": int(at), "anymail_id": message_id, **details}]

    def signed(self, body):
        at = str(int(time.time()))
        signature = base64.b64encode(self._private.sign((at + body).encode(), ec.ECDSA(hashes.SHA256())))
        prefix = "X-Twilio-Email-Event-Webhook"
        return body, {f"{prefix}-Signature": signature.decode(), f"{prefix}-Timestamp": at}


class Mailgun(Provider):
    name, path = "mailgun", "/v3"
    verified_by = {"SIGNING_KEY": "mailgun-signing-key"}
    refusals = {
        "login": (401, b"Forbidden"),
        "sender": (404, {"message": "Domain not found: example.com"}),
        "quota": (403, {"message": "Domain is not allowed to send: daily request limit exceeded"}),
    }

    def read(self, path, headers, body):
        assert headers["Authorization"] == f"Basic {base64.b64encode(f'api:{KEY}'.encode()).decode()}"
        fields, files = parse_qsl(body.decode(errors="replace")), {}
        if headers["Content-Type"].startswith("multipart/form-data"):
            form = email.message_from_bytes(
                f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body
            )
            parts, files = form.get_payload(), _mime_files(form)
            fields = [
                (part.get_param("name", header="Content-Disposition"), part.get_payload()) for part in parts
            ]
        names = {"from": "from", "to": "to", "cc": "cc", "bcc": "bcc", "reply_to": "h:Reply-To"}
        lists = {
            name: _addresses(*(value for field, value in fields if field == theirs))
            for name, theirs in names.items()
        }
        assert path == f"/v3/{lists['from'][0].partition('@')[2]}/messages"
        own = {name[2:]: value for name, value in fields if name.startswith("h:")}
        return {**lists, "headers": own, "files": files}

    def accepted(self, message):
        return Answer(200, JSON, {"id": f"<{message['id']}>", "message": "Queued. Thank you."})

    def event(self, event, message_id, address, at):
        details = {
            "delivered": {"event": "delivered"},
            "hard": {"event": "failed", "severity": "permanent", "reason": "bounce"},
            "soft": {"event": "failed", "severity": "permanent", "reason": "old"},
            "complained": {"event": "complained"},
        }[event]
        about = {"recipient": address, "timestamp": at, "message": {"headers": {"message-id": message_id}}}
        return {"event-data": about | details}

    def signed(self, body):
        at, token = str(int(time.time())), uuid.uuid4().hex
        signature = hmac.new(self.verified_by["SIGNING_KEY"].encode(), (at + token).encode(), hashlib.sha256)
        proof = {"timestamp": at, "token": token, "signature": signature.hexdigest()}
        return json.dumps(json.loads(body) | {"signature": proof}), {}


class Resend(Provider):
    name = "resend"
    _secret = b"resend-signing-secret-24"
    verified_by = {"SIGNING_KEY": f"whsec_{base64.b64encode(_secret).decode()}"}
    refusals = {
        "login": (403, {"name": "invalid_api_key", "message": "API key is invalid"}),
        "sender": (403, {"name": "validation_error", "message": "The example.com domain is not verified."}),
        "quota": (429, {"name": "daily_quota_exceeded", "message": "You have reached your daily quota."}),
    }

    def read(self, path, headers, body):
        assert (path, headers["Authorization"]) == ("/emails", f"Bearer {KEY}")
        assert headers["User-Agent"]
        given = json.loads(body)
        assert given["subject"]
        return {
            **{name: _addresses(*given.get(name, [])) for name in ("to", "cc", "bcc", "reply_to")},
            "from": _addresses(given["from"]),
            "headers": given["headers"],
            "files": _files(given.get("attachments", []), "filename", "content"),
        }

    def accepted(self, message):
        return Answer(200, JSON, {"id": message["id"]})

    def event(self, event, message_id, address, at):
        data = {"email_id": message_id, "to": [address]}
        if lasting := {"hard": "Permanent", "soft": "Transient"}.get(event):
            event, data["bounce"] = "bounced", {"type": lasting, "subType": "General", "message": "Refused"}
        return {"type": f"email.{event}", "created_at": _iso(at), "data": data}

    def signed(self, body):
        name, at = f"msg_{uuid.uuid4().hex}", str(int(time.time()))
        signature = base64.b64encode(hmac.digest(self._secret, f"{name}.{at}.{body}".encode(), "sha256"))
        return body, {"svix-id": name, "svix-timestamp": at, "svix-signature": f"v1,{signature.decode()}"}


ALL = [Ses, Postmark, SendGrid, Mailgun, Resend]
