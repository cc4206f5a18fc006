"""Names the variables of a type's templates that a send has no value for.

It tries the templates when it is asked. So sending pays nothing, and it can answer before an email is due.
"""

from collections.abc import Iterable, Iterator, Sequence

from django.utils import timezone, translation

from accounts.models import User
from core.text.jsontext import Json
from core.text.languages import language_for
from notifications import catalog, email_templates, revisions, wording
from notifications.engine.drafts import Draft
from notifications.models import AddressRecipient, Content, Notification, Send
from notifications.selectors.addresses import addresses_among
from notifications.transports.inbox.notice_writer import NoticeWriter

_MAX_READERS = 20
_UNKNOWN_OF_NOBODY = ("user.avatar_url", "user.data", "user.phone")


def made_up_reader(locale: str = "") -> User:
    reader = User(id="example", username="ada", display_name="Ada Example", email="ada@example.com")
    reader.locale = locale or reader.locale
    return reader


def in_send(send: Send) -> list[str]:
    """A send whose notifications are gone may have lost its words and data too, so it tells nothing."""
    if not _may_lack(send.content) or send.content.has_expired(timezone.now()):
        return []
    reached = [*Notification.objects.filter(content=send.id).values_list("user", flat=True)[:_MAX_READERS]]
    if send.finished_at and not reached:
        return []
    ids = reached or send.recipients[:_MAX_READERS]
    addresses = addresses_among((recipient_id, send.id) for recipient_id in ids)
    return for_readers(send.content, _readers(ids, addresses.values()))


def in_draft(draft: Draft, content: Content, recipient_ids: Sequence[str]) -> list[str]:
    if not _may_lack(content):
        return []
    ids = recipient_ids[:_MAX_READERS]
    addresses = [
        AddressRecipient(recipient_id=key, **draft.addresses[key]) for key in ids if key in draft.addresses
    ]
    return for_readers(content, _readers(ids, addresses))


def for_readers(content: Content, readers: Sequence[User], *, locale: str = "") -> list[str]:
    """Without readers it takes a made-up one, who has this locale."""
    declared = _type_of(content)
    sample = Notification(content=content, actor_id=content.actor_id)
    writer = NoticeWriter([sample])
    names, emails = set[str](), {}
    for reader in readers or [made_up_reader(locale)]:
        translated = declared.in_language(reader.locale)
        names |= wording.missing(content, translated)
        if translated.email:
            with translation.override(language_for(reader.locale)):
                values = writer.template_values(sample, reader)
            # A send is polled, so one reader stands for all who have the same language and fields.
            emails[reader.locale, frozenset(_filled(values["user"]))] = translated.email, values
    names |= email_templates.missing(emails.values())
    return sorted(name for name in names if readers or not name.startswith(_UNKNOWN_OF_NOBODY))


def _filled(fields: Json, path: str = "") -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _filled(value, f"{path}{name}.")
        elif value is not None:
            yield path + name


def _type_of(content: Content) -> catalog.Type:
    """Mending a template does not mend what was sent under it."""
    [declared] = revisions.types_at([(content.type, content.revision)]).values()
    return declared


def _may_lack(content: Content) -> bool:
    """Spares most sends the look at their readers."""
    declared = _type_of(content)
    return bool(declared.email or declared.translations or wording.missing(content, declared))


def _readers(ids: Sequence[str], addresses: Iterable[AddressRecipient]) -> list[User]:
    return [*User.objects.filter(id__in=ids), *(address.as_reader() for address in addresses)]
