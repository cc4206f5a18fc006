"""Slack messages go to a member or a channel that the backend has registered for the user."""

from django.utils.translation import gettext_lazy as _

from notifications.transports.channels.base import DeviceChannel


class SlackChannel(DeviceChannel):
    name = "slack"
    label = "Slack"
    sentences = {"no_device": _("Your account is not linked to Slack")}
