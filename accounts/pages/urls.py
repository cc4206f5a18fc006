from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.pages import entry

urlpatterns = [
    path("login/", entry.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
