"""What the apps above this one may want to know."""

from core.hooks import Hook
from notifications.models import Notification

# Its user has chosen the action with this id. Listeners run in that transaction, with the user's room locked.
acted: Hook[[Notification, str], object] = Hook()
