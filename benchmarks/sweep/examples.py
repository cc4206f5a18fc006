"""What the sweep asks. A route that needs only its path has no entry. A refusal fails the sweep."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.utils import timezone
from pusher.http import Request
from pusher.pusher_client import PusherClient

from accounts.auth.tokens import issue_tokens
from benchmarks.sweep.data import PASSWORD, ROOM, SCHEDULE, TENANT, TYPE, WORD
from benchmarks.sweep.subjects import Subjects
from chat import links as file_links
from chat.services import chats
from core.text.jsontext import Json
from notifications.models import AddressRecipient, Notification
from notifications.pages import undoing
from notifications.transports import links, suppressions
from pusher_protocol.models import App


class Ask(NamedTuple):
    body: Any = None
    path: Json = {}
    query: Json = {}
    login: str | None = "me"  # It says whose session a page is asked in.


Example = Ask | Callable[[Subjects], Ask]

_NOW, _MANY = timezone.now(), range(100)
_LATER = (_NOW + timedelta(hours=1)).isoformat()
_SEND = {"type": TYPE, "recipients": ["me"]}
_EVENT = {"event": "happened", "data": {}}
_TRIGGER = {"channel": "news", "name": "happened", "data": "{}"}
_FRIEND = {"user_id": "friend"}
_STRANGER = {"user_id": "stranger"}
_NEW_PASSWORD = "another long password"


def _twenty_ids() -> list[str]:
    return [*map(str, Notification.objects.filter(user="me").values_list("id", flat=True)[:20])]


def _some_ids(subjects: Subjects) -> Ask:
    return Ask({"ids": _twenty_ids()})


def _undo(subjects: Subjects) -> Ask:
    return Ask({"undo": undoing.token_for(subjects.me, [undoing.Reversal("archived", _twenty_ids())])})


def _linked_file(subjects: Subjects) -> Ask:
    attachment = subjects.upload()
    return Ask(
        path={"attachment_id": attachment.id}, query={"token": file_links.sign(attachment, subjects.me)[0]}
    )


def _reading_link(subjects: Subjects) -> Ask:
    url = links.reading_url(notification_id := str(subjects.notification_id), "/inbox/")
    return Ask(path={"notification_id": notification_id}, query=dict(parse_qsl(urlsplit(url).query)))


def _unsubscribe_address(subjects: Subjects) -> Ask:
    guest = AddressRecipient(address="guest@example.org", locale="en").as_reader()
    return Ask(path={"token": links.address_unsubscribe_url(guest).rpartition("/")[2]})


def _unsubscribe(subjects: Subjects) -> Ask:
    return Ask(path={"token": links.unsubscribe_url(subjects.me).rpartition("/")[2]})


def _suppressed(subjects: Subjects) -> Ask:
    return Ask(path={"address": suppressions.suppress(address="gone@example.org")[0].address})


def _pusher_call(path: str, body: Json | None = None) -> Example:
    """Signs the call as Pusher's own library does."""

    def ask(subjects: Subjects) -> Ask:
        app = App.objects.get()
        backend = PusherClient(app.id, app.key, app.secret, host="127.0.0.1")
        request = Request(backend, "GET" if body is None else "POST", path.format(f"/apps/{app.id}"), body)
        return Ask(request.body or None, {"name": "presence-a"}, request.query_params, login=None)

    return ask


def _chat_request(subjects: Subjects) -> Ask:
    return Ask(path=subjects.chat_request())


def _spare_chat(subjects: Subjects) -> Ask:
    chat, _ = chats.create_chat(creator=subjects.me, member_ids=["friend"], title="Spare")
    return Ask(path={"chat_id": chat.id})


def _invitation(subjects: Subjects) -> Ask:
    return Ask(path=subjects.invitation())


