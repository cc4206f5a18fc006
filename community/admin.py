"""For moderation: staff can find and remove, and removing goes through the services."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from community.models import Comment, Follow, Group, Invitation, Like, Post
from community.services import follows, groups, posts
from core.admin import ReadOnlyAdmin
from realtime.models import Visibility


class ModeratedAdmin(ReadOnlyAdmin):
    actions = ["remove"]
    warning = "This cannot be undone."

    @admin.action(description="Remove", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        rows = self.selected(queryset)
        if self.private and not request.POST.get("confirmed"):  # The page that asks quotes them.
            self.log_private_read(request, rows)
        self.confirm(request, rows, self.warning)
        for row in rows:
            self.remove_one(row)
        self.report(request, rows, "Removed")

    def remove_one(self, row: Any) -> None:
        raise NotImplementedError


class WritingAdmin(ModeratedAdmin):
    """What was written in a private group is neither listed nor searched. Its own page shows it."""

    private = True
    text_searched_in = Q(room__root__visibility=Visibility.PUBLIC)

    @admin.display(description="Text")
    def excerpt(self, row: Post | Comment) -> str:
        return str(row) if row.room.root and row.room.root.visibility == Visibility.PUBLIC else "(private)"

    def action_checkbox(self, obj: Any) -> Any:
        """Keeps private text out of the checkbox, which Django labels with the row's first words."""
        return super().action_checkbox(type(obj)(pk=obj.pk, text=self.excerpt(obj)))


@admin.register(Post)
class PostAdmin(WritingAdmin):
    list_display = ["excerpt", "author", "group", "created_at"]
    list_select_related = ["author", "group", "room__root"]
    search_fields = ["=id", "=author", "text"]
    warning = "Their comments, likes and notifications are removed too."

    def remove_one(self, row: Post) -> None:
        posts.remove_post(post=row)


@admin.register(Comment)
class CommentAdmin(WritingAdmin):
    list_display = ["excerpt", "author", "post_id", "created_at"]
    list_select_related = ["author", "room__root"]
    search_fields = ["=id", "=author", "=post", "text"]
    warning = "Their replies and notifications are removed too."

    def remove_one(self, row: Comment) -> None:
        posts.remove_comment(comment=row)


@admin.register(Like)
class LikeAdmin(ModeratedAdmin):
    list_display = ["user", "post_id", "created_at"]
    fields = ["user", "post_id", "created_at"]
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
        groups.withdraw(invitation=row)
