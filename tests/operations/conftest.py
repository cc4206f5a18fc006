from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import User
from chat.models import Chat, Message
from notifications import services, tasks
from notifications.models import Notification
from notifications.transports.models import Device
from realtime.services import rooms

PRIVATE_TEXT = "the spare key is under the mat"


@pytest.fixture
def staff(db):
    """`staff("view_user", …)` is a browser logged in with those permissions; with none, as a superuser."""

    def log_in(*codenames):
        user = User.objects.create_user(
            f"staff{User.objects.count()}", is_staff=True, is_superuser=not codenames
        )
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        browser = Client()
        browser.force_login(user, backend="accounts.logins.NameOrEmailBackend")
        browser.user = user
        return browser

    return log_in


@pytest.fixture
def world(owner, member, client_for, settings, tmp_path):
    """One of each thing that can be owned. `owner` has all, and `member` is in the room and the chat."""
    settings.MEDIA_ROOT = tmp_path
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=[owner.id, member.id])
    rooms.publish_event(room="group:1", event="posted", data={"text": PRIVATE_TEXT})
    send_id = services.notify(
        type="system", message="Welcome", recipients=[owner.id], actions=[{"id": "ok", "label": "OK"}]
    )
    tasks.drain()
    services.mute(user=owner, room="post:1")
    api = client_for(owner)

    def post(path, body, **options):
        response = api.post(f"/api/v1/{path}", body, **options)
        assert response.status_code == 201, response.content
        return response.json()["id"]

    chat_id = post("chats", {"members": [member.id], "title": "Plans"})
    upload = {"file": SimpleUploadedFile("note.txt", b"A note")}
    attachment_id = post(f"chats/{chat_id}/attachments", upload, format="multipart")
    message_id = post(f"chats/{chat_id}/messages", {"content": PRIVATE_TEXT, "attachments": [attachment_id]})
    Message.objects.filter(id=message_id).update(actions=[{"id": "ok", "label": "OK"}], stream="done")
    return SimpleNamespace(
        room="group:1",
        chat=Chat.objects.get(id=chat_id),
        message_id=message_id,
        attachment_id=attachment_id,
        send_id=send_id,
        notification_id=Notification.objects.get(user=owner).id,
        device_id=Device.objects.create(user=owner, transport="fcm", token="token", stamp=owner.stamp).id,
        login_id=owner.logins.create(id="phone", stamp=owner.stamp, expires_at="2999-01-01T00:00Z").id,
        private_text=PRIVATE_TEXT,
    )
