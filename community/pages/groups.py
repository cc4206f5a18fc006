from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.people.acquaintances import visible_to
from community import selectors
from community.mentions import user_named
from community.models import GROUPS_ROOM
from community.pages.base import PAGE_SIZE, Request, action, newest, page
from community.services import groups
from notifications.selectors import mutes_of
from notifications.services import mute, unmute
from realtime.services.access import visible_rooms


class GroupForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=80)
    description = forms.CharField(label=gettext_lazy("Description"), max_length=300, required=False)
    private = forms.BooleanField(label=gettext_lazy("Private: only invited people see it"), required=False)


@page
def index(request: Request) -> HttpResponse:
    return _index(request, GroupForm())


@page
def group(request: Request, group_id: UUID) -> HttpResponse:
    context = {
        "rooms": visible_rooms(request.user, [f"group:{group_id}"]),
        "group": (shown := selectors.group_for(request.user, group_id)),
        "page": newest(request, selectors.posts_for(request.user).filter(group=shown)),
        "members": visible_to(request.user)
        .filter(memberships__room=shown.room_id)
        .order_by("username")[:PAGE_SIZE],
        "is_muted": mutes_of(request.user).filter(target=shown.room_id).exists(),
    }
    return render(request, "community/group.html", context)


@page
def invitation(request: Request, group_id: UUID) -> HttpResponse:
    """Leads to the list of invitations while this one is open, and to the group once it is accepted."""
    joined = selectors.groups_for(request.user).filter(id=group_id).first()
    return redirect(joined if joined and selectors.is_member(request.user, joined) else "community:groups")


@action
def set_muted(request: Request, group_id: UUID) -> None:
    room = selectors.group_for(request.user, group_id).room_id
    if "undo" in request.POST:
        unmute(user=request.user, target=room)
    else:
        mute(user=request.user, room=room)
        messages.success(request, _("You get no more notifications from this group, not even mentions."))


@action
def create(request: Request) -> str | HttpResponse:
    form = GroupForm(request.POST)
    if not form.is_valid():
        return _index(request, form, status=400)
    return groups.create_group(founder=request.user, **form.cleaned_data).get_absolute_url()


@action
def invite(request: Request, group_id: UUID) -> None:
    into = selectors.group_for(request.user, group_id)
    invitee = user_named(request.POST.get("username", ""), asker=request.user)
    groups.invite(inviter=request.user, group=into, invitee=invitee)
    messages.success(request, _("%(name)s is invited.") % {"name": invitee})


@action
def join(request: Request, group_id: UUID) -> str:
    return groups.join(user=request.user, group_id=group_id).get_absolute_url()


@action
def decline(request: Request, group_id: UUID) -> None:
    groups.decline(user=request.user, group_id=group_id)


@action
def leave(request: Request, group_id: UUID) -> str | HttpResponse:
    left = selectors.group_for(request.user, group_id)
    if "as_last" in request.POST:
        groups.leave(user=request.user, group=left)
    elif not groups.leave_unless_last(user=request.user, group=left):
        return render(request, "community/last_member.html", {"group": left})
    messages.success(request, _("You left %(name)s.") % {"name": left})
    return reverse("community:groups")


@action
def delete(request: Request, group_id: UUID) -> str:
    groups.delete_group(user=request.user, group=selectors.group_for(request.user, group_id))
    messages.success(request, _("The group was deleted."))
    return reverse("community:groups")


def _index(request: Request, form: GroupForm, status: int = 200) -> HttpResponse:
    groups.open_list()
    listed = selectors.groups_for(request.user)
    watched = [GROUPS_ROOM, *(group.room_id for group in newest(request, listed).rows)]
    context = {
        # The address of a refused form cannot be fetched again, so that page is not live.
        "rooms": {} if form.is_bound else visible_rooms(request.user, watched),
        "follows_inbox": not form.is_bound,
        "invitations": selectors.open_invitations()
        .filter(invitee=request.user)
        .select_related("group", "inviter")
        .order_by("-id")[:PAGE_SIZE],
        "page": newest(request, listed),
        "form": form,
    }
    return render(request, "community/groups.html", context, status=status)
