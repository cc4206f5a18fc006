from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from realtime.api.serializers import SyncedSerializer, SyncSerializer
from realtime.services import polling


class SyncView(ApiView):
    @extend_schema(
        summary="Poll many rooms for what follows their cursors",
        request=SyncSerializer,
        responses=SyncedSerializer,
    )
    @allow(users=True, idempotent=False)
    def post(self, request: Request) -> Response:
        body = SyncSerializer.parse(request.data)
        return Response(
            polling.sync(
                user=self.user,
                credential=self.credential,
                cursors=body["cursors"] or {},
                client_epoch=body["epoch"],
                acks=body["acks"] or {},
            )
        )