# These are by method and path, with the converters left out.
ROUTES: dict[str, Example] = {
    "POST /api/v1/auth/token": Ask({"username": "me", "password": PASSWORD}),
    "POST /api/v1/auth/refresh": lambda it: Ask({"refresh": issue_tokens(it.me)["refresh"]}),
    "PATCH /api/v1/me": Ask({"display_name": "New"}),
    "PUT /api/v1/blocks/<user_id>": Ask(path=_FRIEND),
    "DELETE /api/v1/blocks/<user_id>": Ask(path={"user_id": "p1"}),
    "POST /api/v1/users/bulk": Ask({"users": [{"id": f"new{number}"} for number in _MANY]}),
    "PUT /api/v1/users/<user_id>": Ask({"display_name": "New"}),
    "DELETE /api/v1/users/<user_id>": Ask(path=_FRIEND),
    "POST /api/v1/sync": Ask({"cursors": {ROOM: 1}}),
    "POST /api/v1/events": Ask({"events": [{"room": f"item:{number}", **_EVENT} for number in _MANY]}),
    "PUT /api/v1/rooms/<name>": Ask({"visibility": "public"}),
    "POST /api/v1/rooms/<name>/members": Ask({"add": ["stranger"], "remove": ["me"]}),
    "POST /api/v1/rooms/<name>/events": Ask(_EVENT),
    "PUT /api/v1/room-kinds/<kind>": Ask({"visibility": "open"}),
    "GET /api/v1/presence": Ask(query={"user": "friend"}),
    "POST /api/v1/notifications": Ask(_SEND),
    "POST /api/v1/notifications/batch": Ask(
        {"sends": [_SEND | {"recipients": [f"p{number}"]} for number in _MANY]}
    ),
    "POST /api/v1/notifications/retract": Ask({"entity": {"type": "post", "id": "0-0"}}),
    "POST /api/v1/notifications/read": Ask({"all": True}),
    "POST /api/v1/notifications/seen": Ask({"all": True}),
    "POST /api/v1/notifications/unread": _some_ids,
    "POST /api/v1/notifications/archive": _some_ids,
    "POST /api/v1/notifications/unarchive": _some_ids,
    "POST /api/v1/notifications/snooze": lambda it: Ask(_some_ids(it).body | {"until": _LATER}),
    "POST /api/v1/notifications/delete": _some_ids,
    "POST /api/v1/sends/<send_id>/cancel": lambda it: Ask(path=it.scheduled_send()),
    "POST /api/v1/sends/<send_id>/replay": lambda it: Ask(path=it.scheduled_send(failed=True)),
    "PATCH /api/v1/preferences": Ask({"muted_types": ["like"]}),
    "POST /api/v1/mutes": Ask({"room": ROOM}),
    "PUT /api/v1/tenants/<tenant_id>": Ask({"name": "New"}),
    "PUT /api/v1/categories/<key>": Ask({"label": "New"}),
    "PUT /api/v1/schedules/<key>": Ask(SCHEDULE),
    "PATCH /api/v1/definitions": Ask({"types": {"new": {"template": "New"}}}),
    "PUT /api/v1/types/<key>": Ask({"template": "New"}),
    "GET /api/v1/suppressions/<address>": _suppressed,
    "PUT /api/v1/suppressions/<address>": Ask({"reason": "manual"}, {"address": "gone@example.org"}),
    "DELETE /api/v1/suppressions/<address>": _suppressed,
    "POST /api/v1/push/renew": lambda it: Ask(it.renewal()),
    "POST /api/v1/devices": lambda it: Ask(it.subscription()),
    "POST /api/v1/users/<user_id>/devices": lambda it: Ask(it.subscription()),
    "POST /api/v1/webhooks": lambda it: Ask({"url": f"{it.site_url}/another"}),
    "PATCH /api/v1/webhooks/<webhook_id>": Ask({"description": "New"}),
    "POST /api/v1/pusher-apps": Ask({"name": "New"}),
    "PATCH /api/v1/pusher-apps/<app_id>": Ask({"name": "New"}),
    "POST /apps/<app_id>/events": _pusher_call("{}/events", _TRIGGER),
    "POST /apps/<app_id>/batch_events": _pusher_call("{}/batch_events", {"batch": [_TRIGGER] * len(_MANY)}),
    "GET /apps/<app_id>/channels": _pusher_call("{}/channels"),
    "GET /apps/<app_id>/channels/<name>": _pusher_call("{}/channels/presence-a"),
    "GET /apps/<app_id>/channels/<name>/users": _pusher_call("{}/channels/presence-a/users"),
    "POST /apps/<app_id>/users/<user_id>/terminate_connections": _pusher_call(
        "{}/users/me/terminate_connections", {}
    ),
    "POST /users/<user_id>/terminate_connections": _pusher_call("/users/me/terminate_connections", {}),
    "POST /api/v1/chats": Ask({"members": ["friend", "p0"], "title": "New"}),
    "PATCH /api/v1/chats/<chat_id>": Ask({"title": "New"}),
    "DELETE /api/v1/chats/<chat_id>": _spare_chat,
    "POST /api/v1/chats/<chat_id>/members": Ask({"add": ["stranger"]}),
    "PATCH /api/v1/chats/<chat_id>/members/<user_id>": Ask({"role": "owner"}, _FRIEND),
    "DELETE /api/v1/chats/<chat_id>/members/<user_id>": Ask(path=_FRIEND),
    "POST /api/v1/chats/<chat_id>/accept": _chat_request,
    "POST /api/v1/chats/<chat_id>/decline": _chat_request,
    "POST /api/v1/chats/<chat_id>/read": lambda it: Ask({"message_id": str(it.message_id)}),
    "POST /api/v1/chats/<chat_id>/messages": Ask({"content": "Hello, @friend"}),
    "POST /api/v1/chats/<chat_id>/notices": Ask({"content": "Hello"}),
    "POST /api/v1/chats/<chat_id>/attachments": lambda it: Ask({"file": it.picture()}),
    "GET /api/v1/messages/search": Ask(query={"q": WORD}),
    "PATCH /api/v1/messages/<message_id>": Ask({"content": "New"}),
    "POST /api/v1/messages/<message_id>/append": lambda it: Ask({"offset": 0, "text": "Hi"}, it.open_card()),
    "POST /api/v1/messages/<message_id>/stop": lambda it: Ask(path=it.open_card()),
    "POST /api/v1/messages/<message_id>/actions/<action>": lambda it: Ask(
        path=it.open_card() | {"action": "yes"}
    ),
    "GET /api/v1/attachments/<attachment_id>/file": _linked_file,
    "POST /api/v1/reports": lambda it: Ask(
        {"entity": {"type": "message", "id": str(it.chat.messages.order_by("seq")[0].id)}, "reason": "spam"}
    ),
    "POST /api/v1/reports/<report_id>/resolve": Ask({"outcome": "dismissed"}),
    "GET /api/v1/reports/<report_id>/files/<file_id>": lambda it: Ask(path=it.reported_file()),
    "GET /admin/reports/report/files/<file_id>/": lambda it: Ask(path=it.reported_file()),
    "GET /admin/accounts/user/<id>/password/": Ask(path={"id": "me"}),
    "GET /admin/section/<slug>/": Ask(path={"slug": "internals"}),
    "GET /admin/timeline/": Ask(query={"person": "me"}),
    "GET /admin/autocomplete/": Ask(
        query={"app_label": "community", "model_name": "post", "field_name": "author", "term": "p1"}
    ),
    "GET /login/": Ask(login=None),
    "POST /login/": Ask({"username": "me", "password": PASSWORD}, login=None),
    "GET /signup/": Ask(login=None),
    "POST /signup/": Ask({"username": "new", "email": "new@example.com", "password": PASSWORD}, login=None),
    "POST /password-reset/": Ask({"email": "me@example.com"}, login=None),
    "GET /password-reset/<uidb64>/<token>/": lambda it: Ask(path=it.reset_link(), login=None),
    "POST /settings/profile/": Ask({"display_name": "New", "timezone": "UTC", "locale": "en"}),
    "POST /settings/password/": Ask(
        {"old_password": PASSWORD, "new_password1": _NEW_PASSWORD, "new_password2": _NEW_PASSWORD}
    ),
    "POST /settings/email/": Ask({"email": "new@example.com", "password": PASSWORD}),
    "POST /settings/data/": Ask({"password": PASSWORD}, login="friend"),
    "POST /settings/blocked/": Ask({"username": "friend"}),
    "POST /settings/blocked/remove/": Ask({"user": "p1"}),
    "POST /inbox/read-all/": Ask({"up_to_seq": 10**9}),
    "POST /inbox/seen/": Ask({"up_to_seq": 10**9}),
    "POST /inbox/selected/": lambda it: Ask({"action": "archive", "selected": _twenty_ids()}),
    "POST /inbox/undo/": _undo,
    "POST /inbox/<notification_id>/": Ask({"action": "read"}),
    "POST /settings/": Ask({"email_frequency": "never", "digest_time": "08:00", "digest_weekday": 0}),
    "POST /settings/privacy/": Ask({"strangers": "allow"}),
    "POST /settings/quiet/": Ask(
        {"quiet_hours_start": "22:00", "quiet_hours_end": "07:00", "timezone": "UTC"}
    ),
    "POST /settings/quiet/pause/": Ask({"span": "hour"}),
    "POST /settings/quiet/unmute/": Ask({"target": Subjects.target}),
    "POST /settings/devices/log-out/": lambda it: Ask({"login": it.login_id}),
    "POST /settings/devices/disconnect/": lambda it: Ask({"connection": it.connection_id}),
    "POST /settings/devices/remove-push/": lambda it: Ask({"device": it.device_id}),
    "GET /unsubscribe/address/<token>": _unsubscribe_address,
    "POST /unsubscribe/address/<token>": _unsubscribe_address,
    "GET /unsubscribe/<token>": _unsubscribe,
    "POST /unsubscribe/<token>": _unsubscribe,
    "GET /read/<notification_id>": _reading_link,
    "GET /choose/<notification_id>/<action>/<signature>": lambda it: Ask(path=it.choice_link()),
    "POST /choose/<notification_id>/<action>/<signature>": lambda it: Ask(path=it.choice_link()),
    "POST /chat/new/": Ask({"user": ["friend", "p0"], "title": "New"}),
    "GET /chat/people/": Ask(query={"q": "per"}),
    "GET /chat/search/": Ask(query={"q": WORD}),
    "POST /chat/messages/<message_id>/edit/": Ask({"content": "New"}),
    "POST /chat/messages/<message_id>/react/": Ask({"add": Subjects.emoji}),
    "POST /chat/<chat_id>/send/": Ask({"content": "Hello"}),
    "POST /chat/<chat_id>/add/": Ask({"user": "stranger"}),
    "POST /chat/<chat_id>/rename/": Ask({"title": "New"}),
    "POST /chat/<chat_id>/mute/": Ask({"muted": "on"}),
    "POST /chat/<chat_id>/remove/": Ask({"user": "friend"}),
    "POST /chat/<chat_id>/role/": Ask({"user": "friend", "role": "owner"}),
    "POST /chat/<chat_id>/accept/": _chat_request,
    "POST /chat/<chat_id>/decline/": _chat_request,
    "POST /report/<entity_type>/<entity_id>/": Ask({"reason": "spam"}),
    "POST /posts/": Ask({"text": "Hello, @friend"}),
    "POST /posts/<post_id>/comments/": Ask({"text": "Hello"}),
    "POST /comments/<comment_id>/replies/": Ask({"text": "Hello"}),
    "POST /groups/new/": Ask({"name": "New"}),
    "POST /groups/<group_id>/posts/": Ask({"text": "Hello"}),
    "POST /groups/<group_id>/invite/": Ask({"username": "stranger"}),
    "POST /groups/<group_id>/join/": _invitation,
    "POST /groups/<group_id>/decline/": _invitation,
    "GET /groups/<group_id>/mentions/": Ask(query={"q": "p"}),
    "GET /mentions/": Ask(query={"q": "p"}),
    "POST /people/<user_id>/follow/": Ask(path=_FRIEND),
    "POST /people/<user_id>/block/": Ask(path=_FRIEND),
}

