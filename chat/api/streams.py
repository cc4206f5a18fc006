"""Messages that a backend writes piece by piece."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.frequent import Call, Frequent
from chat import actions
from chat.api.base import ChatApiView, performs
from chat.api.inputs import AppendSerializer
from chat.api.outputs import AppendedSerializer, MessageSerializer
from chat.services import streams
from core.api.answers import Answer


def _read_append(call: Call, message_id: str) -> streams.Append:
    given = AppendSerializer.parse(call.data)
    return streams.Append(message_id, given["offset"], given["text"])


_FREQUENT_APPEND = Frequent(
    read=_read_append,
    service=streams.append_all,
    answer=lambda call, appended: Answer(appended),
    writes=True,
    unless=lambda call: bool(call.data.get("done") or settings.BELFRY_CHAT_CONTENT_POLICY),
)


class AppendView(ChatApiView):
    @extend_schema(
        summary="Add text to a streamed message", request=AppendSerializer, responses=AppendedSerializer
    )
    @performs(actions.APPEND, idempotent=False)
    @_FREQUENT_APPEND.beside
    def post(self, request: Request, message_id: str) -> Response:
        """A repeat is harmless. After a stop, the answer is 409 `stream_stopped`."""
        return self.perform()


class StopView(ChatApiView):
    @extend_schema(summary="Stop a streamed message", request=None, responses=MessageSerializer)
    @performs(actions.STOP, idempotent=False)
    def post(self, request: Request, message_id: str) -> Response:
        """It keeps the text so far."""
        return self.perform()
