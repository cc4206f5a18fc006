"""A client that follows docs/guides/chat.md ends up with what a fresh fetch gives."""

import random

import pytest

from tests.harness import eventually


class Screen:
    def __init__(self, page):
        self.messages = {each["id"]: each for each in page["results"]}
        self.seq, self.hidden = page["seq"], set()

    def apply(self, frame):
        event, data = frame["event"], frame["data"]
        if event in {"message", "message:edited", "message:deleted"}:
            if data["id"] in self.messages or data["seq"] > self.seq:
                self.messages[data["id"]] = data
            for message in self.messages.values():
                if (quote := message["reply_to"]) and quote["id"] == data["id"]:
                    quote.update(content=data["content"], deleted=data["deleted"])
        elif event == "message:hidden":
            self.hidden.add(data["message_id"])
        elif event == "message:reaction" and (message := self.messages.get(data["message_id"])):
            pairs = reactions(message) - {(data["emoji"], data["user_id"])}
            pairs |= {(data["emoji"], data["user_id"])} if data["active"] else set()
            message["reactions"] = [{"emoji": emoji, "user_ids": [user_id]} for emoji, user_id in pairs]

    def shown(self):
        ordered = sorted(self.messages.values(), key=lambda each: each["seq"])
        for message in ordered:
            if (quote := message["reply_to"]) and quote["id"] in self.hidden:
                quote.update(content="", deleted=True)
        return [{**each, "reactions": reactions(each)} for each in ordered if each["id"] not in self.hidden]


def reactions(message):
    return {(each["emoji"], user_id) for each in message["reactions"] for user_id in each["user_ids"]}


def wait_for(socket, room, seq):
    eventually(lambda: any((each.get("room"), each.get("seq")) == (room, seq) for each in socket.frames))


def act(chance, sockets, chat_id, standing):
    socket, text = chance.choice(sockets), f"Text {chance.random()}"
    action = (
        chance.choice(["send", "send", "reply", "edit", "react", "react", "delete", "hide"])
        if standing
        else "send"
    )
    message_id = chance.choice(list(standing)) if standing else None
    if action in {"send", "reply"}:
        quoted = message_id if action == "reply" else None
        answer = socket.call("message:send", {"chat_id": chat_id, "content": text, "reply_to": quoted})
        standing[answer["data"]["id"]] = socket
    elif action == "edit":
        answer = standing[message_id].call("message:edit", {"message_id": message_id, "content": text})
    elif action == "delete":
        answer = standing.pop(message_id).call("message:delete", {"message_id": message_id})
    elif action == "react":
        reaction = {"emoji": chance.choice("👍🎉"), "active": chance.random() < 0.7}
        answer = socket.call("message:react", {"message_id": message_id, **reaction})
    else:
        answer = socket.call("message:hide", {"message_id": message_id})
    assert answer["event"] == "ok", answer


@pytest.mark.parametrize("seed", range(2))
def test_live_and_replayed_events_equal_a_reload(site, seed):
    chance, ada, ben = random.Random(seed), site.new_user("ada"), site.new_user("ben")
    chat = ada.api.post("/chats", json={"members": [ben.id]}).json()
    sockets, standing = [site.connect(ada), site.connect(ben, web=1)], {}

    def fetch():
        return ben.api.get(f"/chats/{chat['id']}/messages?limit=100").json()

    for _ in range(15):
        act(chance, sockets, chat["id"], standing)
    live, replayed = Screen(page := fetch()), Screen(fetch())
    cursors = {chat["room"]: page["seq"], ben.room: ben.api.get("/chats").json()["seq"]}
    watching = site.connect(ben, cursors)
    for _ in range(60):
        act(chance, sockets, chat["id"], standing)
    returning = site.connect(ben, cursors)

    for screen, socket in [(live, watching), (replayed, returning)]:
        for room, cursor in cursors.items():
            if (head := returning.connected["rooms"][room]) > cursor:
                wait_for(socket, room, head)
        for frame in socket.drain():
            screen.apply(frame)
        assert screen.shown() == Screen(fetch()).shown()
