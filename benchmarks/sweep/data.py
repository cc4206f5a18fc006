"""A site in use, as one busy person sees it. Everything in it grows in step, by units.

The usual size is ten units: 1,000 users with 10,000 notifications between them. The busy person has 300
notifications and 20 chats. One of those has 100 members and 1,000 messages.
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts import services as accounts
from accounts.models import Login, User
from chat.models import Chat, Message
from chat.services import chats, members, reactions
from chat.services.sending import MessageDraft, send_messages
from community.models import Comment, Follow, Group, Like, Post
from community.services import groups, posts
from core.db import sql
from core.db.batches import batched
from notifications import services as notifications
from notifications import tasks
from notifications.schedules.services import define_schedule
from notifications.transports.models import CallState, Webhook, WebhookCall
from notifications.transports.webhooks.services import create_webhook
from pusher_protocol.services.apps import create_app
from realtime.services import kinds, rooms
from realtime.services.events import Publication, publish_lists
from reports.services import create_report

PASSWORD = "a long password for the sweep"
ROOM, TENANT, TYPE, WORD = "team:1", "acme", "order_shipped", "meeting"

_USERS_A_UNIT = 100
SCHEDULE = {
    "send": {"type": "system", "message": "Plan your week", "everyone": True},
    "start": "2099-01-05T09:00",
    "timezone": "recipient",
    "rule": "FREQ=WEEKLY",
}


class Data:
    """Finds what `grow` has made."""

    app_id = "1"

    def __init__(self, site_url: str) -> None:
        self.site_url = site_url

    @property
    def me(self) -> User:
        return User.objects.get(id="me")

    @property
    def friend(self) -> User:
        return User.objects.get(id="friend")

    @property
    def chat(self) -> Chat:
        return Chat.objects.get(title="Everyone")

    @property
    def group(self) -> Group:
        return Group.objects.get(name="Everyone")

    @property
    def post(self) -> Post:
        return Post.objects.get(text="The first post")

    @property
    def comment(self) -> Comment:
        return Comment.objects.get(text="The first comment")

    @cached_property
    def webhook_id(self) -> UUID:
        return Webhook.objects.get().id

    def grow(self, start: int, stop: int) -> None:
        if not start:
            self._found()
        units = stop - start
        people = [f"p{number}" for number in range(start * _USERS_A_UNIT, stop * _USERS_A_UNIT)]
        for batch in batched(people, 1000):
            accounts.upsert_users(
                users={
                    name: {"display_name": f"Person {name}", "email": f"{name}@example.com"} for name in batch
                }
            )
        close = list(User.objects.filter(id__in=sql.among(people[::10])))
        self._grow_own_lists(people[1::100])
        self._grow_rooms(people)
        self._grow_notifications(people, range(start, stop))
        self._grow_chats(close, units)
        self._grow_community(close, units)
        tasks.drain()
        sql.execute("VACUUM ANALYZE")

    def _found(self) -> None:
        for name in ("me", "friend", "stranger"):
            fields = {"username": name, "email": f"{name}@example.com", "password": PASSWORD}
            accounts.upsert_user(user_id=name, fields=fields)
        User.objects.create_superuser("admin", id="admin")
        me, friend = self.me, self.friend
        kinds.define_kind(kind="item", visibility="public")
        rooms.define_room(room=ROOM, visibility="members", client_events=True)
        rooms.change_members(room=ROOM, add=["me", "friend"])
        notifications.define_tenant(tenant_id=TENANT, name="Acme")
        notifications.define_type(key=TYPE, template="Your order has shipped", category=TYPE)
        define_schedule(TYPE, SCHEDULE)
        chats.create_chat(creator=me, member_ids=["friend"], title="Everyone", by_backend=True)
        groups.join(user=friend, group_id=groups.create_group(founder=me, name="Everyone").id)
        posts.create_post(author=me, text="The first post")
        posts.add_comment(author=me, post=self.post, text="The first comment")
        create_app(name="Shop", id=self.app_id)
        create_webhook(url=f"{self.site_url}/hook", events=["notification.action"])

    def _grow_own_lists(self, people: Sequence[str]) -> None:
        me = self.me
        for person in people:
            accounts.block(blocker=me, blocked=person)
            notifications.mute(user=me, room=f"item:{person}")
            Login.objects.create(
                id=person, user=me, stamp=me.stamp, expires_at=timezone.now() + timedelta(days=1)
            )

    def _grow_rooms(self, people: Sequence[str]) -> None:
        for batch in batched(people[::2], 1000):
            rooms.change_members(room=ROOM, add=batch)
        events = [Publication(room, "happened", {}) for person in people for room in (ROOM, f"item:{person}")]
        for some in batched(events, 1000):
            transaction.atomic(publish_lists)([some])
        WebhookCall.objects.bulk_create(
            WebhookCall(
                webhook_id=self.webhook_id,
                event="user.online",
                user_id=person,
                ref={"user_id": person},
                state=CallState.SENT if number % 100 else CallState.FAILED,
            )
            for number, person in enumerate(people)
        )

    def _grow_notifications(self, people: Sequence[str], units: range) -> None:
        for number in range(10):
            for batch in batched(people, 1000):
                notifications.notify(type="system", message=f"News {number}", recipients=batch)
        later = (timezone.now() + timedelta(days=1)).isoformat()
        for unit in units:
            to_me = [
                {
                    "type": "like" if number % 3 else "comment",
                    "actor": people[-1 - number],
                    "entity": {"type": "post", "id": f"{unit}-{number // 6}"},
                    "recipients": ["me"],
                    **({"tenant": TENANT} if number % 2 else {}),
                    **({"within": ROOM} if number % 5 == 0 else {}),
                }
                for number in range(30)
            ]
            scheduled = [
                {"type": TYPE, "recipients": [person], "send_at": later, "cancel_key": f"{unit}-{person}"}
                for person in people[:10]
            ]
            notifications.notify_many(to_me + scheduled)
            if unit % 10 == 0:
                tasks.drain()

    def _grow_chats(self, people: Sequence[User], units: int) -> None:
        me, chat = self.me, self.chat
        members.change_members(actor=None, chat=chat, add=[person.id for person in people])
        drafts = [
            MessageDraft(person, chat, f"The {WORD} is at {number}, says {person}")
            for number in range(10)
            for person in people
        ]
        for person in people[: 2 * units]:
            direct, _ = chats.create_chat(creator=me, member_ids=[person.id], title="", by_backend=True)
            drafts += [MessageDraft(sender, direct, "Hello") for sender in (me, person) * 10]
        for batch in batched(drafts, 250):
            send_messages(batch)
        # Nobody has a device, so these jobs would alert nobody. They would only keep the worker busy.
        sql.execute("DELETE FROM chat_alertjob")
        for message in Message.objects.filter(chat=chat).order_by("-seq")[:units]:
            reactions.react(user=me, message=message, emoji="👍", active=True)
            entity = {"type": "message", "id": str(message.id)}
            create_report(reporter=self.friend, entity=entity, reason="spam")

    def _grow_community(self, people: Sequence[User], units: int) -> None:
        me, group, post, comment = self.me, self.group, self.post, self.comment
        rooms.change_members(room=group.room_id, add=[person.id for person in people])
        Like.objects.bulk_create(Like(post=post, user=person) for person in people)
        Follow.objects.bulk_create(Follow(follower=person, followed=me) for person in people)
        Follow.objects.bulk_create(Follow(follower=me, followed=person) for person in people)
        Comment.objects.bulk_create(
            Comment(room_id=comment.room_id, post=post, parent=comment, author=person, text="A reply")
            for person in people
        )
        for person in people[:units]:
            posts.create_post(author=person, text="A post")
            posts.create_post(author=person, text="A post in a group", group=group)
            posts.add_comment(author=person, post=post, text="A comment")
