"""A user's devices and channels: their own with a token, or anyone's with an API key."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import Proxy
from accounts.api.base import ApiView, allow
from accounts.auth.credentials import Credential
from accounts.models import Scope, User
from accounts.selectors import user_by_id
from core.api import paging
from notifications.transports import devices, status
from notifications.transports.api.serializers import (
    ChannelStatusSerializer,
    DeviceSerializer,
    NewDeviceSerializer,
    PushKeySerializer,
    RenewalSerializer,
)
from notifications.transports.providers.webpush import vapid

_LISTS: dict[str, Any] = {"parameters": [paging.PageQuery], "responses": paging.page_of(DeviceSerializer)}
_REGISTERS: dict[str, Any] = {
    "request": NewDeviceSerializer,
    "responses": {200: DeviceSerializer, 201: DeviceSerializer},
}


class PushKeyView(ApiView):
    @extend_schema(summary="Read the public key for Web Push", responses=PushKeySerializer)
    @allow(users=True, key=Scope.USERS)
    def get(self, request: Request) -> Response:
        return Response({"public_key": vapid.public_key(vapid.private_pem())})


class PushRenewalView(ApiView):
    @extend_schema(
        summary="Replace a subscription that the browser has changed",
        request=RenewalSerializer,
        responses={204: None},
    )
    @allow(anyone=True)
    def post(self, request: Request) -> Response:
        devices.renew_subscription(**RenewalSerializer.parse(request.data))
        return Response(status=204)


class DevicesView(ApiView):
    @extend_schema(summary="List your push devices", **_LISTS)
    @allow(users=True)
    def get(self, request: Request) -> Response:
        return _list(request, self.user)

    @extend_schema(summary="Register a push device, until this login ends", **_REGISTERS)
    @allow(users=True)
    def post(self, request: Request) -> Response:
        return _register(request, self.user)


class DeviceView(ApiView):
    @extend_schema(summary="Remove one of your push devices", responses={204: None})
    @allow(users=True)
    def delete(self, request: Request, device_id: UUID) -> Response:
        devices.remove_device(user=self.user, device_id=device_id)
        return Response(status=204)


class UserDevicesView(ApiView):
    @extend_schema(summary="List a user's push devices", **_LISTS)
    @allow(key=Scope.USERS)
    def get(self, request: Request, user_id: str) -> Response:
        return _list(request, user_by_id(user_id))

    @extend_schema(summary="Register a push device for a user", **_REGISTERS)
    @allow(key=Scope.USERS, idempotent=False)
    def post(self, request: Request, user_id: str) -> Response:
        return _register(request, user_by_id(user_id))


class UserDeviceView(ApiView):
    @extend_schema(summary="Remove a user's push device", responses={204: None})
    @allow(key=Scope.USERS)
    def delete(self, request: Request, user_id: str, device_id: UUID) -> Response:
        devices.remove_device(user=user_by_id(user_id), device_id=device_id)
        return Response(status=204)


class ChannelsView(ApiView):
    @extend_schema(
        summary="See whether push and email reach you", responses=paging.page_of(ChannelStatusSerializer)
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        return _statuses(self.user)


class UserChannelsView(ApiView):
    @extend_schema(
        summary="See whether push and email reach a user", responses=paging.page_of(ChannelStatusSerializer)
    )
    @allow(key=Scope.USERS)
    def get(self, request: Request, user_id: str) -> Response:
        return _statuses(user_by_id(user_id))


class ChannelTestView(ApiView):
    @extend_schema(summary="Send yourself a test by `push` or `email`", request=None, responses={202: None})
    @allow(users=True)
    def post(self, request: Request, channel: str) -> Response:
        status.send_test(user=self.user, channel=channel)
        return Response(status=202)


def _list(request: Request, user: User) -> Response:
    return paging.respond(request, devices.devices_of(user), DeviceSerializer.describe, order=["-id"])


def _register(request: Request, user: User) -> Response:
    auth: object = request.auth
    login = auth if isinstance(auth, Credential) and not isinstance(auth, Proxy) else None
    device, created = devices.register_device(
        user=user, login=login, **NewDeviceSerializer.parse(request.data)
    )
    return Response(DeviceSerializer(device).data, status=201 if created else 200)


def _statuses(user: User) -> Response:
    return Response(
        {"results": ChannelStatusSerializer(status.status_of(user), many=True).data, "next": None}
    )