# Each of a list's filters is timed by itself, with these values. A filter that is missing fails the sweep.
FILTERS: dict[str, Any] = {
    **dict.fromkeys(("limit", "cursor", "token", "q"), ()),
    **dict.fromkeys(("archived", "grouped", "held", "snoozed", "requests", "notices"), ("true",)),
    "unread": ("true", "false"),
    "thumbnail": ("true",),
    "after": (1,),
    "before": (50,),
    "around": ("unread",),
    "since": ("2020-01-01T00:00Z",),  # It is part of a name that must be the same at both sizes.
    "tenant": (TENANT,),
    "type": ("mention",),
    "user": ("me",),
    "address": ("guest@example.org",),
    **dict.fromkeys(("key", "cancel_key", "category", "schedule"), ("order-7",)),
    "channel": ("email", "in_app"),
    "reason": ("muted_type",),
    "event": ("user.offline",),
    "group": ("00000000-0000-7000-8000-000000000000",),
    "chat": lambda it: it.chat_id,
    "send": lambda it: it.send_id,
    "notification": lambda it: it.notification_id,
}
# A call that users may make is asked with a key for these filters.
KEYS_FILTERS = {"GET /api/v1/chats": {"key", "user"}}
# Pages do not declare their filters, so these are listed by hand.
PAGE_FILTERS: dict[str, Json] = {"GET /": {"show": "following"}, "GET /people/": {"q": "p1"}}

