"""Messages that share a transaction are each checked, stored and answered as if they were alone."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.services import block
from chat.actions import SendCall, send_all
from chat.api.inputs import NewMessageSerializer
from chat.models import AlertJob, Chat, Member, Message, SearchText, Standing
from chat.services import attachments, chats
from core.errors import Problem
from core.models import IdempotencyRecord
from core.throttling import limits, rates
from realtime.events import log
from tests.chat.test_live import ok, post, say, together
from tests.harness import eventually


def group_of(creator, *others):
    return chats.create_chat(creator=creator, member_ids=[user.id for user in others], title="Plans")[0]


def call(actor, chat, content="Hello", **fields):
    return SendCall(actor, str(chat.id), NewMessageSerializer.parse({"content": content, **fields}))


def verdicts(calls):
    return [
        outcome.code if isinstance(outcome, Problem) else (outcome.shown["content"], outcome.created)
        for outcome in send_all(calls)
    ]


@pytest.fixture
def upload(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda user, chat: str(
        attachments.upload(user=user, chat=chat, file=SimpleUploadedFile("note.txt", b"A note")).id
    )


def test_each_bad_message_fails_alone(owner, member, outsider, replayed):
    group, frozen, pair = group_of(owner, member), group_of(owner, member), group_of(owner, outsider)
    chats.govern_chat(chat=frozen, changes={"frozen": True})
    [elsewhere] = send_all([call(owner, pair)])
    block(blocker=outsider, blocked=owner)
    start = log.lock([group.room_id])[group.room_id].seq
    expected = [
        (call(owner, group, "First"), ("First", True)),
        (call(outsider, group), "chat_not_found"),
        (call(owner, Chat(id="nonsense")), "chat_not_found"),
        (call(owner, frozen), "frozen"),
        (call(None, frozen, "By a key", sender="owner"), ("By a key", True)),
        (call(owner, pair), "blocked"),
        (call(owner, group, " "), "empty_message"),
        (call(owner, group, reply_to=elsewhere.shown["id"]), "invalid"),
        (call(owner, group, attachments=[str(group.id)]), "invalid"),
        (call(owner, group, sender="member"), "key_required"),
        (call(None, group, sender="nobody"), "unknown_user"),
        (call(None, group, sender="outsider"), "chat_not_found"),
        (call(member, group, "Last"), ("Last", True)),
    ]

    assert verdicts([asked for asked, _ in expected]) == [verdict for _, verdict in expected]
    frames = replayed(group.room_id, start)
    assert [(frame["seq"], frame["data"]["seq"], frame["data"]["content"]) for frame in frames] == [
        (start + 1, start + 1, "First"),
        (start + 2, start + 2, "Last"),
    ]
    assert Message.objects.count() == SearchText.objects.count() == AlertJob.objects.count() == 4


def test_a_request_id_or_a_file_is_used_once_within_a_list(owner, member, upload):
    group = group_of(owner, member)
    files = [upload(owner, group)]

    assert verdicts(
        [
            call(owner, group, "Refused", request_id="1", attachments=files, reply_to="nothing"),
            call(member, group, "Not hers", attachments=files),
            call(owner, group, "Sent", request_id="1", attachments=files),
            call(owner, group, "Sent", request_id="1", attachments=files),
            call(owner, group, "Sent", request_id="1"),
            call(owner, group, "Taken", attachments=files),
            call(member, group, "Hers", request_id="1"),
        ]
    ) == [
        "invalid",
        "invalid",
        ("Sent", True),
        ("Sent", False),
        "request_id_reused",
        "invalid",
        ("Hers", True),
    ]
    assert [message.attachments.count() for message in group.messages.order_by("seq")] == [1, 0]


def test_only_a_message_that_is_stored_accepts_a_request(owner, member):
    refused, answered = group_of(owner, member), group_of(owner, member)
    Member.objects.filter(user=member).update(standing=Standing.ASKED)

    send_all([call(member, refused, reply_to="nothing"), call(member, answered), call(member, answered)])

    standings = dict(Member.objects.filter(user=member).values_list("chat", "standing"))
    assert standings == {refused.id: Standing.ASKED, answered.id: Standing.JOINED}


def test_a_mention_reaches_only_a_member_of_its_own_chat(owner, member, outsider):
    one, other = group_of(owner, member), group_of(owner, outsider)

    send_all([call(owner, chat, "@member @outsider @owner") for chat in (one, other)])

    mentioned = dict(AlertJob.objects.filter(is_mention=True).values_list("message__chat", "mentioned"))
    assert mentioned == {one.id: ["member"], other.id: ["outsider"]}


def test_two_messages_and_twenty_take_the_same_queries(owner, member, upload):
    def count(chat_count):
        calls = []
        for chat in [group_of(owner, member) for _ in range(chat_count)]:
            [first] = send_all([call(member, chat, request_id="first")])
            fields = {"reply_to": first.shown["id"], "attachments": [upload(owner, chat)], "request_id": "1"}
            calls += [
                call(owner, chat, "Hello, @member", **fields),
                call(None, chat, sender="member", request_id="first"),
            ]
        with CaptureQueriesContext(connection) as queries:
            assert [answer.created for answer in send_all(calls)] == [True, False] * chat_count
        return len(queries)

    assert count(1) == count(10)


@pytest.fixture
def pair(site):
    ada, ben = site.new_user("ada"), site.new_user("ben")
    return ada, ben, post(ada, "/chats", members=[ben.id])


def test_calls_and_commands_at_one_moment_arrive_once_and_in_order(site, pair):
    ada, ben, chat = pair
    reader, writers = site.connect(ben), [site.connect(ada) for _ in range(4)]

    def command(socket):
        return lambda: ok(socket, "message:send", chat_id=chat["id"], content="By socket")

    answers = together(*map(command, writers), *[lambda: say(ada, chat)] * 8)

    delivered = [reader.expect("message")["data"] for _ in answers]
    assert delivered == sorted(answers, key=lambda message: message["seq"])


def test_an_idempotency_key_keeps_no_text_and_its_repeat_shows_the_message_as_it_is(site, pair):
    ada, _, chat = pair

    def send():
        path, headers = f"/chats/{chat['id']}/messages", {"Idempotency-Key": "once"}
        return ada.api.post(path, json={"content": "A secret"}, headers=headers)

    first = send().json()
    ada.api.patch(f"/messages/{first['id']}", json={"content": "Edited"}).raise_for_status()
    repeat = send()

    assert (first["content"], repeat.json()["content"]) == ("A secret", "Edited")
    assert (repeat.status_code, repeat.headers["Idempotent-Replayed"]) == (201, "true")
    with site.orm():
        assert IdempotencyRecord.objects.get(caller=f"user:{ada.id}").answer == f'{{"id":"{first["id"]}"}}'


def test_a_keys_sight_of_a_quote_goes_on_record(site, pair):
    ada, ben, chat = pair
    path, quoted = f"/chats/{chat['id']}/messages", say(ada, chat)["id"]

    plain, reply = (
        site.api.post(path, json={"sender": ben.id, "content": "Yes", "reply_to": quote}).json()["id"]
        for quote in (None, quoted)
    )

    with site.orm():
        on_record = LogEntry.objects.filter(object_id__in=[plain, reply])
        assert [entry.object_id for entry in on_record] == [reply]


@pytest.mark.production
def test_the_call_and_the_command_spend_from_one_limit(site, pair):
    ada, ben, chat = pair
    socket = site.connect(ada)
    with site.orm():  # This runs up ten minutes of debt, so the test's own speed does not count.
        limit = rates.command("message:send")
        limits.spend(limit._replace(burst=10**6), ada.id, int(600 * limit.per_second))

    assert ada.api.post(f"/chats/{chat['id']}/messages", json={"content": "No"}).status_code == 429
    assert socket.call("message:send", {"chat_id": chat["id"], "content": "No"})["data"]["status"] == 429
    assert say(ben, chat)["content"] == "Hello"


@pytest.mark.production
def test_a_locked_chat_holds_up_only_its_own_messages(site, pair):
    ada, ben, locked = pair
    free = post(ada, "/chats", members=[ben.id], title="Free")
    waiting, going = site.connect(ada), site.connect(ben)

    def count_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    with ThreadPoolExecutor() as pool, site.orm():
        with transaction.atomic():
            log.lock([locked["room"]])
            held = [
                pool.submit(say, ada, locked),
                pool.submit(ok, waiting, "message:send", chat_id=locked["id"], content="Hello"),
            ]
            eventually(lambda: count_waiting() >= 2)
            say(ben, free), ok(going, "message:send", chat_id=free["id"], content="Hello")
            assert not any(call.done() for call in held)
        assert len({call.result()["seq"] for call in held}) == 2
