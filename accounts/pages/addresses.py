"""An email address is not verified, and several accounts may have the same. So its owner is told."""

from contextlib import suppress

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from accounts import hooks
from accounts.models import User
from accounts.selectors import users_with_email
from core.errors import Busy, RateLimited
from core.http import thread_pools
from core.throttling import limits, rates


def tell_owner(newcomer: User) -> None:
    """Emails the owner of an address that a newcomer has given too.

    The page says nothing of it, or anyone could learn who has an account.
    """
    if not (newcomer.email and settings.BELFRY_EMAIL_CONFIGURED):
        return
    sharing = users_with_email(newcomer.email).exclude(id=newcomer.id)
    owner = sharing.filter(is_active=True).order_by("created_at").first()
    if owner is None or any(hooks.mail_is_stopped(owner.email)):
        return
    site = settings.BELFRY_PUBLIC_URL
    context = {"owner": owner, "newcomer": newcomer, "site": site, "reset": site + reverse("password-reset")}
    with translation.override(owner.locale.replace("_", "-")), suppress(RateLimited, Busy):
        limits.spend(rates.password_reset(), owner.email.lower())
        thread_pools.move_to(thread_pools.MAIL)
        subject = translation.gettext("Another account has your email address")
        text = render_to_string("accounts/shared_address.txt", context)
        send_mail(subject, text, None, [owner.email], fail_silently=True)
