"""Email addresses as callers write them: `ada@example.com`, or `Ada <ada@example.com>`."""

import re
from email.utils import formataddr, unquote
from typing import Any
from unicodedata import category

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts.people.email_addresses import canonical, with_ascii_domain
from core.text.jsontext import Json
from notifications import inputs
from notifications.inputs import Input
from notifications.models.emails import MAX_ADDRESS_LENGTH

MAX_LENGTH = 400
COPIES = ["cc", "bcc"]

_NAMED = re.compile(r'\s*(?P<name>"(?:[^"\\]|\\.)*"\s*|[^<>@"]*)<(?P<address>[^<>]*)>\s*')


def clean_line(value: Any, limit: int) -> str:
    """Checks text for a header. A mail program would decode `=?…?=` in it, line breaks included."""
    line = inputs.clean_text(value, limit, blank=False)
    if "=?" in line or any(category(character) in {"Cc", "Zl", "Zp"} for character in line):
        raise ValueError("Send one line of plain text, with no control characters and no '=?'.")
    return line


def clean_address(value: Any) -> str:
    address = clean_line(value, MAX_ADDRESS_LENGTH).strip()
    try:
        validate_email(address)
        with_ascii_domain(address)
    except (ValidationError, ValueError):
        raise ValueError("Send one email address, such as ada@example.com.") from None
    return address


def clean_mailbox(value: Any) -> str:
    """Returns it as it was written."""
    mailbox = clean_line(value, MAX_LENGTH)
    try:
        clean_address(address_of(mailbox))
    except ValueError:
        raise ValueError("Send one address, as in ada@example.com or Ada <ada@example.com>.") from None
    return mailbox


def address_of(mailbox: str) -> str:
    return (named["address"] if (named := _NAMED.fullmatch(mailbox)) else mailbox).strip()


def without_copies_to(address: str, email: Json) -> Json:
    """Returns a send's `email` with the address taken out of its cc and bcc."""
    return email | {
        name: [mailbox for mailbox in email[name] if canonical(mailbox) != canonical(address)]
        for name in COPIES
        if email.get(name)
    }


def for_header(mailbox: str) -> str:
    """Quotes the name, so that a comma in it does not start a second address."""
    name = unquote(named["name"].strip()) if (named := _NAMED.fullmatch(mailbox)) else ""
    return formataddr((name, with_ascii_domain(address_of(mailbox))))


ADDRESS = Input(clean_address, {"type": "string", "format": "email", "maxLength": MAX_ADDRESS_LENGTH})
MAILBOX = Input(clean_mailbox, inputs.text(MAX_LENGTH, blank=False).schema).explained(
    "As in ada@example.com, or Ada <ada@example.com>."
)
MAILBOX_OR_BLANK = Input(
    lambda value: value if value == "" else clean_mailbox(value), {**MAILBOX.schema, "minLength": 0}
)
