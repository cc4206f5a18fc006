"""What one member has done with a message."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from chat.models.messages import Message

MAX_EMOJI_LENGTH = 32


class Reaction(models.Model):
    """One that is taken back keeps its row, to which its events refer."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="reactions", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    emoji = models.CharField(max_length=MAX_EMOJI_LENGTH)
    active = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "user", "emoji"], name="reaction_once")]

    def __str__(self) -> str:
        return self.emoji


class Choice(models.Model):
    """The one of a message's actions that a member chose."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="choices", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    action = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "user"], name="one_choice_a_member")]

    def __str__(self) -> str:
        return f"Choice of {self.user_id} on {self.message_id}"


class HiddenMessage(models.Model):
    """Deleted for one member."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    message = models.ForeignKey(Message, models.CASCADE, related_name="hidden")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "message"], name="hidden_once")]

    def __str__(self) -> str:
        return f"{self.message_id} hidden from {self.user_id}"
