from django.urls import path

from operations.api import metrics

urlpatterns = [path("metrics", metrics.MetricsView.as_view())]
