"""The demo's conversations."""

from accounts.models import User
from chat.services.chats import create_chat
from chat.services.messages import send_message


def talk(people: dict[str, User]) -> None:
    mira, tomas, yuki, noor, felix = (people[name] for name in ("mira", "tomas", "yuki", "noor", "felix"))
    _chat(
        [(noor, "The key to the roof is under the blue pot."), (mira, "Found it, thanks. Enjoy the weekend!")]
    )
    _chat(
        [
            (yuki, "Eleven people have signed up for Saturday so far."),
            (felix, "I can open at half past nine and set up the tables."),
            (mira, "I'll bring the clamps and the wood glue."),
            (tomas, "And I'll bring cake, for whatever we *can't* fix 🍰"),
        ],
        title="Repair café crew",
    )
    _chat(
        [
            (tomas, "Have you got a minute to look at a chair?"),
            (mira, "Sure. What's wrong with it?"),
            (tomas, "One leg has come clean off, and the joint is full of old glue."),
            (tomas, "Can that be saved by Saturday?"),
        ]
    )


def _chat(lines: list[tuple[User, str]], title: str = "") -> None:
    chat, _ = create_chat(creator=lines[0][0], member_ids=[sender.id for sender, _ in lines], title=title)
    for sender, content in lines:
        send_message(sender=sender, chat=chat, content=content)
