"""A group's members and open invitations, and what its founder does with them."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.pages.base import posted_text
from accounts.people.acquaintances import visible_to
from community import selectors
from community.pages.base import PAGE_SIZE, Request, action, page
from community.services import groups
from realtime.services.access import visible_rooms


@page
def index(request: Request, group_id: UUID) -> HttpResponse:
    rooms = visible_rooms(request.user, [f"group:{group_id}"])
    group = selectors.group_for(request.user, group_id)
    is_founder = group.founder_id == request.user.id
    members = selectors.members_of(group)
    if not (is_founder and group.is_private):  # A founder must be able to remove someone whom they block.
        members = members.filter(id__in=visible_to(request.user).values("id"))
    invitations = selectors.invitations_for(request.user, group).order_by("-id")
    context = {
        "rooms": rooms,
        "group": group,
        "is_founder": is_founder,
        "members": Paginator(members.order_by("username"), PAGE_SIZE).get_page(request.GET.get("page")),
        "invitations": Paginator(invitations, PAGE_SIZE).get_page(request.GET.get("invited")),
    }
    return render(request, "community/members.html", context)


@action
def remove(request: Request, group_id: UUID) -> None:
    group = selectors.group_for(request.user, group_id)
    member = groups.remove_member(user=request.user, group=group, member_id=posted_text(request, "person"))
    messages.success(request, _("%(name)s is removed from the group.") % {"name": member})


@action
def hand_over(request: Request, group_id: UUID) -> None:
    group = selectors.group_for(request.user, group_id)
    heir = groups.hand_over(user=request.user, group=group, member_id=posted_text(request, "person"))
    messages.success(request, _("%(name)s is now the founder.") % {"name": heir})


@action
def uninvite(request: Request, group_id: UUID) -> None:
    group = selectors.group_for(request.user, group_id)
    groups.uninvite(user=request.user, group=group, invitee_id=posted_text(request, "person"))
    messages.success(request, _("The invitation is withdrawn."))
