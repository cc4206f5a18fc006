from notifications.admin import categories, contents, emails, inboxes, revisions, sends, tenants, types

__all__ = ["categories", "contents", "emails", "inboxes", "revisions", "sends", "tenants", "types"]
