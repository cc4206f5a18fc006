"""A bot that streams a scripted answer to whatever Ada writes. A language model would replace `answer_to`."""

import os
import re
import secrets
import time
from collections.abc import Iterator

from belfry_client import Belfry, BelfryError
from belfry_client.models import Message

SCRIPT = """## Your order

It left the foundry this morning. Here is what is in the crate:

| Item | Count |
|---|--:|
| Tenor bell | 1 |
| Rope | 2 |

It should reach you on **Friday**."""

belfry = Belfry(os.environ["BELFRY_URL"], os.environ["BELFRY_API_KEY"])


def answer_to(question: str) -> Iterator[str]:
    for piece in re.findall(r"\S+\s*", SCRIPT):
        time.sleep(0.1)
        yield piece


def reply(question: Message) -> None:
    message = belfry.messages.send(
        question.chat_id, sender="bot", streaming=True, reply_to=question.id, data={"order": 7}
    )
    offset = 0
    try:
        for piece in answer_to(question.content):
            offset = belfry.messages.append(message.id, offset=offset, text=piece).offset
        belfry.messages.append(message.id, offset=offset, done=True)
    except BelfryError as error:
        if error.code != "stream_stopped":
            raise
        print("The reader stopped the answer.")


def main() -> None:
    password = secrets.token_urlsafe(12)
    belfry.users.put("ada", username="ada", display_name="Ada", password=password)
    belfry.users.put("bot", display_name="Shop bot")
    chat = belfry.chats.create(key="help-ada", title="Help", members=["ada", "bot"])
    print(f"Open {os.environ['BELFRY_URL']}/chat/{chat.id}/ and log in as ada with the password {password}")

    # Polling needs no public address. A real bot listens to the webhook `message.sent` instead.
    seen = chat.seq
    while True:
        news = belfry.messages.list(chat.id, after=seen).first_page().results
        for message in reversed(news):
            seen = message.seq
            if message.sender.id != "bot" and not message.deleted:
                reply(message)
        time.sleep(0.5)


if __name__ == "__main__":
    main()
