"""A member's choice among a message's actions."""

from accounts.models import User
from chat import events
from chat.models import Choice, Message
from chat.selectors.sight import describe_choice
from chat.services import guards, messages
from core.db.transactions import atomic
from core.errors import Conflict, NotFound
from notifications.transports.webhooks import events as webhooks
from realtime.events import log

WEBHOOK = "message.action"


@atomic
def take_action(user: User, message: Message, *, action: str) -> None:
    """The first choice stands. The same again is harmless, and another raises Conflict."""
    chat = message.chat
    guards.lock(chat, [user.id])
    messages.reload(message)
    messages.require_not_deleted(message)
    if not any(offered["id"] == action for offered in message.actions or ()):
        raise NotFound("This message has no such action.", code="unknown_action")
    if earlier := message.choices.filter(user=user).first():
        if earlier.action != action:
            raise Conflict("Another choice has already been made.", code="action_taken")
        return
    guards.speak(chat, user)
    choice = Choice.objects.create(message=message, user=user, action=action)
    log.append([events.acted(choice)])
    # It stands alone, since the backend must hear of a choice even if the message is deleted.
    about = {
        "id": message.id,
        "chat_id": chat.id,
        "chat_key": chat.key or None,
        "tenant": chat.tenant or None,
        "user_id": user.id,
        "action": action,
        "action_taken": describe_choice(choice),
    }
    webhooks.emit(WEBHOOK, [(user.id, about)])
