from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import services
from accounts.pages.base import go_back, posted, reader
from accounts.pages.forms import BlockForm
from core.api import paging
from core.errors import Invalid


@login_required
def blocked(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    form = BlockForm(posted(request))
    if form.is_valid():
        person = form.cleaned_data["username"]
        try:
            services.block(blocker=user, blocked=person)
        except Invalid:
            form.add_error("username", _("You cannot block yourself."))
        else:
            messages.success(request, _("%(name)s is blocked.") % {"name": person})
            return go_back(request, "block")
    rows = user.blocks.select_related("blocked")
    blocks, cursor = paging.page(
        rows, order=["-id"], limit=paging.DEFAULT_LIMIT, cursor=request.GET.get("cursor")
    )
    return render(request, "settings/blocked.html", {"form": form, "blocks": blocks, "cursor": cursor})


@login_required
@require_POST
def unblock(request: HttpRequest) -> HttpResponse:
    form = BlockForm(request.POST)
    if form.is_valid():
        person = form.cleaned_data["username"]
        services.unblock(blocker=reader(request), blocked_id=person.id)
        messages.success(request, _("%(name)s is no longer blocked.") % {"name": person})
    return go_back(request, "block")
