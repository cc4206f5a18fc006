"""A prepared queryset must answer as the queryset itself does."""

import pytest
from django.db import connection
from django.db.models import Exists, F, OuterRef

from chat.models import Message
from chat.services.chats import create_chat
from chat.services.messages import send_message
from core.api import paging
from core.db import prepared, sql
from notifications import services, tasks
from notifications.selectors import inbox_page


def state_of(value):
    """Everything that an instance holds, with the instances that it has cached."""
    if not hasattr(value, "_state"):
        return type(value), value
    cache = value._state.fields_cache
    cached = {field.name: state_of(cache[field.name]) for field in value._meta.fields if field.name in cache}
    own = {name: state_of(held) for name, held in vars(value).items() if name != "_state"}
    return type(value), own, cached, value._state.adding, value._state.db


def messages_in(chat, sender_ids, only_replies):
    rows = Message.objects.filter(chat=chat, sender__in=sender_ids).order_by("seq")
    return (
        (rows.exclude(reply_to=None) if only_replies else rows)
        .select_related("chat__room", "reply_to__sender")
        .annotate(is_quoted=Exists(Message.objects.filter(reply_to=OuterRef("id"))), at=F("chat__created_at"))
    )


@pytest.fixture
def chats(owner, member):
    made = [create_chat(creator=owner, member_ids=[member.id], title=title)[0] for title in "AB"]
    for chat in made:
        question = send_message(sender=owner, chat=chat, content=f"In {chat.title}?").message
        send_message(sender=member, chat=chat, content="Yes", reply_to=str(question.id))
    return made


@pytest.mark.parametrize("only_replies", [False, True])
@pytest.mark.parametrize("limit", [None, 1])
def test_it_gives_the_same_instances_for_any_values(chats, only_replies, limit):
    for chat in chats:
        for sender_ids in ([], ["member"], ["member", "owner"], ["member", "owner", "%s", "'", '"']):
            arguments = chat, sql.among(sender_ids), only_replies
            expected = list(messages_in(*arguments)[:limit])
            assert bool(expected) == bool(sender_ids)
            found = prepared.fetch(messages_in, *arguments, limit=limit)
            assert [*map(state_of, found)] == [*map(state_of, expected)]


def test_the_queryset_is_built_once(chats):
    built = []

    def titles(chat):
        built.append(chat)
        return Message.objects.filter(chat=chat, reply_to=None).values_list("content")

    assert [prepared.tuples(titles, chat) for chat in chats] == [[("In A?",)], [("In B?",)]]
    assert len(built) == 1


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("unread", [None, True])
def test_a_plan_that_was_made_for_short_inboxes_reads_one_page_of_a_long_one(
    owner, member, unread, monkeypatch
):
    services.notify(type="system", message="Hello", recipients=[owner.id, member.id])
    tasks.drain()
    sql.execute(
        """INSERT INTO notifications_notification
               (id, user_id, content_id, type, urgent, state, seq, created_at, visible_at)
           SELECT gen_random_uuid(), CASE WHEN n %% 5 = 0 THEN user_id ELSE 'u' || n END,
                  content_id, type, urgent, state, -n, created_at, visible_at - n * interval '1 s'
           FROM notifications_notification, generate_series(1, 10000) AS n WHERE user_id = %s""",
        [owner.id],
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE notifications_notification")
    for _ in range(10):
        inbox_page(member, unread=unread)
    count_reads = """SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables
                     WHERE starts_with(relname, 'notifications_notification')"""
    read, prepared_page = [], paging.prepared_page

    def counting(*arguments, **options):
        [(before,)] = sql.fetch(count_reads)
        found = prepared_page(*arguments, **options)
        read.append(sql.fetch(count_reads)[0][0] - before)
        return found

    monkeypatch.setattr(paging, "prepared_page", counting)

    assert len(inbox_page(owner, unread=unread).results) == 50
    assert 50 < sum(read) < 100
