"""Django's cookie for messages has the same name and path in every project, and each discards the other's."""

from django.conf import settings
from django.contrib.messages.storage import cookie, fallback, session
from django.contrib.messages.storage.base import Message
from django.http.response import HttpResponseBase


class _Cookie(cookie.CookieStorage):
    cookie_name = "belfry_messages"


class Storage(fallback.FallbackStorage):
    storage_classes = (_Cookie, session.SessionStorage)

    def update(self, response: HttpResponseBase) -> list[Message] | None:
        """Limits the cookie to Belfry's paths.

        Django gives it to every path, and under a prefix the others are the adopter's.
        """
        unstored = super().update(response)
        if _Cookie.cookie_name in response.cookies:
            response.cookies[_Cookie.cookie_name]["path"] = settings.SESSION_COOKIE_PATH
        return unstored
