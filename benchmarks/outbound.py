"""How long an urgent alert waits behind a backlog, and what an email costs. The providers are on loopback."""

import itertools
import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, rounded
from benchmarks.sizes import Size
from tests.harness import eventually
from tests.transports import standins

_PROVIDER_SECONDS = 0.25
_WAITING = """SELECT (SELECT count(*) FROM transports_alert WHERE due_at IS NOT NULL)
                   + (SELECT count(*) FROM notifications_send WHERE due_at IS NOT NULL)"""
_TYPES = {
    "newsletter": {"channels": ["in_app", "email"]},
    "reminder": {"channels": ["in_app", "email"], "priority": "low"},
    "flash": {"channels": ["in_app", "push"], "priority": "critical"},
    "receipt": {"channels": ["in_app", "email"], "required": True},
}


class _SlowPushService(standins.PushService):
    def respond(self, path: str, headers: Any, body: bytes) -> Any:
        answer = super().respond(path, headers, body)
        time.sleep(_PROVIDER_SECONDS)
        return answer


class _Outbound:
    def __init__(self, stack: ExitStack, size: Size) -> None:
        logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own code at each login.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        certificate = standins.write_certificate(folder / "stand-in.pem")
        self.mail, self.push = standins.MailServer(starttls=certificate), _SlowPushService(certificate)
        stack.callback(self.mail.stop)
        stack.callback(self.push.stop)
        # The system's authorities are trusted too, since loading them is part of what is measured.
        trusted = folder / "trusted.pem"
        trusted.write_text(Path(DEFAULT_CA_BUNDLE_PATH).read_text() + certificate.read_text())
        env = {
            "SSL_CERT_FILE": trusted,
            "EMAIL_URL": f"smtp+tls://ada%40example.com:p%2Fw@{standins.HOST}:{self.mail.port}",
            "BELFRY_EMAIL_DELAY": "0",
            "BELFRY_WEB_PUSH_HOSTS": self.push.host,
            "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": standins.HOST,
        }
        self.belfry = Belfry(stack, size, people=1, env=env)
        self.api, self._numbers = self.belfry.site.api, itertools.count()
        self.crowd = [f"r{number}" for number in range(size.of(3000, tiny=15))]
        self.thousand = self.crowd[:1000]
        for people in (
            ["u0"],
            *(self.crowd[start : start + 1000] for start in range(0, len(self.crowd), 1000)),
        ):
            users = [{"id": person, "email": f"{person}@example.com"} for person in people]
            self.api.post("/users/bulk", json={"users": users}).raise_for_status()
        for key, fields in _TYPES.items():
            self.api.put(f"/types/{key}", json={"template": key, **fields}).raise_for_status()

    def draft(self, key: str, people: list[str]) -> dict[str, Any]:
        return {"type": key, "recipients": people, "entity": {"type": "post", "id": next(self._numbers)}}

    def send(self, key: str, people: list[str]) -> None:
        self.api.post("/notifications", json=self.draft(key, people)).raise_for_status()

    def count_waiting(self) -> int:
        return int(next(self.belfry.database.execute(_WAITING))[0])

    def overtaking(self, work: str, key: str, arrivals: Callable[[], int]) -> Figure:
        """Times one send to the bystander, and then drops the backlog."""
        before, waiting, began = arrivals(), self.count_waiting(), time.monotonic()
        self.send(key, ["u0"])
        eventually(lambda: arrivals() > before, 300)
        seconds = time.monotonic() - began
        self.belfry.wait_until_sent()
        self.belfry.database.execute("DELETE FROM transports_alert")
        return Figure(work, f"{rounded(seconds)} s, with {waiting:,} waiting", "within 2 s", seconds <= 2)

    def count_bystanders_mails(self) -> int:
        return sum(message.recipients == ["u0@example.com"] for message in list(self.mail.received))


def urgent_alerts(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        site = _Outbound(stack, size)
        yield _cost_of_mail(site)

        site.mail.accepts_after = _PROVIDER_SECONDS
        site.send("newsletter", site.thousand)
        eventually(lambda: len(site.mail.received) > len(site.thousand))
        work = "A required email, after a mailing to 1,000 at 250 ms a mail"
        yield site.overtaking(work, "receipt", site.count_bystanders_mails)

        drafts = [site.draft("reminder", [person]) for person in site.crowd]
        for start in range(0, len(drafts), 100):
            site.api.post(
                "/notifications/batch", json={"sends": drafts[start : start + 100]}
            ).raise_for_status()
        work = "A required email, after 3,000 low-priority sends to one person each"
        yield site.overtaking(work, "receipt", site.count_bystanders_mails)

        key = site.api.get("/push/key").json()["public_key"]
        for person in (*site.thousand, "u0"):
            browser = site.push.subscribe(key)
            site.api.post(f"/users/{person}/devices", json=browser).raise_for_status()
        site.send("flash", site.thousand)
        eventually(lambda: site.push.received, 60)
        yield site.overtaking(
            "A mention's push, after a push to 1,000 at 250 ms each",
            "mention",
            lambda: sum(push["endpoint"] == browser["endpoint"] for push in list(site.push.received)),
        )


def _cost_of_mail(site: _Outbound) -> Figure:
    """Measures the worker's process that sends, which is the one that is connected to the mail server."""
    site.send("receipt", ["u0"])
    eventually(site.count_bystanders_mails, 60)
    parents = [psutil.Process(process.pid) for process in site.belfry.site.processes]
    [sender] = [
        process
        for parent in parents
        for process in parent.children(recursive=True)
        if any(link.raddr and link.raddr.port == site.mail.port for link in process.net_connections())
    ]
    site.mail.received.clear()
    cpu_before, most = sum(sender.cpu_times()[:2]), 0

    def has_sent_all() -> bool:
        nonlocal most
        most = max(most, sender.memory_info().rss)
        return len(site.mail.received) >= len(site.thousand) and not site.count_waiting()

    site.send("newsletter", site.thousand)
    eventually(has_sent_all, 300)
    milliseconds = 1000 * (sum(sender.cpu_times()[:2]) - cpu_before) / len(site.thousand)
    connections = len({message.peer for message in site.mail.received})
    return Figure(
        "1,000 mails over TLS: the sending process",
        f"{most / 1e6:.0f} MB and {rounded(milliseconds)} ms of CPU a mail, on {connections} connections",
        "under 200 MB and 5 ms",
        most < 200e6 and milliseconds < 5,
    )
