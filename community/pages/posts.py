from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from community import selectors
from community.models import FEED_ROOM, Comment, Group
from community.pages.base import PAGE_SIZE, Request, action, newest, page
from community.services import posts
from core.http.paths import under_prefix
from core.text.jsontext import Json
from realtime.registry import Head
from realtime.services.access import visible_rooms
from realtime.services.presence import is_hidden

# Together with the feed's own room, these fit well within a connection's subscriptions.
_GROUPS_WATCHED = 20


@page
def feed(request: Request) -> HttpResponse:
    following = request.GET.get("show") == "following"
    groups = Group.objects.filter(room__memberships__user=request.user).order_by("name")[:_GROUPS_WATCHED]
    posts.open_feed()
    context = {
        # The rooms are read first, so an event that follows these numbers may be repeated, but not missed.
        "rooms": visible_rooms(request.user, [FEED_ROOM, *(group.room_id for group in groups)]),
        "page": newest(request, selectors.feed_for(request.user, following=following)),
        "following": following,
    }
    return render(request, "community/feed.html", context)


@page
def post(request: Request, post_id: UUID) -> HttpResponse:
    context = {
        "rooms": (heads := visible_rooms(request.user, [f"post:{post_id}"])),
        "post": (shown := selectors.post_for(request.user, post_id)),
        "page": newest(request, selectors.threads_of(request.user, shown)),
    }
    return render(request, "community/post.html", context | _readers(request, heads, shown.room_id))


@page
def thread(request: Request, comment_id: UUID) -> HttpResponse:
    comments = selectors.comments_for(request.user)
    first = selectors.found(comments.filter(id=comment_id))
    if first.parent_id:
        return redirect(_page_with(first, comments))
    post_room = f"post:{first.post_id}"
    context = {
        "rooms": (heads := visible_rooms(request.user, [post_room, first.room_id])),
        "post": selectors.post_for(request.user, first.post_id),
        "thread": first,
        "page": newest(request, comments.filter(parent=first)),
    }
    return render(request, "community/thread.html", context | _readers(request, heads, post_room))


@action
def create(request: Request, group_id: UUID | None = None) -> None:
    group = selectors.group_for(request.user, group_id) if group_id else None
    posts.create_post(author=request.user, text=request.POST.get("text", ""), group=group)


@action
def delete(request: Request, post_id: UUID) -> str:
    gone = selectors.post_for(request.user, post_id)
    posts.delete_post(user=request.user, post=gone)
    messages.success(request, _("The post was deleted."))
    return gone.group.get_absolute_url() if gone.group else under_prefix("/")


@action
def like(request: Request, post_id: UUID) -> None:
    change = posts.unlike if "undo" in request.POST else posts.like
    change(user=request.user, post=selectors.post_for(request.user, post_id))


@action
def comment(request: Request, post_id: UUID) -> None:
    about = selectors.post_for(request.user, post_id)
    posts.add_comment(author=request.user, post=about, text=request.POST.get("text", ""))


@action
def reply(request: Request, comment_id: UUID) -> None:
    parent = selectors.comment_for(request.user, comment_id)
    posts.add_comment(author=request.user, post=parent.post, parent=parent, text=request.POST.get("text", ""))


@action
def delete_comment(request: Request, comment_id: UUID) -> str | None:
    gone = selectors.comment_for(request.user, comment_id)
    posts.delete_comment(user=request.user, comment=gone)
    return None if gone.parent_id else gone.post.get_absolute_url()


def _page_with(reply: Comment, comments: QuerySet[Comment]) -> str:
    later = comments.filter(parent=reply.parent_id, id__gt=reply.id).order_by("id")
    ids = list(later.values_list("id", flat=True)[:PAGE_SIZE])
    query = f"?before={ids[PAGE_SIZE // 2]}" if len(ids) == PAGE_SIZE else ""
    return f"{reverse('community:thread', args=[reply.parent_id])}{query}#comment-{reply.id}"


def _readers(request: Request, heads: Mapping[str, Head], room: str) -> Json:
    return {"live": heads.get(room), "hiding": is_hidden(request.user)}
