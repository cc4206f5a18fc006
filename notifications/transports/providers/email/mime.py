"""Django's message, written out quickly.

Python's `email` package takes a step for each line of a body, and one for each character that it quotes.
For a large template or an attachment, that would be most of the cost of a mailing.
"""

import binascii
import copy
import secrets
from email.message import Message
from typing import Any

from django.core.mail import EmailMultiAlternatives, SafeMIMEMultipart

_MAX_LINE = 998  # RFC 5322


class HtmlMessage(EmailMultiAlternatives):
    """It has a text, one alternative in HTML, and any attachments as MIME parts in base64."""

    def message(self) -> Any:
        [(html, media_type)] = self.alternatives
        outline = copy.copy(self)
        outline.alternatives = []
        outline.attach_alternative("", media_type)
        built: Any = EmailMultiAlternatives.message(outline)
        _fill(next(part for part in built.walk() if part.get_content_type() == media_type), str(html))
        # Python would fold the unsubscribe link onto a line of its own, where simple readers miss it.
        built.policy = built.policy.clone(max_line_length=_MAX_LINE)
        built.__class__ = _Multipart
        return built


def _fill(part: Message, text: str) -> None:
    lines = text.encode().splitlines()
    body, encoding = b"\n".join(lines), "7bit" if text.isascii() else "8bit"
    if max(map(len, lines), default=0) > _MAX_LINE:
        body, encoding = binascii.b2a_qp(body), "quoted-printable"
    part.set_payload(body)
    part.replace_header("Content-Transfer-Encoding", encoding)


class _Multipart(SafeMIMEMultipart):
    def as_bytes(self, unixfrom: bool = False, linesep: str = "\n") -> bytes:  # type: ignore[override]
        """Python writes the headers and the boundaries, around marks that the bodies then replace."""
        mark, bodies = secrets.token_hex(16), list[bytes]()
        outline = SafeMIMEMultipart.as_bytes(_marked(self, mark, bodies), unixfrom, linesep)
        first, *others = outline.split(mark.encode())
        written = [first]
        for body, following in zip(bodies, others, strict=True):
            lines = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in body else body
            written += [lines.replace(b"\n", linesep.encode()), following]
        return b"".join(written)


def _marked(part: Any, mark: str, bodies: list[bytes]) -> Any:
    """Returns a copy with the mark in place of each body, and adds those to `bodies`."""
    marked = copy.copy(part)
    if part.is_multipart():
        marked.set_boundary(secrets.token_hex(16))
        marked.set_payload([_marked(inner, mark, bodies) for inner in part.get_payload()])
    else:
        is_raw = part["Content-Transfer-Encoding"] == "8bit"
        bodies.append(part.get_payload(decode=True) if is_raw else part.get_payload().encode())
        marked.set_payload(mark)
    return marked
