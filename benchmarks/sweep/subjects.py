"""A value for each parameter in a path. Some are made on the spot, in a transaction that is rolled back."""

import base64
import csv
import io
import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID, uuid4

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.http import urlsafe_base64_encode
from PIL import Image
from websockets.sync.client import connect

from accounts.auth.tokens import issue_tokens
from benchmarks.sweep.data import ROOM, TENANT, TYPE, Data
from chat.models import Attachment, Member, Message, Standing
from chat.services import attachments, chats, messages
from community.services import groups
from core.text.jsontext import Json
from notifications import services as notifications
from notifications import tasks
from notifications.models import Notification, Send, SendStatus
from notifications.transports import devices, links
from notifications.transports.models import WebhookCall
from reports.models import Report, ReportedFile
from reports.services import create_report


class Subjects(Data):
    name, tenant_id, key, kind = ROOM, TENANT, TYPE, "item"
    user_id, emoji, channel, action, entity_type = "me", "🎉", "email", "ok", "user"
    entity_id, target = "friend", "item:p1"

    def __init__(self, site_url: str, folder: Path, sockets: ExitStack) -> None:
        super().__init__(site_url)
        self.folder, self._sockets = folder, sockets

    @property
    def chat_id(self) -> UUID:
        return self.chat.id

    @property
    def message_id(self) -> UUID:
        return self.say().id

    @property
    def attachment_id(self) -> UUID:
        return self.upload().id

    @property
    def notification_id(self) -> UUID:
        actions = [{"id": self.action, "label": "OK"}]
        send_id = notifications.notify(type="system", message="Choose", recipients=["me"], actions=actions)
        tasks.sends.run()
        return Notification.objects.get(content=send_id).id

    @property
    def send_id(self) -> UUID:
        """This is one of the sends to many."""
        return Notification.objects.filter(user="p0", type="system").values_list("content", flat=True)[0]

    @property
    def login_id(self) -> str:
        return self.me.logins.order_by("-id")[0].id

    @property
    def connection_id(self) -> str:
        """Opens a socket to the site, which the work under test closes again."""
        socket = self._sockets.enter_context(connect(f"{self.site_url.replace('http', 'ws', 1)}/ws"))
        socket.send(json.dumps({"event": "auth", "data": {"token": issue_tokens(self.me)["access"]}}))
        return str(json.loads(socket.recv(timeout=10))["data"]["connection_id"])

    @property
    def device_id(self) -> UUID:
        return self.register(self.subscription())

    @property
    def call_id(self) -> UUID:
        return WebhookCall.objects.order_by("id")[0].id

    @property
    def report_id(self) -> UUID:
        return Report.objects.order_by("id")[0].id

    @property
    def post_id(self) -> UUID:
        return self.post.id

    @property
    def comment_id(self) -> UUID:
        return self.comment.id

    @property
    def group_id(self) -> UUID:
        return self.group.id

    def say(self, *files: Attachment) -> Message:
        ids = [str(attachment.id) for attachment in files]
        return messages.send_message(sender=self.me, chat=self.chat, content="Hi", attachment_ids=ids).message

    def open_card(self) -> Json:
        """Names a new message that is being streamed, and has an action."""
        actions = [{"id": "yes", "label": "Yes"}]
        sent = messages.send_message(
            sender=self.me, chat=self.chat, content="", by_backend=True, streaming=True, actions=actions
        )
        return {"message_id": sent.message.id}

    def picture(self) -> SimpleUploadedFile:
        Image.new("RGB", (64, 64)).save(content := io.BytesIO(), "PNG")
        return SimpleUploadedFile("picture.png", content.getvalue())

    def upload(self) -> Attachment:
        return attachments.upload(user=self.me, chat=self.chat, file=self.picture())

    def reported_file(self) -> Json:
        entity = {"type": "message", "id": str(self.say(self.upload()).id)}
        report = create_report(reporter=self.friend, entity=entity, reason="spam")
        return {"report_id": report.id, "file_id": ReportedFile.objects.get(report=report).id}

    def chat_request(self) -> Json:
        chat, _ = chats.create_chat(creator=self.friend, member_ids=["me"], title="", by_backend=True)
        Member.objects.filter(chat=chat, user="me").update(standing=Standing.ASKED, asked_by="friend")
        return {"chat_id": chat.id}

    def invitation(self) -> Json:
        group = groups.create_group(founder=self.friend, name="Another", private=True)
        groups.invite(inviter=self.friend, group=group, invitee=self.me)
        return {"group_id": group.id}

    def scheduled_send(self, *, failed: bool = False) -> Json:
        send = Send.objects.filter(status=SendStatus.QUEUED, content__type=TYPE)[0]
        if failed:
            Send.objects.filter(pk=send.pk).update(status=SendStatus.FAILED)
        return {"send_id": send.id}

    def subscription(self) -> Json:
        """Its address is the site's own, and the sweep runs with outbound delivery turned off."""
        key = ec.generate_private_key(ec.SECP256R1()).public_key()
        keys = {
            "p256dh": key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint),
            "auth": os.urandom(16),
        }
        return {
            "endpoint": f"{self.site_url.replace('http:', 'https:')}/{uuid4()}",
            "keys": {
                name: base64.urlsafe_b64encode(value).decode().rstrip("=") for name, value in keys.items()
            },
        }

    def register(self, subscription: Json) -> UUID:
        token, keys = subscription["endpoint"], subscription["keys"]
        return devices.register_device(user=self.me, transport="webpush", token=token, keys=keys)[0].id

    def renewal(self) -> Json:
        self.register(old := self.subscription())
        return {"old_endpoint": old["endpoint"], "old_auth": old["keys"]["auth"], **self.subscription()}

    def reset_link(self) -> Json:
        return {"uidb64": urlsafe_base64_encode(b"me"), "token": default_token_generator.make_token(self.me)}

    def choice_link(self) -> Json:
        url = links.choice_url(self.me, notification_id := self.notification_id, self.action)
        return {"notification_id": notification_id, "signature": url.rpartition("/")[2]}

    def new_file(self, suffix: str) -> str:
        return f"{tempfile.mkdtemp(dir=self.folder)}/file{suffix}"

    def csv_file(self, header: str, rows: Iterable[Sequence[object]]) -> str:
        with Path(name := self.new_file(".csv")).open("w", newline="") as opened:
            csv.writer(opened).writerows([header.split(), *rows])
        return name
