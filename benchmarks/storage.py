"""Work that is mostly the database's: large sends, many sends, and chat."""

import json
import time
from contextlib import ExitStack

import psycopg

from benchmarks.contenders import Belfry
from benchmarks.generator import Generator, Json, payload, spread
from tests.harness import eventually

RECIPIENTS = 100_000
BATCHES = 20

_STORED = ("notifications_notification", "realtime_event")


def large_send() -> Json:
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, people=100), stack.enter_context(Generator())
        api, people = belfry.site.api, [f"r{number}" for number in range(RECIPIENTS)]
        for start in range(0, RECIPIENTS, 1000):
            api.post(
                "/users/bulk", json={"users": [{"id": each} for each in people[start : start + 1000]]}
            ).raise_for_status()
        database = stack.enter_context(psycopg.connect(belfry.site.database_url, autocommit=True))
        database.execute("VACUUM ANALYZE")
        generator.connect([*map(belfry.socket, range(100))], rate=200)

        def send(message: str) -> str:
            body = {"type": "system", "message": message, "recipients": people}
            return f"/sends/{api.post('/notifications', json=body).raise_for_status().json()['id']}"

        def finish(path: str) -> None:
            eventually(lambda: api.get(path).json()["status"] == "done", 300, interval=0.1)

        first = send("First")  # which also makes each recipient's room and inbox
        mentions = [
            belfry.notification(
                range(each, each + 1), type="mention", actor="r0", entity={"type": "post", "id": each}
            )
            for each in range(30)
        ]
        overtaking = generator.send(mentions, rate=10)["delivered"]
        assert api.get(first).json()["status"] != "done", "The fan-out ended before the mentions did."
        finish(first)

        database.execute("VACUUM ANALYZE")
        since, began = database.execute("SELECT now()").fetchall()[0][0], time.monotonic()
        finish(send("Second"))
        seconds = time.monotonic() - began

        for table in _STORED:
            database.execute(
                f"CREATE TEMPORARY TABLE same_{table} AS SELECT * FROM {table} WHERE created_at >= %s",
                [since],
            )
            assert (
                database.execute(f"DELETE FROM {table} WHERE created_at >= %s", [since]).rowcount
                == RECIPIENTS
            )
        database.execute("VACUUM ANALYZE")
        began = time.monotonic()
        with database.transaction():
            for table in _STORED:
                database.execute(f"INSERT INTO {table} SELECT * FROM same_{table}")
        bare = time.monotonic() - began
        return {
            "100,000 recipients, s": round(seconds, 1),
            "bare insert of its notifications and events, s": round(bare, 1),
            "ratio": round(seconds / bare, 2),
            "a mention meanwhile, ms": spread(overtaking),
        }


def many_sends() -> Json:
    with ExitStack() as stack:
        belfry = Belfry(stack, people=1000)
        database = stack.enter_context(psycopg.connect(belfry.site.database_url, autocommit=True))
        began = time.monotonic()
        for batch in range(BATCHES):
            sends = [
                {
                    "type": "comment",
                    "actor": "u0",
                    "entity": {"type": "post", "id": f"{batch}.{n}"},
                    "recipients": [f"u{1 + n % 999}"],
                }
                for n in range(1000)
            ]
            while (
                answer := belfry.site.api.post("/notifications/batch", json={"sends": sends})
            ).status_code == 429:
                time.sleep(0.2)
            answer.raise_for_status()
        count = "SELECT count(*) FROM notifications_notification"
        eventually(lambda: database.execute(count).fetchall() == [(BATCHES * 1000,)], 300, interval=0.1)
        return {"stored a second": round(BATCHES * 1000 / (time.monotonic() - began))}


def chat() -> Json:
    """Fifty pairs, each with its sender on one server and its recipient on the other."""
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, people=100, web=2), stack.enter_context(Generator())
        pairs = [{"members": [f"u{each}", f"u{each + 1}"]} for each in range(0, 100, 2)]
        chats = [belfry.site.api.post("/chats", json=pair).raise_for_status().json()["id"] for pair in pairs]
        generator.connect([belfry.socket(each, web=each % 2) for each in range(100)], rate=200)

        def message(pair: int) -> Json:
            mark, text = payload()
            data = {"chat_id": chats[pair], "content": text, "request_id": str(mark)}
            body = json.dumps({"event": "message:send", "id": mark, "data": data})
            return {"mark": mark, "socket": 2 * pair, "from": 2 * pair + 1, "to": 2 * pair + 2, "body": body}

        generator.send([message(each) for each in range(50)], rate=50)
        times = generator.send([message(each % 50) for each in range(1000)], rate=100)
        return {
            "to the answer, ms": spread(times["answered"]),
            "to the recipient, ms": spread(times["delivered"]),
        }
