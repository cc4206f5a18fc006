from django.db import models

MAX_TYPE_LENGTH = 64
MAX_TEMPLATE_LENGTH = 500


class Priority(models.IntegerChoices):
    """Celery's own numbers."""

    CRITICAL = 0
    HIGH = 1
    NORMAL = 2
    LOW = 3


def in_app_only() -> list[str]:
    return ["in_app"]


class NotificationType(models.Model):
    """A type that an adopter added. The built-in ones are in `notifications.catalog`."""

    key = models.CharField(primary_key=True, max_length=MAX_TYPE_LENGTH)
    label = models.CharField(max_length=100, blank=True, help_text="Its name in the settings.")
    template = models.CharField(max_length=MAX_TEMPLATE_LENGTH, help_text="Such as: {actor} shipped {title}")
    translations = models.JSONField(default=dict, blank=True, help_text="A template for each other language.")
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    grouped = models.BooleanField(default=False, help_text="Those on one entity read as one.")
    channels = models.JSONField(
        default=in_app_only, blank=True, help_text="On unless the user says otherwise."
    )

    def __str__(self) -> str:
        return self.key
