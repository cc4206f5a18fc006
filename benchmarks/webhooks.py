"""How long a user's action waits for its webhook call, behind the calls of a large send."""

import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, rounded
from benchmarks.sizes import Size
from tests.harness import eventually
from tests.transports import standins

_WAITING = "SELECT count(*) FROM transports_webhookcall WHERE state = 'queued'"


def action_behind_a_backlog(size: Size) -> Iterator[Figure]:
    count = size.of(20_000, tiny=20)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=1, env={"BELFRY_WEBHOOK_PRIVATE_NETWORKS": standins.HOST})
        reader, receiver = stack.enter_context(belfry.site.client(belfry.tokens[0])), standins.Receiver()
        stack.callback(receiver.stop)
        belfry.wait_for(
            belfry.announce("Approve?", ["u0"], actions=[{"id": "yes", "label": "Yes"}]), created=1
        )
        [question] = reader.get("/notifications").json()["results"]
        people = belfry.add_people(count)
        webhook = {"url": receiver.url, "events": ["notification.created", "notification.action"]}
        receiver.secret = belfry.site.api.post("/webhooks", json=webhook).raise_for_status().json()["secret"]
        for start in range(0, count, 10_000):
            belfry.announce("Hello", people[start : start + 10_000])
        belfry.wait_until_sent()
        ((waiting,),) = belfry.database.execute(_WAITING)

        began = time.monotonic()
        reader.post(f"/notifications/{question['id']}/actions/yes").raise_for_status()
        eventually(lambda: receiver.events("notification.action"), 300)
        seconds = time.monotonic() - began

    yield Figure(
        "Webhook call for an action, after a send to 20,000",
        f"{rounded(seconds)} s, with {waiting:,} calls waiting",
        "within 2 s",
        seconds <= 2,
    )
