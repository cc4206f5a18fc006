"""Email addresses as mail servers take them: in ASCII."""

from contextlib import suppress
from email.utils import formataddr, parseaddr

import idna


def ascii_domain(domain: str) -> str:
    """Encodes the domain by IDNA 2008.

    Python and Django use IDNA 2003, which turns straße.example into strasse.example.

    Raises ValueError for a name that cannot exist.
    """
    if domain.isascii():
        return domain
    try:
        return idna.encode(domain, uts46=True).decode()
    except idna.IDNAError:
        # Names with symbols exist only under the older rules, which will do where they change no letter.
        older = domain.encode("idna")
        if older.decode("idna") != idna.uts46_remap(domain):
            raise
        return older.decode()


def canonical(mailbox: str) -> str:
    """Gives one spelling to `Ada <ADA@Bücher.example>` and `ada@xn--bcher-kva.example`."""
    local, at, domain = (parseaddr(mailbox)[1] if "<" in mailbox else mailbox.strip()).rpartition("@")
    with suppress(ValueError):
        domain = ascii_domain(domain)
    return f"{local}{at}{domain}".lower()


def with_ascii_domain(mailbox: str) -> str:
    """Encodes the domain of `ada@example.com` or `Ada <ada@example.com>`.

    It raises ValueError for an address that cannot be delivered to.
    """
    name, address = parseaddr(mailbox)
    if mailbox.isascii() or (address and address.isascii()):
        return mailbox
    local, _, domain = address.rpartition("@")
    if not (local and local.isascii()):
        raise ValueError("The part before the @ must be ASCII.")
    return formataddr((name, f"{local}@{ascii_domain(domain)}"))
