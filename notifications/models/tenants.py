from django.db import models

from accounts.models import User
from core.ids import MAX_ID_LENGTH
from core.text import link_schemes


class Tenant(models.Model):
    """A workspace's branding and defaults. A send may name a tenant that has no row."""

    id = models.CharField(primary_key=True, max_length=MAX_ID_LENGTH)
    name = models.CharField(max_length=100, blank=True)
    logo_url = models.CharField("logo URL", max_length=link_schemes.MAX_LENGTH, blank=True)
    accent = models.CharField(max_length=7, blank=True, help_text="A colour, such as #4f46c8.")
    link_base_url = models.CharField(
        "link base URL",
        max_length=link_schemes.MAX_LENGTH,
        blank=True,
        help_text="For relative links in push and email.",
    )
    email_from = models.CharField(
        "sender of email",
        max_length=400,
        blank=True,
        db_default="",
        help_text="As in: Acme <hello@acme.example>",
    )
    email_reply_to = models.CharField("Reply-To of email", max_length=400, blank=True, db_default="")
    channels = models.JSONField(
        default=dict, blank=True, help_text='Defaults, as in {"like": {"push": true}}.'
    )
    categories = models.JSONField(
        default=dict, db_default={}, blank=True, help_text='Defaults, as in {"billing": {"push": true}}.'
    )

    def __str__(self) -> str:
        return self.name or self.id


class TenantPreference(models.Model):
    """A user's choices for one tenant, which go before their own."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tenant_preferences", db_index=False)
    tenant = models.CharField(max_length=MAX_ID_LENGTH)
    muted_types = models.JSONField(
        null=True, blank=True, help_text="Empty while the user's own list applies."
    )
    channels = models.JSONField(default=dict, blank=True)
    categories = models.JSONField(default=dict, db_default={}, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "tenant"], name="tenant_preference_once")]

    def __str__(self) -> str:
        return f"{self.user_id} in {self.tenant}"
