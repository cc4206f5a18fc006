from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import services
from accounts.pages.base import go_back, newest_page, posted, reader
from accounts.pages.forms import BlockForm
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
    blocks, cursor = newest_page(request, user.blocks.select_related("blocked"))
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
