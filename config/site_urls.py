from django.urls import include, path

urlpatterns = [
    path("", include("accounts.pages.urls")),
    path("", include("notifications.pages.urls")),
]
