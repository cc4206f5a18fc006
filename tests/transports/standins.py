"""Servers on loopback that play the providers, and check what the real ones check."""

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
import http_ece
import jwt
import standardwebhooks
from aiosmtpd.controller import Controller
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.harness import free_port

HOST = "127.0.0.1"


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
                content = b"" if answer.body is None else json.dumps(answer.body).encode()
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
    """Verifies the VAPID token, and decrypts as the browser would."""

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
        assert len(body) <= 4096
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
        assert all(isinstance(value, str) for value in message["data"].values())
        parts = [*message["data"], *message["data"].values(), *message["notification"].values()]
        assert len("".join(parts).encode()) <= 4096
        return message


class Apple(StandIn):
    """APNs, over HTTP/2."""

    def __init__(self, certificate):
        super().__init__()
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
        connection = h2.connection.H2Connection(h2.config.H2Configuration(False, header_encoding="utf-8"))
        connection.initiate_connection()
        streams = {}
        with suppress(OSError), self._context.wrap_socket(plain, server_side=True) as peer:
            while data := peer.recv(65536):
                for event in connection.receive_data(data):
                    if isinstance(event, h2.events.RequestReceived):
                        streams[event.stream_id] = dict(event.headers), bytearray()
                    elif isinstance(event, h2.events.DataReceived):
                        streams[event.stream_id][1].extend(event.data)
                        connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
                    elif isinstance(event, h2.events.StreamEnded):
                        self._respond(connection, event.stream_id, *streams.pop(event.stream_id))
                peer.sendall(connection.data_to_send())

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
    """A real SMTP server. An answer's status is given to RCPT, or to DATA if its body says so."""

    def __init__(self):
        super().__init__()
        self.port = free_port()
        self._controller = Controller(self, hostname=HOST, port=self.port, server_hostname="stand-in")
        self._controller.start()

    def stop(self):
        if self._controller.server:
            self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.answers and self.answers[0].body != "DATA":
            return f"{self.answers.popleft().status} No"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answers:
            return f"{self.answers.popleft().status} No"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, envelope.content
        message.text, message.html = (message.get_body([kind]).get_content() for kind in ("plain", "html"))
        self.received.append(message)
        return "250 OK"
