"""What a large template and an attachment add to a mailing. The mail server is on loopback."""

import base64
import random
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, ratio, rounded
from benchmarks.sizes import Size
from core.db.batches import batched
from tests.harness import eventually
from tests.transports.standins import HOST

_TEMPLATE_BYTES = 60_000
_ATTACHMENT_BYTES = 100_000
_MOST_GROWTH = 1.2
# MJML makes about this much of one section.
_SECTION = """<div style="background:#ffffff;background-color:#ffffff;margin:0px auto;max-width:600px;">
  <table align="center" border="0" cellpadding="0" cellspacing="0" role="presentation" style="width:100%;">
    <tbody><tr><td style="direction:ltr;font-size:0px;padding:20px 0;text-align:center;">
      <!--[if mso | IE]><table role="presentation" border="0"><tr><td style="width:600px;"><![endif]-->
      <div class="mj-column-per-100" style="font-size:0px;text-align:left;display:inline-block;width:100%;">
        <table border="0" cellpadding="0" cellspacing="0" role="presentation" width="100%"><tbody><tr>
          <td align="left" style="font-size:0px;padding:10px 25px;word-break:break-word;">
            <div style="font-family:Helvetica, Arial, sans-serif;font-size:14px;line-height:1.5;color:#222;">
              The bells are back from the foundry. <a href="https://example.com/news">Read on</a>
            </div>
          </td>
        </tr></tbody></table>
      </div>
      <!--[if mso | IE]></td></tr></table><![endif]-->
    </td></tr></tbody>
  </table>
</div>
"""
_GREETING = "<p>Hello {{ user.username }}, here is {{ data.issue }}.</p>"
_DOCUMENT = f"""<!doctype html><html><head><title>News</title></head><body>{_GREETING}
{_SECTION * (_TEMPLATE_BYTES // len(_SECTION))}</body></html>"""


class _Session(socketserver.StreamRequestHandler):
    server: "_Sink"

    def handle(self) -> None:
        self.wfile.write(b"220 sink\r\n")
        while (command := self.rfile.readline()[:4].upper()) not in (b"", b"QUIT"):
            if command == b"DATA":
                self.wfile.write(b"354 Go on\r\n")
                end, size = b"", 0
                while end != b"\r\n.\r\n" and (part := self.connection.recv(2**20)):
                    end, size = (end + part[-5:])[-5:], size + len(part)
                self.server.sizes.append(size)
            self.wfile.write(b"250 OK\r\n")
        self.wfile.write(b"221 Bye\r\n")


class _Sink(socketserver.ThreadingTCPServer):
    """It only counts. A server that parsed each email would take longer than Belfry does to send it."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__((HOST, 0), _Session)
        self.sizes: list[int] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


def large_mailing(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        sink = stack.enter_context(_Sink())
        stack.callback(sink.shutdown)
        env = {"EMAIL_URL": f"smtp://{HOST}:{sink.server_address[1]}", "BELFRY_EMAIL_DELAY": "0"}
        site = Belfry(stack, size, people=1, env=env).site
        readers = [f"r{number}" for number in range(size.of(20_000, tiny=20))]
        for people in batched(readers, 1000):
            users = [{"id": person, "email": f"{person}@example.com"} for person in people]
            site.api.post("/users/bulk", json={"users": users}).raise_for_status()
        parents = [psutil.Process(process.pid) for process in site.processes]
        processes = [process for parent in parents for process in (parent, *parent.children(recursive=True))]

        def mail(key: str, html: str, **fields: Any) -> tuple[float, int, int]:
            """Returns the seconds, and the most memory during the first tenth and during the whole."""
            declared = {"template": key, "email": {"subject": "News for {{ user.username }}", "html": html}}
            site.api.put(f"/types/{key}", json=declared).raise_for_status()
            sink.sizes.clear()
            began, memory = time.monotonic(), dict[bool, int]()
            send = {"type": key, "recipients": readers, "data": {"issue": "the news of May"}, **fields}
            site.api.post("/notifications", json=send).raise_for_status()

            def has_sent_all() -> bool:
                is_early = not memory or len(sink.sizes) <= len(readers) // 10
                used = sum(process.memory_info().rss for process in processes)
                memory[is_early] = max(used, memory.get(is_early, 0))
                return len(sink.sizes) >= len(readers)

            eventually(has_sent_all, 1800)
            return time.monotonic() - began, memory[True], max(memory.values())

        plain, _, _ = mail("plain", _GREETING)
        content = base64.b64encode(random.Random(0).randbytes(_ATTACHMENT_BYTES)).decode()
        attachment = {"name": "news.pdf", "content_type": "application/pdf", "content": content}
        large, early, most = mail("large", _DOCUMENT, email={"attachments": [attachment]})
        assert min(sink.sizes) > len(content) + len(_DOCUMENT)

    work = "A mailing to 20,000 with a 60 KB template and a 100 KB attachment"
    yield ratio(
        f"{work}, over a plain one", large / plain, f"{rounded(large)} s and {rounded(plain)} s", at_most=2
    )
    megabytes = f"{most / 1e6:.0f} MB and {early / 1e6:.0f} MB"
    yield ratio(
        f"{work}: its most memory, over that of its first tenth",
        most / early,
        megabytes,
        at_most=_MOST_GROWTH,
    )
