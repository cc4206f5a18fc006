"""Gives each email its envelope: the sender, the copies, the headers, the attachments and the thread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from django.conf import settings

from accounts.people.email_addresses import canonical
from core.db.sql import among
from notifications import models
from notifications.transports import suppressions
from notifications.transports.base import Attachment, Envelope, Notice, topic_for
from notifications.transports.channels.bundles import Bundle

_MAX_LOADED_BYTES = 30 * 1024 * 1024  # One claim holds no more attachments than this in memory.
_ATTEMPTS_FOR_COPIES = 4  # By default they take about six minutes, which outlasts most greylisting.


def beyond_memory(bundles: Sequence[Bundle]) -> list[Bundle]:
    """Returns those whose attachments must wait for a later claim."""
    send_ids = [bundle.alerts[0].notice.send_id for bundle in bundles]
    if not any(bundle.alerts[0].notice.has_enclosures for bundle in bundles):
        return []
    envelopes = models.Envelope.objects.filter(id__in=among({*filter(None, send_ids)}, "uuid"))
    sizes: dict[UUID | None, int] = dict(envelopes.values_list("id", "size"))
    total, left_out = 0, set()
    for send_id in dict.fromkeys(send_ids):
        total += sizes.get(send_id, 0)
        if total > _MAX_LOADED_BYTES and sizes.get(send_id):
            left_out.add(send_id)
    return [bundle for bundle, send_id in zip(bundles, send_ids, strict=True) if send_id in left_out]


def with_envelopes(
    bundles: Sequence[Bundle], notices: Sequence[Notice], unsaved: Sequence[models.Envelope] = ()
) -> list[Notice]:
    """Takes two queries at most. The emails of one send share one copy of its attachments."""
    sources = [bundle.alerts[0].notice for bundle in bundles]
    send_ids = {source.send_id for source, notice in zip(sources, notices, strict=True) if notice.template}
    stored = models.Envelope.objects.filter(id__in=among(send_ids, "uuid")) if send_ids else ()
    of_sends: Mapping[UUID | None, Envelope] = {row.id: _from_row(row) for row in (*stored, *unsaved)}
    tenants = models.Tenant.objects.in_bulk({notice.tenant_id for notice in notices} - {None})
    patience = min(_ATTEMPTS_FOR_COPIES, settings.BELFRY_ALERT_ATTEMPTS - 1)

    def envelope(bundle: Bundle, source: Notice, notice: Notice) -> Envelope:
        tenant = tenants.get(notice.tenant_id) or models.Tenant(email_from="", email_reply_to="")
        # A list of notifications belongs to no one send or type.
        given = of_sends.get(source.send_id, Envelope()) if notice.template else Envelope()
        usual = source.envelope if notice.template else Envelope()
        return replace(
            given,
            sender=given.sender or usual.sender or tenant.email_from,
            reply_to=given.reply_to or usual.reply_to or tenant.email_reply_to,
            waits_for_copies=usual.waits_for_copies and bundle.alerts[0].attempts < patience,
            thread=_thread(bundle),
        )

    return [
        replace(notice, envelope=envelope(bundle, source, notice))
        for bundle, source, notice in zip(bundles, sources, notices, strict=True)
    ]


def without_suppressed_copies(bundles: Sequence[Bundle], notices: Sequence[Notice]) -> list[Notice]:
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


def _from_row(row: models.Envelope) -> Envelope:
    return Envelope(
        sender=row.fields.get("from", ""),
        reply_to=row.fields.get("reply_to", ""),
        cc=row.fields.get("cc", ()),
        bcc=row.fields.get("bcc", ()),
        headers=row.fields.get("headers", {}),
        attachments=[
            Attachment(file["name"], file["content_type"], file["content"]) for file in row.attachments
        ],
    )


def _thread(bundle: Bundle) -> str:
    """An email about several entities belongs to the thread of none."""
    first = bundle.alerts[0].notice
    if first.entity and all(alert.notice.entity == first.entity for alert in bundle.alerts):
        return topic_for(first.tenant_id or "", first.entity)
    return ""
