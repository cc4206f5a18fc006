from django.urls import path

from notifications.transports import unsubscribe_pages, views
from notifications.transports.callbacks import views as callbacks

app_name = "transports"

urlpatterns = [
    path("unsubscribe/<str:token>", unsubscribe_pages.for_user, name="unsubscribe"),
    path("unsubscribe/address/<str:token>", unsubscribe_pages.for_address, name="unsubscribe-address"),
    path("read/<uuid:notification_id>", views.read, name="read"),
    path("choose/<uuid:notification_id>/<str:action>/<str:signature>", views.choose, name="choose"),
    path("hooks/email/<str:provider>/tracking", callbacks.email),
    path("hooks/sms/twilio", callbacks.sms),
    path("service-worker.js", views.service_worker, name="service-worker"),
]
