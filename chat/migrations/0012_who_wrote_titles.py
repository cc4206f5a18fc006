"""Finds who renamed each group, and keeps the title from members who had blocked them by then."""

from typing import Any

from django.db import migrations

from core.db.batches import one_by_one


def keep_titles_from_blockers(apps: Any, schema_editor: Any) -> None:
    chats, blocks = apps.get_model("chat", "Chat").objects, apps.get_model("accounts", "Block").objects
    renamings = apps.get_model("chat", "Notice").objects.filter(kind="renamed")
    for chat in one_by_one(chats.filter(titled_by=None, id__in=renamings.values("chat"))):
        latest, *earlier = renamings.filter(chat=chat).order_by("-seq")
        if latest.actor_id is None or latest.content != chat.title:
            continue
        by_then = blocks.filter(blocked=latest.actor_id, created_at__lt=latest.created_at)
        for member in chat.members.filter(user__in=by_then.values("blocker")):
            since = dict(blocks.filter(blocker=member.user_id).values_list("blocked", "created_at"))
            welcome = (
                notice.content
                for notice in earlier
                if notice.actor_id not in since or notice.created_at <= since[notice.actor_id]
            )
            # The title that a group began with is recorded nowhere, so its members' names stand in for it.
            member.kept_title = next(welcome, "")
            member.save(update_fields=["kept_title"])
        chats.filter(id=chat.id).update(titled_by=latest.actor_id)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("chat", "0011_declines_and_indexes"), ("accounts", "0010_user_by_timezone")]
    operations = [migrations.RunPython(keep_titles_from_blockers, migrations.RunPython.noop)]
