from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from accounts.models import User
from accounts.personal_data.privacy import digest_of
from core.db.batches import update_in_batches
from core.ids import new_text_id

# This starts the id of an inactive user who stands for erased staff. No call can name an id with a slash.
_PLACEHOLDER = "erased/"


def keep_entries(user: User) -> None:
    """Keeps what erased staff did, under the digest by which their erasure is found."""
    if (entries := LogEntry.objects.filter(user=user)).exists():
        digest = digest_of(user.id)
        fields = {"display_name": f"Erased staff {digest[:12]}", "password": "!", "is_active": False}
        placeholder, _ = User.objects.get_or_create(
            id=_PLACEHOLDER + digest, defaults={"username": new_text_id(), **fields}
        )
        update_in_batches(entries, {"user": placeholder})


def forget_name(user: User) -> None:
    """Removes an erased user's name from the admin's log, which keeps what staff did to them."""
    about_user = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=user.id
    )
    about_user.update(object_id=None, object_repr="An erased user")
