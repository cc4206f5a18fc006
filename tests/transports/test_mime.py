"""The quick way of writing an email gives what Python's own parser reads back unchanged."""

import base64
import email
import email.policy

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from notifications.transports.base import Attachment, Envelope
from notifications.transports.providers.email import composing
from notifications.transports.providers.email.mime import HtmlMessage

pytestmark = pytest.mark.once

PIECES = ["a", "é", "鐘", " ", "\t", "=", "=3D", ".", "\n", "\r\n", "\r", "--", "From ", "x" * 999, "é" * 500]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def lines(text):
    return text.encode().rstrip(b"\r\n").splitlines()


@settings(max_examples=150, deadline=None, derandomize=True)
@given(text=TEXTS, html=TEXTS, file=st.binary(min_size=1, max_size=200))
@example(text="Hello", html="", file=b"\r\n")
def test_any_bodies_come_back(text, html, file):
    message = HtmlMessage("Hello", f"Hi {text}", to=["ada@example.com"])
    message.attach_alternative(html, "text/html")
    attachment = Attachment("a.bin", "application/octet-stream", base64.encodebytes(file).decode())
    composing.address(message, Envelope(attachments=[attachment]), domain="example.com")

    raw = message.message().as_bytes(linesep="\r\n")

    assert all(len(line) <= 998 and line.splitlines() in ([], [line]) for line in raw.split(b"\r\n"))
    read = email.message_from_bytes(raw, policy=email.policy.default)
    assert not [defect for part in read.walk() for defect in part.defects]
    assert lines(read.get_body(["plain"]).get_content()) == lines(f"Hi {text}")
    assert lines(read.get_body(["html"]).get_content()) == lines(html)
    assert [part.get_content() for part in read.iter_attachments()] == [file]
