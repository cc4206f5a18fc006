"""For moderation: staff can find and remove, and removing goes through the services."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from community.models import Comment, Follow, Group, Invitation, Like, Post
from community.services import follows, groups, posts
from core.admin import ReadOnlyAdmin


class ModeratedAdmin(ReadOnlyAdmin):
    actions = ["remove"]
    warning = "This cannot be undone."

    @admin.action(description="Remove", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        rows = self.selected(queryset)
        if question := self.confirmation(request, rows, self.warning):
            return question
        for row in rows:
            self.remove_one(row)
        self.report(request, rows, "Removed")
        return None

    def remove_one(self, row: Any) -> None:
        raise NotImplementedError


@admin.register(Post)
class PostAdmin(ModeratedAdmin):
    list_display = ["__str__", "author", "group", "created_at"]
    list_select_related = ["author", "group"]
    search_fields = ["=id", "=author", "text"]
    warning = "Their comments, likes and notifications are removed too."

    def remove_one(self, row: Post) -> None:
        posts.remove_post(post=row)


@admin.register(Comment)
class CommentAdmin(ModeratedAdmin):
    list_display = ["__str__", "author", "post", "created_at"]
    search_fields = ["=id", "=author", "=post", "text"]
    warning = "Their replies and notifications are removed too."

    def remove_one(self, row: Comment) -> None:
        posts.remove_comment(comment=row)


@admin.register(Like)
class LikeAdmin(ModeratedAdmin):
    list_display = ["user", "post", "created_at"]
    search_fields = ["=user", "=post"]

    def remove_one(self, row: Like) -> None:
        posts.unlike(user=row.user, post=row.post)


@admin.register(Follow)
class FollowAdmin(ModeratedAdmin):
    list_display = ["follower", "followed", "created_at"]
    search_fields = ["=follower", "=followed"]

    def remove_one(self, row: Follow) -> None:
        follows.unfollow(follower=row.follower, followed=row.followed)


@admin.register(Group)
class GroupAdmin(ModeratedAdmin):
    list_display = ["name", "founder", "created_at"]
    list_select_related = ["founder"]
    search_fields = ["=id", "=founder", "name"]
    warning = "All their posts are removed too."

    def remove_one(self, row: Group) -> None:
        groups.remove_group(group=row)


@admin.register(Invitation)
class InvitationAdmin(ModeratedAdmin):
    list_display = ["invitee", "group", "inviter", "created_at"]
    search_fields = ["=invitee", "=inviter", "=group"]

    def remove_one(self, row: Invitation) -> None:
        groups.decline(user=row.invitee, group_id=row.group_id)
