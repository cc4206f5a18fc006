from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from chat.services.importing import OldMessage, import_chat, import_members, import_messages
from realtime.models import Event

LONG_AGO = datetime(2015, 3, 1, tzinfo=UTC)


def old(chat_id, content, **later):
    return OldMessage(uuid4(), chat_id, "owner", content, LONG_AGO + timedelta(**later))


def test_old_messages_come_before_live_ones_in_date_order(direct, as_owner, as_member):
    as_owner.say(direct, "live")
    events = Event.objects.count()
    chat = import_chat(chat_id=uuid4(), member_ids=["member", "owner"], created_at=LONG_AGO)
    batches = [
        [old(chat.id, "f", days=2), old(chat.id, "b"), old(chat.id, "c")],
        [old(chat.id, "d"), old(chat.id, "a", days=-1)],
        [old(chat.id, "e", microseconds=1)],
    ]

    assert [import_messages(batch) for batch in batches * 2] == [3, 2, 1, 0, 0, 0]
    history = as_member.history(direct)[::-1]
    assert chat.id == UUID(direct["id"])
    assert [each["content"] for each in history] == [*"abcdef", "live"]
    assert (history[1]["created_at"], history[1]["html"]) == ("2015-03-01T00:00:00Z", "<p>b</p>")
    assert as_member.history(direct, before=history[1]["seq"]) == [history[0]]
    assert (as_member.view(direct)["unread_count"], Event.objects.count()) == (1, events)


def test_imported_group_is_silent_and_works_like_any_other(as_owner, as_member, outsider):
    chat_id = uuid4()
    for _ in range(2):
        chat = import_chat(
            chat_id=chat_id, member_ids=["owner", "outsider"], title="Old", created_at=LONG_AGO
        )
        import_members(chat=chat, member_ids=["owner", "member"])
    import_messages([old(chat_id, "Hello", days=1)])

    [view] = as_member("get", "/chats")["results"]
    assert (view["member_count"], view["unread_count"], view["active_at"]) == (3, 0, "2015-03-02T00:00:00Z")
    assert not Event.objects.exists()
    assert as_owner("delete", f"/messages/{view['last_message']['id']}")["deleted"]
