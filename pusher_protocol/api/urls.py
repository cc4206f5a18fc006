from django.urls import path

from pusher_protocol.api import views

urlpatterns = [
    path("pusher-apps", views.AppsView.as_view()),
    path("pusher-apps/<str:app_id>", views.AppView.as_view()),
]
