from django.urls import path

from pusher_protocol.http import views

urlpatterns = [
    path("apps/<str:app_id>/events", views.trigger),
    path("apps/<str:app_id>/batch_events", views.trigger),
    path("apps/<str:app_id>/channels", views.channels),
    path("apps/<str:app_id>/channels/<str:name>", views.channel),
    path("apps/<str:app_id>/channels/<str:name>/users", views.users),
    path("apps/<str:app_id>/users/<path:user_id>/terminate_connections", views.terminate),
    # Python's library leaves out the app, which the key names as well.
    path("users/<path:user_id>/terminate_connections", views.terminate),
]
