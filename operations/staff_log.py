from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from accounts.models import User


def forget_name(user: User) -> None:
    """The admin's log keeps what staff did to an erased user, but not who that was."""
    about_user = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=user.id
    )
    about_user.update(object_id=None, object_repr="An erased user")
