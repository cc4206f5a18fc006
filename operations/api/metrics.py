from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.request import Request

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from operations.metrics import scrape


class MetricsView(ApiView):
    schema = None

    @allow(key=Scope.METRICS)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(scrape.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
