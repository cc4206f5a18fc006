"""An adopter's module, as docs/guides/new-channel.md has it. Each channel is declared only here."""

from urllib.error import HTTPError
from urllib.request import Request, urlopen

from django.conf import settings

from core.text.jsontext import dumps
from notifications.engine.rules import Obstacle
from notifications.transports.base import DropDevice, GiveUp, Retry, Transport
from notifications.transports.channels.base import AccountChannel, DeviceChannel


class PagerChannel(DeviceChannel):
    name = "pager"
    label = "On-call pager"
    sentences = {"no_device": "You have no pager"}

    def delay(self, *, online):
        return 30


class Beeper(Transport):
    name = "beeper"
    channel = PagerChannel()

    def send(self, to, notice):
        body = dumps({"to": to.token, "text": notice.title})
        try:
            urlopen(Request(settings.PAGER_URL, body), timeout=settings.BELFRY_OUTBOUND_TIMEOUT).close()
        except HTTPError as error:
            raise DropDevice("unregistered") if error.code == 410 else Retry(f"http_{error.code}") from None


class Intercom(Beeper):
    name = "intercom"
    channel = "desk_phone"


class PigeonholeChannel(AccountChannel):
    name = "pigeonhole"
    label = "Pigeonhole"
    field = "username"
    summarizes = False

    def obstacles(self, alerts, addressees, now):
        return [Obstacle("full" if each.user_id == "outsider" else "") for each in alerts]


class Porter(Beeper):
    name = "porter"
    channel = PigeonholeChannel()


class OwnSlack(Transport):
    """Written before Belfry had one of this name."""

    name = "slack"

    def send(self, to, notice):
        raise GiveUp(f"own_slack_for_{to.token}")


class Misnamed(Beeper):
    name = "misnamed"
    channel = "in_app"
