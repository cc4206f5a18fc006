"""An adopter's own transport, written as the released docs say. A device's token decides its fate."""

from notifications.transports.base import DropDevice, GiveUp, Retry, Transport


class Pager(Transport):
    name = "pager"

    def send(self, to, notice):
        if to.token == "gone":
            raise DropDevice("unregistered")
        if to.token == "refusing":
            raise GiveUp("refused")
        if to.token == "busy":
            raise Retry("busy", after=12 * 3600)
