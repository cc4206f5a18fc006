from notifications.transports.providers.apns.transport import Apns

__all__ = ["Apns"]
