from notifications.admin import inboxes, sends, types

__all__ = ["inboxes", "sends", "types"]
