"""Shows what a send of a type would say, for the type's author. It stores nothing."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils import timezone, translation

from accounts.models import User
from core.errors import Conflict, Invalid, NotFound
from core.http import thread_pools
from core.ids import new_text_id
from core.text import languages
from core.text.jsontext import Json
from notifications import catalog, selectors
from notifications.email_templates import TemplateError
from notifications.engine import audience, drafts
from notifications.engine.envelopes import as_row
from notifications.engine.recipients import RECIPIENTS
from notifications.models import AddressRecipient, Channel, Envelope, Notification, Preference
from notifications.transports.base import Address, Notice, TransportError
from notifications.transports.channels import addressing, reasons
from notifications.transports.channels.bundles import Bundle
from notifications.transports.channels.email import EmailChannel
from notifications.transports.channels.registry import all_channels
from notifications.transports.inbox import missing
from notifications.transports.inbox.notice_writer import NoticeWriter
from notifications.transports.models import INBOX, Addressee, Alert
from notifications.transports.providers.email import layout


class Preview(NamedTuple):
    title: str | None
    message: str
    reader: User
    notice: Notice  # It is the email's.
    missing: list[str]

    def describe(self) -> Json:
        """The links that would act for the reader lead nowhere, so a preview gives no power over them."""
        email = layout.lay_out(self.reader, self.notice, unsubscribe_url="#")
        return {
            "title": self.title,
            "message": self.message,
            "email": email._asdict(),
            "missing": self.missing,
        }


def preview(key: str, /, *, locale: Any = None, **send: Any) -> Preview:
    """Words it as its first recipient would read it, or else a made-up user."""
    if key == catalog.MESSAGE or not (declared := catalog.defined_among([key]).get(key)):
        raise NotFound("There is no such type that can be sent.", code="unknown_type")
    if send.get("type") not in (None, key):
        raise Invalid.field("type", f"Leave it out, or give {key}.")
    if locale is not None and not (
        isinstance(locale, str) and len(locale) <= 35 and languages.TAG.fullmatch(locale)
    ):
        raise Invalid.field("locale", "Use a language tag, such as en or pt-BR.")
    has_audience = any(send.get(name) not in (None, False) for name in drafts.AUDIENCES)
    draft = drafts.parse_send(send | {"type": key} | ({} if has_audience else {"recipients": []}))
    known = _reader(next(iter(send.get("recipients") or ()), ""))
    reader = known or missing.made_up_reader()
    reader.locale = locale or reader.locale
    content = audience.unsaved_send(draft).content
    sample = Notification(user_id=reader.id, content=content, actor_id=content.actor_id)
    shown = selectors.describe(sample, locale=reader.locale)
    with translation.override(languages.language_for(reader.locale)):
        notice = NoticeWriter([sample]).write(sample, reader)
        alert = Alert(
            id=0,
            user_id=reader.id,
            source=INBOX,
            ref=new_text_id(),
            type=key,
            required=declared.required,
            created_at=timezone.now(),
        )
        alert.addressee = Addressee(reader, Preference())
        alert.notice = replace(notice, actions=[replace(button, choice_url="#") for button in notice.actions])
        try:
            bundle, unsaved = Bundle([alert]), Envelope(**as_row(content.id, draft.email))
            written = EmailChannel().write(bundle, alert.addressee)
            [notice] = addressing.with_envelopes([bundle], [written], [unsaved])
            # A test goes to its author alone.
            notice = replace(notice, envelope=replace(notice.envelope, cc=(), bcc=())).rendered()
        except TemplateError as error:
            raise Invalid.field(f"email.{error.path}", str(error), code="template_error") from None
    lacking = missing.for_readers(content, [known] if known else [], locale=reader.locale)
    return Preview(shown["title"], shown["message"], reader, notice, lacking)


def _reader(given: Any) -> User | None:
    """Returns the recipient as the send would leave them, without storing anything."""
    ids, users, addresses = RECIPIENTS.clean([given] if given != "" else [])
    for recipient_id, row in addresses.items():
        return AddressRecipient(recipient_id=recipient_id, **row).as_reader()
    reader = User.objects.filter(id__in=ids).first()
    for user_id, fields in users.items():
        reader = reader or User(id=user_id, username=user_id, password=UNUSABLE_PASSWORD_PREFIX)
        for name in fields.keys() - {"password"}:
            setattr(reader, name, fields[name])
    return reader


def send_test(made: Preview, *, to: User) -> None:
    """Makes one attempt at once. Raises Conflict with the reason if it does not go."""
    channel = all_channels()[Channel.EMAIL]
    if not (reason := channel.why_unreachable(to) if settings.BELFRY_OUTBOUND else "outbound_off"):
        transport = channel.transports()[-1]
        transport.prepare()
        thread_pools.move_to(thread_pools.MAIL)
        try:
            transport.send(Address(to, to.email), made.notice)
            return
        except TransportError as error:
            reason = error.reason
    raise Conflict(f"{reasons.sentence(reason, channel.name)}.", code=reason)
