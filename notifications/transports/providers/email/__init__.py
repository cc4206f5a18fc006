from notifications.transports.providers.email.transport import Email

__all__ = ["Email"]
