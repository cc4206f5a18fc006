from django.urls import include, path

from shop import views

urlpatterns = [
    path("", views.home),
    path("login/", views.log_in),
    path("orders/", views.buy),
    path("orders/<int:pk>/", views.order),
    path("chats/<uuid:chat_id>/", views.chat),
    path("belfry/", include("belfry_client.django.urls")),
]
