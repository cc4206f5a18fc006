from notifications.transports.providers.webpush.transport import WebPush

__all__ = ["WebPush"]
