from django.urls import path

from operations import views

urlpatterns = [path("metrics", views.MetricsView.as_view())]
