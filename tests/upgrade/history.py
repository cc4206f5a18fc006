"""Gives a site a past, through its API and commands alone. Each release runs all that it has calls for."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.harness import eventually
from tests.upgrade.calls import deliver, finished, inbox, listed, ok, outcomes

CHUNK_SIZE = 10
SETTINGS = {
    "BELFRY_CHUNK_SIZE": CHUNK_SIZE,
    # Nothing may change by itself between two readings, however slow the machine is.
    "BELFRY_DEDUPE_WINDOW": 3600,
    "BELFRY_NOTIFICATION_RETENTION_MONTHS": 120,
    # What does change by itself is over soon.
    "BELFRY_EMAIL_DELAY": 0.1,
    "BELFRY_PRESENCE_GRACE": 0.1,
    "BELFRY_SEND_SWEEP_INTERVAL": 0.2,
    "BELFRY_EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
    "BELFRY_LINK_BASE_URL": "https://www.example.com",
    "BELFRY_CHAT_LINK": "https://www.example.com/chats/{chat_id}",
    "BELFRY_INBOX_URL": "https://www.example.com/inbox",
    "BELFRY_TRANSPORTS": "pager.Pager",
    "PYTHONPATH": Path(__file__).with_name("plugins"),
}

CROWD = [f"crowd{number:02}" for number in range(2 * CHUNK_SIZE + 5)]
ROOMS = ["group:1", "post:1"]
AWKWARD = 'Zoë said\t"\\N"\n🔔 <b>{actor}</b> 100%s'
DATA = {"order": "A-17", "nested": {"z": [1, 2.5, None, True], "a": AWKWARD}, "empty": {}, "big": 2**53 + 1}
# Work that is due after this long still waits when the tests end, unless one of them moves the clock.
SOON = timedelta(hours=2)
FAR = timedelta(days=20)


def post(number, **more):
    return {"type": "post", "id": str(number), **more}


def from_now(delay):
    return (datetime.now(UTC) + delay).isoformat()


def clock(hours):
    return f"{datetime.now(UTC) + timedelta(hours=hours):%H:%M}"


class History:
    """`people` has each user who has a token, and `sends` the bodies and ids that tests come back to."""

    def __init__(self, site):
        self.site, self.api = site, site.api
        self.people, self.sends, self.send_ids = {}, {}, {}
        self.readable = []  # further paths that a key can read

    def make(self, version):
        self.cast()
        self.custom_types()
        self.every_inbox_state()
        self.connected_readers()
        self.refusals()
        self.holds()
        self.duplicates()
        self.audiences()
        self.waiting_sends()
        self.retractions()
        self.push_and_email()
        self.conversation()
        self.erasure()
        self.imports()
        self.rooms_and_webhooks()
        if version != "0.1.0":
            self.workspaces()
            self.governed_chat()
        return self

    def person(self, name, preferences=None, **fields):
        self.people[name] = person = self.site.new_user(name, id=name, username=name, **fields)
        if preferences:
            ok(person.api.patch("/preferences", json=preferences))
        return person

    def send(self, kind, to, *, keep_as=None, **fields):
        body = {"type": kind, "recipients": to.split(), **fields}
        if keep_as:
            self.sends[keep_as] = body
        return deliver(self.site, **body)

    def received(self, person, kind, **fields):
        """Sends to one person, and returns the notification's id."""
        send = self.send(kind, person.id, **fields)
        return listed(self.api, "/deliveries", send=send["id"], channel="in_app")[0]["notification"]

    def cast(self):
        self.person("ada")
        self.person("berta", locale="de", timezone="Europe/Berlin")
        self.person("bob")
        others = [{"id": each, "display_name": each.title()} for each in ("cy", "dan", "eve", *CROWD)]
        ok(self.api.post("/users/bulk", json={"users": [*others, {"id": "left", "is_active": False}]}))
        ok(self.api.put("/rooms/group:1", json={"visibility": "members"}))
        ok(self.api.put("/rooms/post:1", json={"parent": "group:1"}))
        ok(self.api.post("/rooms/group:1/members", json={"add": ["ada", "berta", "bob", *CROWD[:12]]}))
        for number in range(3):
            ok(self.api.post("/rooms/post:1/events", json={"event": "edited", "data": {"n": number, **DATA}}))

    def custom_types(self):
        shipped = {
            "template": "{actor} shipped {data.order}",
            "translations": {"de": "{actor} hat {data.order} verschickt"},
            "priority": "high",
            "grouped": True,
        }
        ok(self.api.put("/types/shipped", json=shipped))
        ok(self.api.put("/types/dropped", json={"template": "{title} is back"}))
        for actor in ("bob", "cy"):
            self.send("shipped", "ada berta", actor=actor, entity={"type": "order", "id": "17"}, data=DATA)
        self.send("dropped", "ada berta", entity=post(2, title="Bells"))
        ok(self.api.delete("/types/dropped"))
        self.send("system", "ada berta", message=AWKWARD, urgent=True, data={"text": "x" * 12_000})
        self.send("follow", "ada berta", actor="stranger")
        self.send("reply", "ada berta", actor="bob", message="In my own words", entity=post(3, url="/p/3"))

    def every_inbox_state(self):
        ada = self.people["ada"]
        steps = ["", "seen", "read", "read unread", "archive", "read archive", "archive unarchive", "delete"]
        for number, actions in enumerate([*steps, "snooze", "read snooze", "snooze unarchive"], 10):
            entity = post(number, title=f"Post {number}", url=f"https://example.com/{number}")
            chosen = {"ids": [self.received(ada, "comment", actor="bob", entity=entity)]}
            for action in actions.split():
                until = {"until": from_now(FAR)} if action == "snooze" else {}
                ok(ada.api.post(f"/notifications/{action}", json=chosen | until))

        for entity in (post(30), post(31)):
            for actor in ("bob", "cy", "dan", "eve", "stranger"):
                self.send("like", "ada berta", actor=actor, entity=entity)
        newest, *_, oldest = inbox(ada, type="like")
        ok(ada.api.post("/notifications/read", json={"ids": [oldest["id"]]}))
        ok(ada.api.post("/notifications/archive", json={"groups": [newest["group"]]}))
        self.send("like", "ada", actor=CROWD[0], entity=post(31))
        ok(self.api.put("/users/cy", json={"display_name": "Cyril"}))

        berta = self.people["berta"]
        ok(berta.api.post("/notifications/read", json={"all": True, "up_to_seq": 4}))
        ok(berta.api.post("/notifications/seen", json={"all": True}))

    def connected_readers(self):
        """One reader confirms the first of two notifications on a socket, and another confirms by polling."""
        online, polling = self.person("online"), self.person("polling")
        with self.site.connect(online) as socket:
            eventually(lambda: ok(self.api.get("/users/online/connections"))["connections"])
            for message in ("Confirmed", "Not confirmed"):
                self.send("system", "online polling", message=message)
            first, _ = socket.take(2, "notification")
            socket.send("ack", {"room": online.room, "seq": first["seq"]})
            ok(polling.api.post("/sync", json={"acks": {polling.room: 1}}))
            eventually(lambda: len(outcomes(self.site, state="acknowledged")) == 2)

    def refusals(self):
        picky = self.person("picky", {"muted_types": ["follow"], "channels": {"reply": {"in_app": False}}})
        self.person("off", {"in_app_enabled": False})
        ok(picky.api.put("/blocks/dan"))
        ok(picky.api.post("/mutes", json={"entity": post(40)}))
        ok(picky.api.post("/mutes", json={"room": "group:1", "until": from_now(FAR)}))
        self.send("follow", "picky off bob left nobody ada ada", actor="bob")
        self.send("reply", "picky off", actor="bob", entity=post(41))
        for actor, number in (("dan", 41), ("bob", 40), ("bob", 1)):
            self.send("comment", "picky", actor=actor, entity=post(number))
        self.send("system", "", message="To nobody")

    def holds(self):
        self.person("quiet", {"quiet_hours_start": clock(-1), "quiet_hours_end": clock(8)})
        self.person("paused", {"paused_until": from_now(FAR)}, locale="de")
        woken = self.person("woken", {"paused_until": from_now(FAR)})
        everyone = "quiet paused woken bob"
        self.send("mention", everyone, actor="cy", entity=post(50), data=DATA)
        for actor in ("cy", "dan"):
            self.send("like", everyone, actor=actor, entity=post(50))
        self.send("system", everyone, message="Passes a pause", urgent=True)
        unwanted = self.received(woken, "comment", actor="cy", entity=post(51))
        ok(woken.api.delete(f"/notifications/{unwanted}"))
        ok(woken.api.patch("/preferences", json={"paused_until": None}))
        eventually(lambda: not inbox(woken, held=True))

        dozing = self.person("dozing")
        snoozed = self.received(dozing, "comment", actor="bob", entity=post(52), data=DATA)
        ok(dozing.api.post("/notifications/snooze", json={"ids": [snoozed], "until": from_now(SOON)}))

    def duplicates(self):
        """The last send of each kind updates some recipients of the first, and leaves the others alone."""
        twin, _, _ = map(self.person, ("twin", "sibling", "cousin"))
        comment = {"actor": "bob", "entity": post(60, title="First")}
        self.send("comment", "twin sibling", keep_as="comment", data={"version": 1}, **comment)
        ok(twin.api.post("/notifications/read", json={"all": True}))
        self.send("comment", "twin cousin", data={"version": 2}, actor="bob", entity=post(60, title="Second"))
        self.send("system", "twin sibling", keep_as="keyed", message="Build started", dedupe_key="build")
        self.send("mention", "twin", actor="cy", entity=post(61), message="Build passed", dedupe_key="build")
        for _ in range(2):
            self.send("system", "twin sibling quiet", keep_as="announcement", message="Said twice")

    def audiences(self):
        self.send("comment", " ".join([*CROWD, "ada", "nobody"]), actor="bob", entity=post(70), data=DATA)
        deliver(self.site, type="group_post", room="post:1", actor="bob", entity={"type": "group", "id": "1"})
        deliver(self.site, type="group_join", everyone=True, actor="eve", entity={"type": "group", "id": "2"})
        batch = [{"type": "follow", "actor": actor, "recipients": ["bob"]} for actor in ("cy", "dan", "cy")]
        for send_id in ok(self.api.post("/notifications/batch", json={"sends": batch}))["ids"]:
            finished(self.site, send_id)

        self.sends["once"] = {"type": "system", "message": "Only once", "recipients": ["bob"]}
        answer = self.api.post("/notifications", json=self.sends["once"], headers={"Idempotency-Key": "once"})
        self.send_ids["once"] = finished(self.site, ok(answer)["id"])["id"]

    def waiting_sends(self):
        self.person("patient")
        for name, delay in (("scheduled", SOON), ("distant", FAR), ("cancelled", FAR)):
            send = {"type": "system", "message": name, "data": DATA, "send_at": from_now(delay)}
            answer = self.api.post("/notifications", json=send | {"recipients": [*CROWD, "patient"]})
            self.send_ids[name] = ok(answer)["id"]
        ok(self.api.post(f"/sends/{self.send_ids['cancelled']}/cancel"))

    def retractions(self):
        """Post 80 is taken back now, and post 81 is left for the new version to take back."""
        fan, reader = self.person("fan"), self.person("reader")
        for number in (80, 81):
            for actor in ("bob", "cy"):
                self.send("like", "fan reader quiet", actor=actor, entity=post(number))
        ok(reader.api.post("/notifications/read", json={"all": True}))
        later = {"type": "like", "entity": post(80), "recipients": ["fan"], "send_at": from_now(FAR)}
        ok(self.api.post("/notifications", json=later))
        ok(self.api.post("/notifications/retract", json={"entity": post(80)}))
        eventually(lambda: len(inbox(fan)) == len(inbox(reader)) == 2)
        eventually(lambda: outcomes(self.site, user="quiet", reason="retracted"))

    def push_and_email(self):
        self.person("phone", email="phone@example.com")
        self.person("unlisted", {"in_app_enabled": False})
        self.person("digest", {"email_frequency": "daily", "digest_time": clock(8)}, email="d@example.com")
        for name in ("gone", "refusing", "busy"):
            self.person(name)
        for name in ("phone", "unlisted", "gone", "refusing", "busy"):
            ok(self.api.post(f"/users/{name}/devices", json={"transport": "pager", "token": name}))
        send = self.send("mention", "phone unlisted digest gone refusing busy", actor="bob", entity=post(90))
        pushes = [("sent", None)] * 2 + [
            ("failed", "unregistered"),
            ("failed", "refused"),
            ("stored", "busy"),
        ]
        for channel, expected in (("push", pushes), ("email", [("sent", None), ("held", "digest")])):
            self.wait_for(expected, send=send["id"], channel=channel)

    def conversation(self):
        ada, bob = self.people["ada"], self.people["bob"]
        group = {"members": ["bob", "berta"], "title": "Ringers"}
        self.chat = ok(ada.api.post("/chats", json=group))["id"]
        path = f"/chats/{self.chat}"
        file = ok(bob.api.post(f"{path}/attachments", files={"file": ("notes.txt", AWKWARD.encode())}))
        self.attachment = file["id"]
        said = [
            {"content": AWKWARD, "attachments": [file["id"]]},
            {"content": "Hi @ada"},
            {"content": "Oops"},
        ]
        first, second, third = (
            ok(bob.api.post(f"{path}/messages", json={"request_id": str(number), **each}))["id"]
            for number, each in enumerate(said)
        )
        ok(bob.api.patch(f"/messages/{first}", json={"content": "Edited"}))
        ok(bob.api.delete(f"/messages/{third}"))
        ok(ada.api.put(f"/messages/{second}/reactions/👍"))
        eventually(lambda: inbox(ada, type="mention"))
        ok(self.people["berta"].api.post(f"{path}/read", json={"message_id": second}))

        direct = ok(bob.api.post("/chats", json={"members": ["phone"]}))["id"]
        ok(bob.api.post(f"/chats/{direct}/messages", json={"content": "Are you there?", "request_id": "9"}))
        for channel in ("push", "email"):
            self.wait_for([("sent", None)] * 2, user="phone", channel=channel)

    def erasure(self):
        ok(self.api.put("/users/erased", json={"display_name": "Forgotten"}))
        private = {"message": "Forgotten words", "data": {"name": "Forgotten"}}
        self.send(
            "comment", "ada berta quiet", actor="erased", entity=post(100, title="Forgotten"), **private
        )
        self.send("like", "ada", actor="erased", entity=post(30))
        self.send("system", "ada", actor="erased", **private)
        self.send("follow", "ada erased", actor="cy", entity={"type": "user", "id": "erased"})
        ok(self.api.delete("/users/erased"))

    def imports(self):
        """`veteran` keeps what is imported. What `ancient` gets is old enough to go to archive files."""
        self.person("veteran")
        ancient = self.person("ancient")
        rows = [
            {
                "recipient": recipient,
                "type": kind,
                "actor": actor,
                "entity_type": "post",
                "entity_id": "110",
                "entity_title": "Long ago",
                "created_at": from_now(-timedelta(days=age + 10 * number)),
                **more,
            }
            for recipient, age in (("veteran", 1), ("ancient", 800))
            for number, (kind, actor, more) in enumerate(
                [
                    ("like", "bob", {"id": "old-1"}),
                    ("like", "cy", {"read": True}),
                    ("comment", "stranger", {"data": DATA, "message": "{actor} wrote " + AWKWARD}),
                    ("shipped", "bob", {"data": DATA, "archived": True}),
                ]
            )
        ]
        self.imported = "\n".join(json.dumps(row) for row in rows if row["recipient"] == "veteran")
        self.site.manage("import_notifications", "-", input="\n".join(map(json.dumps, rows)))
        self.archived = inbox(ancient) + inbox(ancient, archived=True)
        self.site.manage("retention", env={"BELFRY_NOTIFICATION_RETENTION_MONTHS": 12})

    def rooms_and_webhooks(self):
        """Nothing here says what a later default would: no room names its audience, no webhook its events."""
        for name in ("watcher", "bystander"):
            self.person(name)
        ok(self.api.put("/rooms/project:1", json={"visibility": "members"}))
        ok(self.api.post("/rooms/project:1/members", json={"add": ["watcher", "bystander"]}))
        for name in ("task:unwatched", "task:watched"):
            ok(self.api.put(f"/rooms/{name}", json={"parent": "project:1"}))
        ok(self.api.post("/rooms/task:watched/members", json={"add": ["watcher"]}))
        webhook = {"url": "https://www.example.com/hook", "enabled": False}
        self.webhook = ok(self.api.post("/webhooks", json=webhook))["id"]

    def workspaces(self):
        approver = self.person("approver")
        ok(self.api.put("/tenants/acme", json={"name": "Acme", "accent": "#4f46c8"}))
        receipt = {
            "template": "Receipt {data.order}",
            "required": True,
            "channels": ["in_app", "email"],
            "email": {"subject": "Receipt", "html": "<p>{{ data.order }}</p>"},
        }
        ok(self.api.put("/types/receipt", json=receipt))
        ok(self.api.put("/room-kinds/match", json={"visibility": "open", "viewers": True}))
        ok(self.api.post("/rooms/project:1/members", json={"add": ["approver"]}))
        ok(approver.api.patch("/preferences?tenant=acme", json={"muted_types": ["follow"]}))
        self.send("receipt", "approver", tenant="acme", data=DATA, cancel_key="order:17")
        buttons = [{"id": "yes", "label": "Approve"}, {"id": "no", "label": "Refuse"}]
        rich = {"title": AWKWARD, "actions": buttons, "within": "project:1", "tenant": "acme"}
        self.undecided = self.received(approver, "system", message="Open", **rich)
        decided = self.received(approver, "system", message="Decided", **rich)
        ok(approver.api.post(f"/notifications/{decided}/actions/no"))
        self.readable += ["/tenants/acme", "/types/receipt", "/room-kinds"]

    def governed_chat(self):
        buyer, seller = self.person("buyer"), self.person("seller")
        order = {"key": "order-7", "managed": True, "members": ["buyer", "seller"], "data": DATA}
        path = f"/chats/{ok(self.api.post('/chats', json=order))['id']}"
        ok(self.api.post(f"{path}/notices", json={"content": "Shipped"}))
        said = ok(seller.api.post(f"{path}/messages", json={"content": "Pay me", "request_id": "1"}))
        ok(
            buyer.api.post(
                "/reports", json={"entity": {"type": "message", "id": said["id"]}, "reason": "spam"}
            )
        )
        ok(self.api.patch(path, json={"frozen": True}))
        self.readable += [path, f"{path}/messages?notices=true", "/reports"]

    def wait_for(self, expected, **filters):
        def reached():
            assert sorted(outcomes(self.site, **filters), key=str) == sorted(expected, key=str)
            return True

        eventually(reached)
