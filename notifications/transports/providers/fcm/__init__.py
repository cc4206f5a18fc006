from notifications.transports.providers.fcm.transport import Fcm

__all__ = ["Fcm"]
