from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from realtime import polling
from realtime.api.serializers import SyncedSerializer, SyncSerializer


class SyncView(ApiView):
    @extend_schema(
        summary="Poll many rooms for what follows their cursors",
        request=SyncSerializer,
        responses=SyncedSerializer,
    )
    @allow(users=True, idempotent=False)
    def post(self, request: Request) -> Response:
        body = SyncSerializer.parse(request.data)
        cursors, acks = body["cursors"] or {}, body["acks"] or {}
        return Response(
            polling.sync(
                user=self.user, credential=self.credential, cursors=cursors, epoch=body["epoch"], acks=acks
            )
        )
