from notifications.admin import contents, inboxes, sends, types

__all__ = ["contents", "inboxes", "sends", "types"]
