"""Middleware for the site's pages."""

from core.middleware import Respond


def content_security_policy(respond: Respond) -> Respond:
    return respond


def readers_locale(respond: Respond) -> Respond:
    return respond
