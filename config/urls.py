from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from config import views
from operations.api.metrics import MetricsView

api = [
    path("", include("accounts.api.urls")),
    path("", include("realtime.api.urls")),
    path("", include("notifications.api.urls")),
    path("", include("notifications.transports.api.urls")),
    path("", include("chat.api.urls")),
    path("", include("reports.api.urls")),
    path("", include("pusher_protocol.api.urls")),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path(
        "api/schema",
        SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation),
        name="schema",
    ),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("readyz", views.ready),
    path("metrics", MetricsView.as_view()),
    path("", include("pusher_protocol.http.urls")),
    path("admin/", admin.site.urls),
    path("", include("accounts.pages.urls")),
    path("", include("notifications.pages.urls")),
    path("", include("notifications.transports.urls")),
    path("", include("chat.pages.urls")),
    path("", include("reports.pages.urls")),
    path("", include("community.pages.urls")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_fault
