"""Each thing that people watch has a room: a thread follows its post, and a post its group or the feed.

Rooms also hold a group's members and decide who sees what, so neither is stored here.
"""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from accounts.models import User
from core.ids import new_id
from realtime.models import Room, Visibility

# This is the parent of the posts outside any group. Its id is a UUID, so that no adopter's room has it.
FEED_ROOM = "feed:0d1f6c0e-5b7a-4c55-9a43-6be1f7a2c9d8"
# This room tells the list of groups that a public one has been made.
GROUPS_ROOM = "groups:0d1f6c0e-5b7a-4c55-9a43-6be1f7a2c9d8"


class Group(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    room = models.OneToOneField(Room, models.PROTECT, related_name="+")
    name = models.CharField(max_length=80)
    description = models.CharField(max_length=300, blank=True)
    founder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="founded_groups")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("community:group", args=[self.id])

    @property
    def is_private(self) -> bool:
        return self.room.visibility == Visibility.MEMBERS


class Invitation(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="invitations", db_index=False)
    invitee = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "invitee"], name="invitation_once")]

    def __str__(self) -> str:
        return f"{self.invitee_id} to {self.group_id}"


class Writing(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    room = models.ForeignKey(Room, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.CASCADE, related_name="%(class)ss")
    text = models.TextField()
    mentioned = models.ManyToManyField(User, related_name="+", blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return Truncator(" ".join(self.text.split())).chars(60)[:120]


class Post(Writing):
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="posts", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["group", "id"], name="post_by_group")]

    def get_absolute_url(self) -> str:
        return reverse("community:post", args=[self.id])

    @property
    def rooms(self) -> list[str]:
        """Returns the post's rooms, from the outermost to its own."""
        return [f"group:{self.group_id}" if self.group_id else FEED_ROOM, self.room_id]


class Comment(Writing):
    """A comment on a post starts a thread. A reply has that comment as its parent, and shares its room."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="comments")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="replies")

    def get_absolute_url(self) -> str:
        """A reply's address leads on to whichever page of its thread holds it by then."""
        return reverse("community:thread", args=[self.id]) + f"#comment-{self.id}"

    @property
    def rooms(self) -> list[str]:
        return [*self.post.rooms, self.room_id]


class Like(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="likes", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="likes")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "user"], name="like_once")]

    def __str__(self) -> str:
        return f"{self.user_id} likes {self.post_id}"


class Follow(models.Model):
    follower = models.ForeignKey(User, models.CASCADE, related_name="following", db_index=False)
    followed = models.ForeignKey(User, models.CASCADE, related_name="followers")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["follower", "followed"], name="follow_once"),
            models.CheckConstraint(condition=~models.Q(follower=models.F("followed")), name="follow_another"),
        ]

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.followed_id}"
