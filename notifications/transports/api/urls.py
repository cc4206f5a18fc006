from django.urls import path

from notifications.transports.api import devices, suppressions, webhooks

urlpatterns = [
    path("push/key", devices.PushKeyView.as_view()),
    path("push/renew", devices.PushRenewalView.as_view()),
    path("devices", devices.DevicesView.as_view()),
    path("devices/<uuid:device_id>", devices.DeviceView.as_view()),
    path("channels", devices.ChannelsView.as_view()),
    path("channels/<str:channel>/test", devices.ChannelTestView.as_view()),
    path("users/<str:user_id>/devices", devices.UserDevicesView.as_view()),
    path("users/<str:user_id>/devices/<uuid:device_id>", devices.UserDeviceView.as_view()),
    path("users/<str:user_id>/channels", devices.UserChannelsView.as_view()),
    path("suppressions", suppressions.SuppressionsView.as_view()),
    path("suppressions/<path:address>", suppressions.SuppressionView.as_view()),
    path("webhooks", webhooks.WebhooksView.as_view()),
    path("webhooks/<uuid:webhook_id>", webhooks.WebhookView.as_view()),
    path("webhooks/<uuid:webhook_id>/rotate", webhooks.RotateView.as_view()),
    path("webhooks/<uuid:webhook_id>/test", webhooks.WebhookTestView.as_view()),
    path("webhooks/<uuid:webhook_id>/replay", webhooks.ReplayFailedView.as_view()),
    path("webhooks/<uuid:webhook_id>/calls", webhooks.CallsView.as_view()),
    path("webhooks/<uuid:webhook_id>/calls/<uuid:call_id>", webhooks.CallView.as_view()),
    path("webhooks/<uuid:webhook_id>/calls/<uuid:call_id>/replay", webhooks.ReplayCallView.as_view()),
]
