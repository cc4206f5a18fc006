from notifications.admin import categories, contents, inboxes, revisions, sends, tenants, types

__all__ = ["categories", "contents", "inboxes", "revisions", "sends", "tenants", "types"]
