from django.db import models
from django.utils import timezone

from accounts.models import User

MAX_TYPE_LENGTH = 64
MAX_TEMPLATE_LENGTH = 500

COMMUNITY_TYPES = (
    *("mention", "reply", "comment", "like", "follow"),
    *("group_invite", "group_join", "group_post"),
)


class Priority(models.IntegerChoices):
    """Celery's own numbers."""

    CRITICAL = 0
    HIGH = 1
    NORMAL = 2
    LOW = 3


def in_app_only() -> list[str]:
    return ["in_app"]


class NotificationType(models.Model):
    """A type that an adopter added, or their changes to a built-in one. See `notifications.catalog`."""

    key = models.CharField(primary_key=True, max_length=MAX_TYPE_LENGTH)
    label = models.CharField(max_length=100, blank=True, help_text="Its name in the settings.")
    template = models.CharField(
        max_length=MAX_TEMPLATE_LENGTH, blank=True, help_text="Such as: {actor} shipped {title}"
    )
    title = models.CharField(max_length=200, blank=True, db_default="", help_text="A template too.")
    grouped_template = models.JSONField(
        null=True, blank=True, help_text='As in {"one": "{actor} and {others} other …", "other": "…"}.'
    )
    email = models.JSONField(null=True, blank=True)
    translations = models.JSONField(
        default=dict, blank=True, help_text='By language: a template, or an object such as {"title": "…"}.'
    )
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    grouped = models.BooleanField(default=False, help_text="Those on one entity read as one.")
    channels = models.JSONField(
        default=in_app_only, null=True, blank=True, help_text="On unless the user says otherwise."
    )
    required = models.BooleanField(
        default=False, db_default=False, help_text="It goes at once, whatever its user has chosen."
    )
    dedupe_window = models.IntegerField(null=True, blank=True, help_text="Seconds; 0 for never.")
    delays = models.JSONField(
        default=dict, db_default={}, blank=True, help_text='Seconds, as in {"email": 600}.'
    )
    batch_window = models.IntegerField(
        null=True, blank=True, help_text="Seconds in which those about one entity make one alert."
    )
    throttle = models.JSONField(null=True, blank=True, help_text='As in {"limit": 5, "window": 3600}.')
    batch_key = models.CharField(
        max_length=MAX_TEMPLATE_LENGTH,
        blank=True,
        default="",
        db_default="",
        help_text="What a batch is about, in place of the entity. Such as: {data.project}",
    )
    digest = models.BooleanField(
        null=True, blank=True, help_text="Whether its email waits for the user's digest."
    )
    category = models.CharField(
        max_length=MAX_TYPE_LENGTH, blank=True, default="", db_default="", help_text="A key, such as billing."
    )
    listed = models.BooleanField(null=True, blank=True, help_text="Whether the settings pages show it.")
    revision = models.IntegerField(default=1, db_default=1, editable=False)

    def __str__(self) -> str:
        return self.key


class TypeRevision(models.Model):
    """A type as it once was. It outlives the type, since notifications keep its wording."""

    type = models.CharField(max_length=MAX_TYPE_LENGTH)
    number = models.IntegerField()
    definition = models.JSONField(help_text="The fields of its NotificationType.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "number"], name="type_revision_once")]

    def __str__(self) -> str:
        return f"{self.type}, revision {self.number}"


class Category(models.Model):
    """The name under which people choose for several types. A type may name a category that has no row."""

    key = models.CharField(primary_key=True, max_length=MAX_TYPE_LENGTH)
    label = models.CharField(max_length=100, blank=True, help_text="Its name in the settings.")
    translations = models.JSONField(default=dict, blank=True, help_text='As in {"de": "Abrechnung"}.')

    class Meta:
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.key


class Throttle(models.Model):
    """When a user lately got a type that is capped. With a key, `type` also holds a hash of its value."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    type = models.CharField(max_length=MAX_TYPE_LENGTH)
    times = models.JSONField(help_text="In seconds since 1970.")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "type"], name="throttle_once")]

    def __str__(self) -> str:
        return f"{self.type} for {self.user_id}"
