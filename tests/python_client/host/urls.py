from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.urls import include, path


@login_not_required
def log_in(request, name):
    auth.login(request, User.objects.get(username=name))
    return HttpResponse()


def log_out(request):
    auth.logout(request)
    return HttpResponse()


urlpatterns = [
    path("belfry/", include("belfry_client.django.urls")),
    path("login/<name>", log_in),
    path("logout", log_out),
]
