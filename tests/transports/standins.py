"""Servers on loopback that play the providers, and check what the real ones check."""

import asyncio
import base64
import datetime
import email
import email.policy
import ipaddress
import json
import os
import re
import socket
import ssl
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import h2.config
import h2.connection
import h2.events
import h2.exceptions
import h2.settings
import http_ece
import jwt
import standardwebhooks
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.harness import free_port

HOST = "127.0.0.1"
_MAX_STREAMS = h2.settings.SettingCodes.MAX_CONCURRENT_STREAMS


def pem_of(key):
    plain = serialization.NoEncryption()
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain).decode()


def b64(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def write_certificate(path):
    """A self-signed certificate for loopback, with its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "stand-in")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), False)
        .sign(key, hashes.SHA256())
    )
    path.write_text(certificate.public_bytes(serialization.Encoding.PEM).decode() + pem_of(key))
    return path


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@dataclass
class Answer:
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: object = None
    wait_for: threading.Event | None = None
    trickle: bool = False


class StandIn:
    """Gives the answers queued with `answer`, and after those, success. `received` has all valid requests."""

    def __init__(self):
        self.received = []
        self.faults = []
        self.answers = deque()
        self.released = threading.Event()

    def answer(self, status=200, headers=None, body=None, *, times=1, **more):
        self.answers.extend([Answer(status, headers or {}, body, **more)] * times)

    def hang(self, times=1):
        self.answer(wait_for=self.released, times=times)

    def take(self, read, success):
        try:
            self.received.append(read())
        except Exception as fault:
            self.faults.append(fault)
            return Answer(400)
        try:
            return self.answers.popleft()
        except IndexError:
            return success


class HttpStandIn(StandIn):
    success = Answer()

    def __init__(self, certificate=None):
        super().__init__()
        self.connections = set()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                stand_in.connections.add(self.client_address)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                answer = stand_in.respond(self.path, self.headers, body)
                if answer.wait_for:
                    answer.wait_for.wait(60)
                content = b"" if answer.body is None else answer.body
                if not isinstance(content, bytes):
                    content = json.dumps(content).encode()
                self.send_response(answer.status)
                while answer.trickle and not stand_in.released.wait(0.02):
                    self.flush_headers()
                    self.wfile.write(b"x")
                for name, value in {"Content-Length": len(content), **answer.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *args):
                """The client hung up, as several tests make it."""

        self._server = Server((HOST, 0), Handler)
        if certificate:
            self._server.socket = server_context(certificate).wrap_socket(
                self._server.socket, server_side=True
            )
        self.host = f"{HOST}:{self._server.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def respond(self, path, headers, body):
        return self.take(lambda: self.read(path, headers, body), self.success)

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class PushService(HttpStandIn):
    """Verifies the VAPID token, and decrypts as the browser would. It takes no more than Mozilla's does."""

    success = Answer(201)

    def __init__(self, certificate):
        super().__init__(certificate)
        self._browsers = {}

    def subscribe(self, server_key):
        key, auth, path = (
            ec.generate_private_key(ec.SECP256R1()),
            os.urandom(16),
            f"/push/{b64(os.urandom(9))}",
        )
        self._browsers[path] = key, auth, server_key
        point = key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        return {
            "endpoint": self.url + path,
            "expirationTime": None,
            "keys": {"p256dh": b64(point), "auth": b64(auth)},
        }

    def read(self, path, headers, body):
        key, auth, server_key = self._browsers[path]
        token, given_key = re.fullmatch(r"vapid t=([^,]+), ?k=(.+)", headers["Authorization"]).groups()
        assert given_key == server_key
        signer = ec.EllipticCurvePublicKey.from_encoded_point(
            ec.SECP256R1(), base64.urlsafe_b64decode(server_key + "=")
        )
        claims = jwt.decode(
            token, signer, algorithms=["ES256"], audience=self.url, options={"require": ["exp", "sub"]}
        )
        assert claims["exp"] <= time.time() + 24 * 3600
        assert claims["sub"].startswith(("mailto:", "https:"))
        assert headers["Content-Encoding"] == "aes128gcm"
        assert re.fullmatch(r"[\w-]{1,32}", headers["Topic"])
        assert headers["TTL"].isdigit()
        to_android = {"chid": "0" * 36, "body": b64(body), "con": "aes128gcm", "rid": "0" * 32}
        assert len(json.dumps(to_android)) <= 4096
        payload = json.loads(http_ece.decrypt(body, private_key=key, auth_secret=auth, version="aes128gcm"))
        return {**payload, "endpoint": self.url + path, "headers": headers, "bytes": len(body)}


class Receiver(HttpStandIn):
    """An adopter's backend, which verifies with the specification's own library."""

    secret = None

    def read(self, path, headers, body):
        payload = standardwebhooks.Webhook(self.secret).verify(body, dict(headers))
        return {**payload, "id": headers["webhook-id"], "headers": dict(headers), "raw": body}

    def events(self, name):
        return [each["data"] for each in self.received if each["type"] == name]


class Firebase(HttpStandIn):
    """Google's token endpoint, and FCM's `messages:send`."""

    success = Answer(body={"name": "projects/demo/messages/1"})
    key = rsa.generate_private_key(65537, 2048)
    refuses_login = False

    def service_account(self):
        return {
            "type": "service_account",
            "project_id": "demo",
            "client_email": "sender@demo.example",
            "private_key": pem_of(self.key),
            "token_uri": f"{self.url}/token",
        }

    def refuse(self, code, status, fcm_code=None, headers=None):
        detail = {"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": fcm_code}
        error = {"code": code, "status": status, "message": "No.", "details": [detail] if fcm_code else []}
        self.answer(code, headers, {"error": error})

    def respond(self, path, headers, body):
        if path != "/token":
            return super().respond(path, headers, body)
        if self.refuses_login:
            return Answer(400, body={"error": "invalid_grant"})
        assertion = parse_qs(body.decode())["assertion"][0]
        jwt.decode(assertion, self.key.public_key(), algorithms=["RS256"], options={"verify_aud": False})
        return Answer(body={"access_token": "granted", "expires_in": 3600})

    def read(self, path, headers, body):
        assert path == "/v1/projects/demo/messages:send"
        assert headers["Authorization"] == "Bearer granted"
        message = json.loads(body)["message"]
        [target] = {"fid", "token", "topic", "condition"} & message.keys()
        assert target != "fid" or len(message["fid"]) <= 22
        for texts in (message["data"], message["apns"]["headers"], message["webpush"]["headers"]):
            assert all(isinstance(value, str) for value in texts.values())
        parts = [*message["data"], *message["data"].values(), *message.get("notification", {}).values()]
        assert len("".join(parts).encode()) <= 4096
        return message


class Apple(StandIn):
    """APNs, over HTTP/2. A connection has one stream until its first valid request, and then `STREAMS`."""

    STREAMS = 4
    _LATENCY = 0.03  # so that the requests of a burst overlap

    def __init__(self, certificate):
        super().__init__()
        self.connections = self.most_streams = 0
        self.key = ec.generate_private_key(ec.SECP256R1())
        self._context = server_context(certificate)
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def stop(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, plain):
        self.connections += 1
        connection = h2.connection.H2Connection(h2.config.H2Configuration(False, header_encoding="utf-8"))
        allowed, streams, ended = 1, {}, []
        connection.local_settings = h2.settings.Settings(False, {_MAX_STREAMS: allowed})
        connection.initiate_connection()
        with suppress(OSError), self._context.wrap_socket(plain, server_side=True) as peer:
            while True:
                peer.settimeout(self._LATENCY if ended else None)
                try:
                    if not self._receive(connection, peer, streams, ended):
                        return
                except TimeoutError:
                    if allowed == 1:
                        allowed = self.STREAMS
                        connection.update_settings({_MAX_STREAMS: allowed})
                    while ended:
                        self._respond(connection, stream_id := ended.pop(0), *streams.pop(stream_id))
                peer.sendall(connection.data_to_send())

    def _receive(self, connection, peer, streams, ended):
        data = peer.recv(65536)
        try:
            events = connection.receive_data(data)
        except h2.exceptions.ProtocolError as fault:  # such as a stream too many
            self.faults.append(fault)
            return False
        for event in events:
            if isinstance(event, h2.events.RequestReceived):
                streams[event.stream_id] = dict(event.headers), bytearray()
                self.most_streams = max(self.most_streams, len(streams))
            elif isinstance(event, h2.events.DataReceived):
                streams[event.stream_id][1].extend(event.data)
                connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            elif isinstance(event, h2.events.StreamEnded):
                ended.append(event.stream_id)
        return bool(data)

    def _respond(self, connection, stream_id, headers, body):
        answer = self.take(lambda: self._read(headers, body), Answer())
        if answer.wait_for:
            return
        reply = [(":status", str(answer.status)), ("apns-id", headers["apns-id"])]
        connection.send_headers(stream_id, reply, end_stream=not answer.body)
        if answer.body:
            connection.send_data(stream_id, json.dumps(answer.body).encode(), end_stream=True)

    def _read(self, headers, body):
        token = headers["authorization"].removeprefix("bearer ")
        jwt.decode(token, self.key.public_key(), algorithms=["ES256"], issuer="TEAM")
        assert jwt.get_unverified_header(token)["kid"] == "KEY"
        assert len(body) <= 4096
        return {**json.loads(body), "headers": headers}


class MailServer(StandIn):
    """A real SMTP server. An answer's status is given to RCPT, or to DATA if its body says so.

    With `tls` or `starttls`, each a certificate, it takes mail only when encrypted, and from `LOGIN`.
    """

    LOGIN = (b"ada@example.com", b"p/w")
    accepts_after = 0  # seconds between the final dot and the answer
    mails_per_connection, hangs_up = 10_000, False

    def __init__(self, *, tls=None, starttls=None):
        super().__init__()
        self.port = free_port()
        options = {}
        if tls:  # aiosmtpd counts only STARTTLS as encryption
            options = {"ssl_context": server_context(tls), "auth_require_tls": False}
        elif starttls:
            options = {"tls_context": server_context(starttls), "require_starttls": True}
        self._needs_login = bool(options)
        self._controller = Controller(
            self, HOST, self.port, server_hostname="stand-in", authenticator=self._log_in, **options
        )
        self._controller.start()

    def _log_in(self, server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == self.LOGIN, handled=False)

    def stop(self):
        if self._controller.server:
            self._controller.stop()

    async def handle_MAIL(self, server, session, envelope, address, options):
        session.mails = getattr(session, "mails", 0) + 1
        if session.mails > self.mails_per_connection:
            if self.hangs_up:
                server.transport.abort()
            return "421 Too many messages on this connection"
        envelope.mail_from = address
        envelope.mail_options.extend(options)
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self._needs_login and not session.authenticated:
            return "530 Log in first"
        if self.answers and self.answers[0].body != "DATA":
            return f"{self.answers.popleft().status} No"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answers:
            return f"{self.answers.popleft().status} No"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, envelope.content
        message.peer = session.peer
        message.encrypted = server.transport.get_extra_info("ssl_object") is not None
        parts = (message.get_body([kind]) for kind in ("plain", "html"))
        message.text, message.html = (part and part.get_content() for part in parts)
        self.received.append(message)
        await asyncio.sleep(self.accepts_after)
        return "250 OK"
