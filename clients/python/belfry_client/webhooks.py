from collections.abc import Mapping
from datetime import datetime

from standardwebhooks import Webhook, WebhookVerificationError

from belfry_client.base import Json, Model
from belfry_client.errors import BelfryError


class WebhookEvent(Model):
    id: str
    """The same in each repeat of a call."""
    type: str
    timestamp: datetime
    data: Json


def verify_webhook(body: bytes | str, headers: Mapping[str, str], secret: str) -> WebhookEvent:
    """Returns the event in a webhook call.

    Give it the body exactly as it arrived. It raises BelfryError if the call is not Belfry's, or is more than
    5 minutes old.
    """
    verifier, named = Webhook(secret), {name.lower(): value for name, value in headers.items()}
    try:
        event = verifier.verify(body, named)
    except (WebhookVerificationError, ValueError, OverflowError) as error:
        raise BelfryError(f"The webhook is not genuine: {error}", status=400, code="bad_signature") from None
    return WebhookEvent(**event | {"id": named["webhook-id"]})