SOCKET_COMMANDS: dict[str, Callable[[Subjects], Json]] = {
    "chat:create": lambda it: {"members": ["friend", "p0"], "title": "New"},
    "chat:update": lambda it: {"chat_id": it.chat_id, "title": "New"},
    "chat:members": lambda it: {"chat_id": it.chat_id, "add": ["stranger"]},
    "chat:role": lambda it: {"chat_id": it.chat_id, "role": "owner", **_FRIEND},
    "chat:leave": lambda it: {"chat_id": it.chat_id},
    "chat:accept": Subjects.chat_request,
    "chat:decline": Subjects.chat_request,
    "chat:read": lambda it: {"chat_id": it.chat_id, "message_id": it.message_id},
    "typing": lambda it: {"chat_id": it.chat_id},
    "message:stop": Subjects.open_card,
    "message:act": lambda it: it.open_card() | {"action": "yes"},
    "message:send": lambda it: {"chat_id": it.chat_id, "content": "Hello"},
    "message:edit": lambda it: {"message_id": it.message_id, "content": "New"},
    "message:delete": lambda it: {"message_id": it.message_id},
    "message:hide": lambda it: {"message_id": it.message_id},
    "message:react": lambda it: {"message_id": it.message_id, "emoji": it.emoji},
}
# The gateway answers these itself. They are sent in this order.
GATEWAY_COMMANDS: dict[str, Json] = {
    "subscribe:room": {"room": ROOM},
    "room:publish": {"room": ROOM, "event": "moved", "data": {}},
    "ack": {"room": ROOM, "seq": 1},
    "unsubscribe:room": {"room": ROOM},
    "ping": {},
}

