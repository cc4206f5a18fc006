from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import services
from accounts.pages.base import go_back, newest_page, posted_text, reader
from accounts.pages.forms import BlockForm
from accounts.people.acquaintances import visible_to
from accounts.selectors import describe_blocked
from core.errors import Invalid


@login_required
def blocked(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    form = BlockForm(request)
    if form.is_valid():
        person = form.cleaned_data["username"]
        try:
            services.block(blocker=user, blocked=person)
        except Invalid:
            form.add_error("username", _("You cannot block yourself."))
        else:
            messages.success(request, _("%(name)s is blocked.") % {"name": person})
            return go_back(request, "block")
    blocks, cursor = newest_page(request, user.blocks.all())
    context = {"form": form, "people": describe_blocked(user, blocks), "cursor": cursor}
    return render(request, "settings/blocked.html", context)


@login_required
@require_POST
def unblock(request: HttpRequest) -> HttpResponse:
    user, blocked_id = reader(request), posted_text(request, "user")
    name = visible_to(user).filter(id=blocked_id).first() or blocked_id
    services.unblock(blocker=user, blocked_id=blocked_id)
    messages.success(request, _("%(name)s is no longer blocked.") % {"name": name})
    return go_back(request, "block")
