"""Decides who gets an email's copies."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.people.email_addresses import canonical
from notifications.transports import suppressions
from notifications.transports.base import Notice
from notifications.transports.channels.bundles import Bundle


def without_suppressed(bundles: Sequence[Bundle], notices: Sequence[Notice]) -> list[Notice]:
    """Also leaves out an address that is named twice, for which SendGrid would refuse the whole email."""
    listed = suppressions.among_addresses(
        {copy for notice in notices for copy in (*notice.envelope.cc, *notice.envelope.bcc)}
    )

    def cleared(notice: Notice, recipient: str) -> Notice:
        named = {canonical(recipient)}
        cc: list[str] = []
        bcc: list[str] = []
        for kept, copies in ((cc, notice.envelope.cc), (bcc, notice.envelope.bcc)):
            for copy in copies:
                is_stopped = copy in listed and listed[copy].stops(required=notice.required)
                if not is_stopped and (address := canonical(copy)) not in named:
                    named.add(address)
                    kept.append(copy)
        return replace(notice, envelope=replace(notice.envelope, cc=cc, bcc=bcc))

    return [
        cleared(notice, bundle.alerts[0].user.email) if notice.envelope.cc or notice.envelope.bcc else notice
        for bundle, notice in zip(bundles, notices, strict=True)
    ]
