from django.urls import path

from community.pages import groups, members, people, posts

app_name = "community"

urlpatterns = [
    path("", posts.feed, name="feed"),
    path("posts/", posts.create, name="create_post"),
    path("posts/<uuid:post_id>/", posts.post, name="post"),
    path("posts/<uuid:post_id>/like/", posts.like, name="like"),
    path("posts/<uuid:post_id>/comments/", posts.comment, name="comment"),
    path("posts/<uuid:post_id>/delete/", posts.delete, name="delete_post"),
    path("comments/<uuid:comment_id>/", posts.thread, name="thread"),
    path("comments/<uuid:comment_id>/replies/", posts.reply, name="reply"),
    path("comments/<uuid:comment_id>/delete/", posts.delete_comment, name="delete_comment"),
    path("groups/", groups.index, name="groups"),
    path("groups/new/", groups.create, name="create_group"),
    path("groups/<uuid:group_id>/", groups.group, name="group"),
    path("groups/<uuid:group_id>/posts/", posts.create, name="create_post"),
    path("groups/<uuid:group_id>/invite/", groups.invite, name="invite"),
    path("groups/<uuid:group_id>/invitation/", groups.invitation, name="invitation"),
    path("groups/<uuid:group_id>/uninvite/", members.uninvite, name="uninvite"),
    path("groups/<uuid:group_id>/members/", members.index, name="members"),
    path("groups/<uuid:group_id>/members/remove/", members.remove, name="remove_member"),
    path("groups/<uuid:group_id>/hand-over/", members.hand_over, name="hand_over"),
    path("groups/<uuid:group_id>/mute/", groups.set_muted, name="mute_group"),
    path("groups/<uuid:group_id>/join/", groups.join, name="join"),
    path("groups/<uuid:group_id>/decline/", groups.decline, name="decline"),
    path("groups/<uuid:group_id>/leave/", groups.leave, name="leave"),
    path("groups/<uuid:group_id>/delete/", groups.delete, name="delete_group"),
    path("groups/<uuid:group_id>/mentions/", people.suggestions, name="mentions"),
    path("mentions/", people.suggestions, name="mentions"),
    path("people/", people.index, name="people"),
    path("people/<str:user_id>/", people.person, name="person"),
    path("people/<str:user_id>/follow/", people.follow, name="follow"),
    path("people/<str:user_id>/block/", people.block, name="block"),
]
