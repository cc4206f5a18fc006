from django.urls import path

from notifications.transports import address_unsubscribing, unsubscribing, views
from notifications.transports.callbacks import views as callbacks

app_name = "transports"

urlpatterns = [
    path("unsubscribe/<str:token>", unsubscribing.page, name="unsubscribe"),
    path("unsubscribe/address/<str:token>", address_unsubscribing.page, name="unsubscribe-address"),
    path("read/<uuid:notification_id>", views.read, name="read"),
    path("choose/<uuid:notification_id>/<str:action>/<str:signature>", views.choose, name="choose"),
    path("hooks/email/<str:provider>/tracking", callbacks.email),
    path("hooks/sms/twilio", callbacks.sms),
    path("service-worker.js", views.service_worker, name="service-worker"),
]
