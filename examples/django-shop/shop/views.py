from uuid import UUID

from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from shop import belfry
from shop.models import PRICES, Order


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"prices": PRICES, "next": request.GET.get("next", "")})


@require_POST
def log_in(request: HttpRequest) -> HttpResponse:
    """Stands in for a real login."""
    auth.login(request, get_object_or_404(User, username=request.POST.get("name")))
    wanted = request.POST.get("next", "")
    return redirect(
        wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
    )


@require_POST
@login_required
@transaction.atomic
def buy(request: HttpRequest) -> HttpResponse:
    if (product := request.POST.get("product")) not in PRICES:
        raise Http404
    seller = User.objects.get(username="sam")
    order = Order.objects.create(buyer=request.user, seller=seller, product=product, price=PRICES[product])
    belfry.announce(order)
    return redirect(order)


@login_required
def order(request: HttpRequest, pk: int) -> HttpResponse:
    order = get_object_or_404(Order, Q(buyer=request.user) | Q(seller=request.user), pk=pk)
    return render(request, "order.html", {"order": order, "chat_id": belfry.chat_about(order)})


@login_required
def chat(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    """Mentions and emails lead here, by BELFRY_CHAT_LINK. Belfry shows the chat only to its members."""
    return render(request, "chat.html", {"chat_id": chat_id, "next": request.path})
