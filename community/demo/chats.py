"""The demo's conversations."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from chat.models import Chat, Message
from chat.services.chats import create_chat
from chat.services.messages import send_message
from chat.services.positions import mark_read
from chat.services.reactions import react


def talk(people: dict[str, User]) -> None:
    mira, tomas, yuki, noor, felix = (people[name] for name in ("mira", "tomas", "yuki", "noor", "felix"))

    chat = _start(noor, mira)
    _say(chat, noor, 1510, "The key to the roof is under the blue pot.")
    mark_read(user=noor, chat=chat, message=_say(chat, mira, 1495, "Found it, thanks. Enjoy the weekend!"))

    chat = _start(yuki, felix, mira, tomas, title="Repair café crew")
    question = _say(chat, yuki, 64, "Eleven people have signed up for Saturday so far. Who brings what?")
    _say(chat, felix, 58, "I can open at half past nine and set up the tables.")
    _say(chat, mira, 41, "I'll bring the clamps and the wood glue.", answering=question)
    cake = _say(chat, tomas, 37, "And I'll bring cake, for whatever we *can't* fix 🍰")
    for user in (yuki, felix):
        mark_read(user=user, chat=chat, message=cake)
        react(user=user, message=cake, emoji="🎉")

    chat = _start(tomas, mira)
    _say(chat, tomas, 9, "Have you got a minute to look at a chair?")
    _say(chat, mira, 7, "Sure. What's wrong with it?")
    _say(chat, tomas, 4, "One leg has come clean off, and the joint is full of old glue.")
    _say(chat, tomas, 3, "Can that be saved by Saturday?")


def _start(creator: User, *others: User, title: str = "") -> Chat:
    return create_chat(creator=creator, member_ids=[user.id for user in others], title=title)[0]


def _say(
    chat: Chat, sender: User, minutes_ago: int, content: str, answering: Message | None = None
) -> Message:
    """The sender has read all that came before."""
    reply_to = str(answering.id) if answering else None
    message = send_message(sender=sender, chat=chat, content=content, reply_to=reply_to).message
    mark_read(user=sender, chat=chat, message=message)
    then = timezone.now() - timedelta(minutes=minutes_ago)
    chat.messages.filter(id=message.id).update(created_at=then)
    Chat.objects.filter(id=chat.id).update(active_at=then)
    return message
