"""Old messages are indexed and rendered again, and their reactions that differ only by a selector are merged.

Messages go in the order of their ids, a batch in each transaction. So after a kill, the highest id in the
index says where to go on.
"""

import re
from collections import defaultdict
from typing import Any

from django.db import migrations, transaction

from chat.markup import to_html
from chat.services.indexing import Entry, add_all, searchable
from core.db.progress import Progress

BATCH = 1000

SELECTORS = re.compile("[\ufe0e\ufe0f]")


def index_messages(apps: Any, schema_editor: Any) -> None:
    messages = apps.get_model("chat", "Message").objects.filter(deleted_at=None).order_by("id")
    indexed = apps.get_model("chat", "SearchText").objects.order_by("-message_id")
    progress = Progress("Indexing messages", done=indexed.count())
    while True:
        with transaction.atomic():
            last = indexed.values_list("message_id", flat=True).first()
            left = messages.filter(id__gt=last) if last else messages
            columns = left.select_for_update().values_list(
                "id", "chat_id", "created_at", "content", "html", named=True
            )
            if not (batch := list(columns[:BATCH])):
                return
            index(apps, batch)
            render(messages, batch)
            merge_reactions(apps, batch)
        progress.add(len(batch))


def of(apps: Any, model: str, batch: list[Any]) -> Any:
    return (
        apps.get_model("chat", model)
        .objects.filter(message__gte=batch[0].id, message__lte=batch[-1].id)
        .order_by("id")
    )


def index(apps: Any, batch: list[Any]) -> None:
    names = defaultdict(list)
    for message_id, name in of(apps, "Attachment", batch).values_list("message_id", "name"):
        names[message_id].append(name)
    add_all(
        [
            Entry(each.id, each.chat_id, each.created_at, searchable(each.content, names[each.id]))
            for each in batch
        ]
    )


def render(messages: Any, batch: list[Any]) -> None:
    """An imported message has no HTML: it is rendered when it is shown."""
    for each in batch:
        if each.html and (html := to_html(each.content)) != each.html:
            messages.filter(id=each.id).update(html=html)


def merge_reactions(apps: Any, batch: list[Any]) -> None:
    """Each emoji takes its first spelling on that message. Who gave both keeps one, active if either was."""
    reactions = of(apps, "Reaction", batch)
    spellings: dict[tuple[Any, str], str] = {}
    respelled = []
    for row in reactions.values_list("id", "message_id", "user_id", "emoji", "active", named=True).iterator():
        first = spellings.setdefault((row.message_id, SELECTORS.sub("", row.emoji)), row.emoji)
        if first != row.emoji:
            respelled.append((row, first))
    for row, first in respelled:
        twin = reactions.filter(message=row.message_id, user=row.user_id, emoji=first)
        if not twin.exists():
            reactions.filter(id=row.id).update(emoji=first)
            continue
        if row.active:
            twin.update(active=True)
        reactions.filter(id=row.id).delete()


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("chat", "0004_search_text")]

    operations = [migrations.RunPython(index_messages, migrations.RunPython.noop)]
