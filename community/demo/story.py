"""A few days at a made-up neighbourhood workshop. Mira gets every type of notification."""

from datetime import timedelta

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from accounts.models import User
from community.models import Comment, Group, Post
from community.services import follows, groups, posts
from core.db.transactions import atomic
from notifications.models import Notification, Send

_DAY = 24 * 60  # minutes
_JUST_NOW = timedelta(minutes=1)


@atomic
def tell(people: dict[str, User]) -> None:
    mira, tomas, yuki, noor, felix, ines, ravi = (
        people[name] for name in ("mira", "tomas", "yuki", "noor", "felix", "ines", "ravi")
    )
    for days, follower, followed in (
        (5, mira, tomas),
        (5, tomas, mira),
        (4, mira, noor),
        (4, felix, tomas),
        (2, ines, mira),
    ):
        follows.follow(follower=follower, followed=followed)
        happened(follower, minutes_ago=days * _DAY)

    garden = _group(mira, "Rooftop garden", "Tomatoes, bees and the watering rota.", [tomas, noor, ines])
    bikes = _group(
        felix, "Bike repair", "Thursdays from six. Bring the bike, we have the tools.", [tomas, ravi]
    )
    party = groups.create_group(
        founder=yuki, name="Open day planning", description="Keeping the surprises a surprise.", private=True
    )

    post = _post(
        ravi,
        1900,
        "New here! I fix old radios and make far too much chai. Which evening is best for a first visit?",
    )
    thread = _comment(
        mira, 1850, post, "Welcome! Thursdays are the liveliest. The kettle is behind the laser cutter."
    )
    _comment(ravi, 1800, post, "Thursday it is. I'll bring the cardamom.", thread)
    _like(post, mira, felix, yuki)

    post = _post(
        felix,
        1500,
        "The truing stand is back from its holiday in somebody's garage. No questions asked.",
        bikes,
    )
    _comment(tomas, 1440, post, "It had a lovely time, thank you.")
    _like(post, tomas, ravi)

    _post(yuki, 600, "The band said yes. Now we only need a stage that isn't four pallets.", party)
    groups.invite(inviter=yuki, group=party, invitee=mira)
    happened(yuki, minutes_ago=590)

    post = _post(
        noor,
        260,
        "First ripe tomato of the year 🍅 I'm away this weekend: could someone take the watering?",
        garden,
    )
    thread = _comment(ines, 230, post, "I can do Saturday.")
    _comment(tomas, 200, post, "And I'll take Sunday.", thread)
    _like(post, mira, ines)

    post = _post(
        mira,
        95,
        "Finished the bench for the courtyard! "
        "It's oak from the old library shelves, and there isn't a screw in it.",
    )
    thread = _comment(tomas, 80, post, "Beautiful joints. What did you finish it with?")
    _comment(mira, 70, post, "Three coats of linseed oil, and a week of not sitting on it.", thread)
    _comment(yuki, 40, post, "Just had my lunch on it. Can confirm that it benches.")
    _like(post, tomas, noor, felix, ines)

    post = _post(
        tomas,
        12,
        f"Repair café is on Saturday at ten. @{mira.username} could you bring the good clamps? "
        "We have a chair with three legs and a lot of hope.",
    )
    _like(post, ravi, yuki)


def happened(actor: User | None, *, minutes_ago: int) -> None:
    """Dates back the sends that this actor has just caused."""
    now = timezone.now()
    recent = Send.objects.filter(content__actor=actor, created_at__gt=now - _JUST_NOW)
    recent.update(created_at=now - timedelta(minutes=minutes_ago))


def date_notifications(people: dict[str, User]) -> None:
    """Gives each delivered notification the time of its send."""
    sent = Send.objects.filter(content=OuterRef("content")).values("created_at")
    recent = Notification.objects.filter(user__in=people.values(), created_at__gt=timezone.now() - _JUST_NOW)
    recent.update(visible_at=Subquery(sent))


def _group(founder: User, name: str, description: str, members: list[User]) -> Group:
    group = groups.create_group(founder=founder, name=name, description=description)
    for member in members:
        groups.join(user=member, group_id=group.id)
        happened(member, minutes_ago=3 * _DAY)
    return group


def _post(author: User, minutes_ago: int, text: str, group: Group | None = None) -> Post:
    post = posts.create_post(author=author, text=text, group=group)
    _backdate(post, minutes_ago)
    return post


def _comment(author: User, minutes_ago: int, post: Post, text: str, parent: Comment | None = None) -> Comment:
    comment = posts.add_comment(author=author, post=post, text=text, parent=parent)
    _backdate(comment, minutes_ago)
    return comment


def _like(post: Post, *users: User) -> None:
    for user in users:
        posts.like(user=user, post=post)
        happened(user, minutes_ago=(timezone.now() - post.created_at) // timedelta(minutes=2))


def _backdate(writing: Post | Comment, minutes: int) -> None:
    writing.created_at = timezone.now() - timedelta(minutes=minutes)
    writing.save(update_fields=["created_at"])
    happened(writing.author, minutes_ago=minutes)
