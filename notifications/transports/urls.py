from django.urls import path

from notifications.transports import views

app_name = "transports"

urlpatterns = [
    path("unsubscribe/<str:token>", views.unsubscribe, name="unsubscribe"),
    path("service-worker.js", views.service_worker, name="service-worker"),
]
