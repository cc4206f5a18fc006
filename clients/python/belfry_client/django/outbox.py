"""Calls that commit or roll back with your data, and are sent afterwards, in order, once."""

import json
from collections.abc import Mapping
from typing import Any, Unpack

from django.db import router, transaction

from belfry_client import params
from belfry_client.django import configuration, sender
from belfry_client.django.flushing import flush
from belfry_client.django.models import Encoder, OutboxEntry

__all__ = ["end_session", "flush", "notify", "put_user", "retract"]


def notify(**send: Unpack[params.NewSendRequest]) -> None:
    _store(OutboxEntry.Call.NOTIFY, send)


def retract(**fields: Unpack[params.RetractionRequest]) -> None:
    _store(OutboxEntry.Call.RETRACT, fields)


def put_user(user: Any) -> None:
    """Makes one of your users known to Belfry, or updates them. Belfry skips recipients it does not know."""
    _store(OutboxEntry.Call.PUT_USER, configuration.profile_of(user))


def end_session(user_id: str, session: str) -> None:
    """Ends the tokens that were issued for this session, with their sockets and their push."""
    _store(OutboxEntry.Call.END_SESSION, {"id": user_id, "session": session})


def _store(call: str, fields: Mapping[str, Any]) -> None:
    OutboxEntry.objects.create(call=call, body=json.dumps(fields, cls=Encoder, allow_nan=False))
    transaction.on_commit(sender.wake, using=router.db_for_write(OutboxEntry), robust=True)
