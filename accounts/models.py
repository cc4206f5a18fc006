import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Upper
from django.utils.crypto import salted_hmac
from django.utils.timezone import now

from accounts.fields import FoldedField
from accounts.validators import (
    validate_avatar,
    validate_id,
    validate_locale,
    validate_phone,
    validate_timezone,
)
from core.ids import MAX_ID_LENGTH, new_id, new_text_id
from core.text import link_schemes

MAX_NAME_LENGTH = 150


def new_stamp() -> str:
    return secrets.token_hex(8)


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save(force_insert=True)
        return user

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(username, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    id = models.CharField(
        primary_key=True, max_length=MAX_ID_LENGTH, default=new_text_id, validators=[validate_id]
    )
    username = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    display_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    folded_username = FoldedField(source="username", db_default="", editable=False)
    folded_name = FoldedField(source="display_name", db_default="", editable=False)
    email = models.EmailField(blank=True)
    phone = models.CharField(  # noqa: DJ001
        max_length=16, null=True, blank=True, validators=[validate_phone], help_text="Such as +14155550123."
    )
    avatar_url = models.CharField(  # noqa: DJ001
        "avatar URL", max_length=link_schemes.MAX_LENGTH, null=True, blank=True, validators=[validate_avatar]
    )
    data = models.JSONField(
        default=dict, db_default={}, blank=True, help_text="For templates and the backend."
    )
    timezone = models.CharField(max_length=64, default="UTC", validators=[validate_timezone])
    locale = models.CharField(max_length=35, default="en", validators=[validate_locale])
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=now, editable=False)
    # Tokens and sessions carry the stamp, so a new one ends them all.
    stamp = models.CharField(max_length=16, default=new_stamp, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False, help_text="When the stamp last changed.")

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]  # This is what `createsuperuser` asks for.

    class Meta:
        indexes = [
            models.Index(Upper("email"), name="user_by_email"),
            models.Index(fields=["folded_username"], name="user_by_folded_username"),
            models.Index(fields=["timezone"], name="user_by_timezone"),
        ]

    def __str__(self) -> str:
        return self.display_name or self.username

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        value = f"{self.password}:{self.stamp}"
        return salted_hmac("accounts.User.session", value, secret=secret, algorithm="sha256").hexdigest()


class Scope(models.TextChoices):
    USERS = "users", "Create, change, export and erase users, and manage suppressions"
    TOKENS = "tokens", "Issue and revoke user tokens"
    NOTIFICATIONS = "notifications", "Send, retract and inspect notifications"
    ROOMS = "rooms", "Define rooms and Pusher apps, manage members and publish events"
    CHAT = "chat", "Create, read and govern chats, and post on a user's behalf"
    CONNECTIONS = "connections", "List and close connections"
    WEBHOOKS = "webhooks", "Manage webhooks"
    METRICS = "metrics", "Read metrics"
    REPORTS = "reports", "Read and resolve reports"


class ApiKey(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=16, editable=False, help_text="The key's first characters.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField(null=True, blank=True, help_text="Empty for all scopes, later ones included.")
    created_at = models.DateTimeField(default=now, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    def allows(self, scope: str) -> bool:
        return self.scopes is None or scope in self.scopes


class Login(models.Model):
    """This is a browser's session or an app's tokens, as its user sees it in their list.

    It grants nothing itself.
    """

    id = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="logins")
    stamp = models.CharField(max_length=16, help_text="The user's. Once they have another, it has ended.")
    session_key = models.CharField(max_length=40, blank=True, editable=False)
    platform = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=now, editable=False)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Login of {self.user_id}"


class EndedLogin(models.Model):
    """This records a logout. It is kept until the login's tokens would have expired anyway."""

    id = models.CharField(primary_key=True, max_length=64)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.id


class Block(models.Model):
    blocker = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    # Any id can be blocked, since a refusal would tell which ids exist.
    blocked = models.ForeignKey(User, models.CASCADE, related_name="blocked_by", db_constraint=False)
    was_visible = models.BooleanField(
        default=True,
        db_default=True,
        editable=False,
        help_text="The blocker could see this person then, so their list of blocks keeps the name.",
    )
    seen_as = models.JSONField(
        null=True,
        editable=False,
        help_text="The person's name and picture at that time. The blocker sees no later ones.",
    )
    created_at = models.DateTimeField(default=now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blocker", "blocked"], name="block_once"),
            models.CheckConstraint(condition=~models.Q(blocker=models.F("blocked")), name="block_another"),
        ]

    def __str__(self) -> str:
        return f"{self.blocker_id} blocks {self.blocked_id}"


class Erasure(models.Model):
    """This records that an id was erased, so that no import brings it back."""

    digest = models.CharField(primary_key=True, max_length=64, help_text="SHA-256 of the id.")
    unfinished_id = models.CharField(
        max_length=MAX_ID_LENGTH,
        blank=True,
        db_index=True,
        help_text="The id, until the erasure is complete.",
    )
    requested_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return self.digest[:12]
