"""Compares what the API accepted with what each client saw. It knows nothing of Belfry's code or database."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

FAULTS = ("lost", "duplicated", "out_of_order", "misdelivered", "wrong_counts")


@dataclass
class Message:
    room: str
    sender: str
    content: str | None  # None once deleted


class Turn(NamedTuple):
    """When a send was first asked for and when it was accepted, by one counter, and its place in a batch."""

    called: int
    answered: int
    position: int = 0


@dataclass
class Ledger:
    readers: dict = field(default_factory=dict)  # room -> the user ids that may see it
    notifications: dict = field(default_factory=dict)  # mark -> recipients
    turns: dict = field(default_factory=dict)  # mark -> Turn, for notifications, which share one priority
    events: dict = field(default_factory=dict)  # mark -> room
    messages: dict = field(default_factory=dict)  # id -> Message
    read: defaultdict = field(default_factory=lambda: defaultdict(set))  # user id -> marks
    removed: dict = field(default_factory=dict)  # (user id, room) -> its head just after the removal
    accepted: int = 0

    def expected_marks(self):
        marks = defaultdict(set)
        for mark, recipients in self.notifications.items():
            for user_id in recipients:
                marks[user_id].add(mark)
        for mark, room in self.events.items():
            for user_id in self.readers[room]:
                if (user_id, room) not in self.removed:
                    marks[user_id].add(mark)
        return marks

    def unread(self):
        """By user id and room."""
        counts = Counter()
        for mark, recipients in self.notifications.items():
            counts.update((each, f"user:{each}") for each in recipients if mark not in self.read[each])
        for message in self.messages.values():
            if message.content is not None:
                counts.update((each, message.room) for each in self.readers[message.room] - {message.sender})
        return counts


def check(ledger, seen, counts):
    """`counts` holds (user id, room, number) for each unread count of a client or the API, at the end."""
    result = Counter(dict.fromkeys(FAULTS, 0), accepted=ledger.accepted, deliveries=0)
    cursors, marks, texts = Counter(), defaultdict(Counter), {}
    for user_id, room, seq, event, mark, content in seen:
        if event == "!wire":
            result["duplicated" if seq <= mark else "out_of_order"] += 1
            continue
        result["deliveries"] += 1
        result["misdelivered"] += user_id not in ledger.readers.get(room, ())
        result["out_of_order"] += seq != cursors[user_id, room] + 1
        cursors[user_id, room] = seq
        if (user_id, room) in ledger.removed:
            result["misdelivered"] += seq > ledger.removed[user_id, room]
        elif event in {"notification", "happened", "message"}:
            marks[user_id][mark] += 1
        if event in {"message", "message:edited", "message:deleted"}:
            texts[user_id, mark] = None if event == "message:deleted" else content

    result["out_of_order"] += sum(_overtaken(ledger.turns, theirs) for theirs in marks.values())
    expected = ledger.expected_marks()
    for user_id in expected.keys() | marks.keys():
        result["lost"] += len(expected[user_id] - marks[user_id].keys())
        result["duplicated"] += sum(times - 1 for times in marks[user_id].values())
        result["misdelivered"] += len(marks[user_id].keys() - expected[user_id] - ledger.messages.keys())
    for message_id, message in ledger.messages.items():
        # By its final state, because a replay rightly skips the text of a message that has been deleted.
        result["lost"] += sum(
            texts.get((user_id, message_id), "") != message.content
            for user_id in ledger.readers[message.room]
        )
    unread = ledger.unread()
    result["wrong_counts"] = sum(shown != unread[user_id, room] for user_id, room, shown in counts)
    return dict(result)


def _overtaken(turns, marks):
    """Counts the sends that reached one user after a send that was made later."""
    overtaken, latest_call, positions = 0, -1, {}
    for called, answered, position in (turns[mark] for mark in marks if mark in turns):
        overtaken += answered < latest_call or position < positions.get(called, 0)
        latest_call, positions[called] = max(latest_call, called), max(position, positions.get(called, 0))
    return overtaken