_WHEN = _NOW.isoformat()
COMMANDS: dict[str, Callable[[Subjects], list[str]]] = {
    "apikey": lambda it: ["list"],
    "backup": lambda it: [it.new_file(".tar.gz")],
    "createsuperuser": lambda it: ["--noinput", "--username=root", "--email=root@example.com"],
    "demo": lambda it: ["--force"],
    "import_members": lambda it: [it.csv_file("room user", ((ROOM, f"p{number}") for number in _MANY))],
    "import_messages": lambda it: [
        it.csv_file(
            "id chat members sender content created_at",
            ((number, "old", "me,friend", "me", "Hello", _WHEN) for number in _MANY),
        )
    ],
    "import_notifications": lambda it: [
        it.csv_file(
            "id recipient type message created_at",
            ((number, f"p{number}", "system", "Hello", _WHEN) for number in _MANY),
        )
    ],
    "import_users": lambda it: [it.csv_file("id", ((f"new{number}",) for number in _MANY))],
    "pusher_app": lambda it: ["list"],
    "repeat_erasures": lambda it: ["--dry-run"],
    "send_notification": lambda it: ["--to=me", "--message=Hello"],
}

LEFT_OUT = {
    "socket pong": "It has no answer.",
    "belfry serve": "It does not end.",
    "belfry runserver": "It does not end.",
    "belfry worker": "It does not end.",
    "belfry restore": "It needs an empty database.",
    "belfry move_to_postgresql": "It needs an embedded site's data, and an empty database.",
    "POST /api/v1/channels/<channel>/test": "It waits for an outside provider.",
    "POST /settings/channels/": "It waits for an outside provider.",
    **{
        f"{method} /hooks/{path}": "It needs an outside provider's account."
        for method in ("GET", "POST")
        for path in ("email/<provider>/tracking", "sms/twilio")
    },
    "GET /admin/logout/": "It is Django's own.",
    "GET /admin/<url>": "It is Django's page for an unknown address.",
}
# These are meant to take longer as their subject grows.
READ_EVERYTHING = {
    "GET /api/v1/users/<user_id>/export",
    "POST /settings/data/export/",
    *(f"belfry {name}" for name in ("backup", "doctor", "recount", "reindex", "retention")),
}
