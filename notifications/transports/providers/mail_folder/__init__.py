from notifications.transports.providers.mail_folder.backend import FolderBackend, erase_mail_to, prune

__all__ = ["FolderBackend", "erase_mail_to", "prune"]
