from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.base import ApiView, allow
from accounts.auth import body_limits
from accounts.logins import address_for_limits
from core.api import unread_input
from core.http import thread_pools
from core.throttling import limits, rates
from realtime.api.serializers import SyncedSerializer, SyncSerializer
from realtime.services import polling, presence
from realtime.services.joining import GUEST_CREDENTIAL, is_own


class SyncView(ApiView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if not _is_from_guest(request):
            super().initial(request, *args, **kwargs)
            return
        APIView.initial(self, request, *args, **kwargs)  # A cookie that comes along is not looked at.
        limits.spend(rates.guests(), address_for_limits(request))
        unread_input.refuse(self, request)
        thread_pools.move_to(thread_pools.GUESTS)

    @extend_schema(
        summary="Poll many rooms for what follows their cursors",
        request=SyncSerializer,
        responses=SyncedSerializer,
        auth=[{"userToken": []}, {}],  # type: ignore[list-item]
    )
    @allow(users=True, idempotent=False)
    def post(self, request: Request) -> Response:
        """Gives the events of a socket to a client that polls. With `"guest": true` it needs no login."""
        body = SyncSerializer.parse(request.data)
        is_a_device = not (body["guest"] or self.by_proxy)
        if is_a_device:
            presence.note_poll(self.user)
        synced = polling.sync(
            user=None if body["guest"] else self.user,
            credential=GUEST_CREDENTIAL if body["guest"] else self.credential,
            cursors=body["cursors"] or {},
            last=body["last"],
            client_epoch=body["epoch"],
            acks=(body["acks"] or {}) if is_a_device else {},
        )
        if any("seq" in frame and is_own(frame["room"]) for frame in synced["events"]):
            self.note_read(self.user)
        return Response(synced)


def _is_from_guest(request: Request) -> bool:
    if request.method != "POST" or "Authorization" in request.headers or body_limits.is_large(request):
        return False
    return isinstance(request.data, dict) and request.data.get("guest") is True
