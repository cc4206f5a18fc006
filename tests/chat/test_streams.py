"""A backend writes a message piece by piece."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.personal_data.privacy import erase_user
from chat.models import AlertJob, Message, Revision, Stream, StreamPart
from chat.services import indexing, streams
from notifications.transports.models import WebhookCall
from notifications.transports.webhooks import services as webhooks
from tests.chat.test_live import ok, post
from tests.harness.exports import export_of


class Writer:
    def __init__(self, caller, chat, content="", **fields):
        self.caller = caller
        self.message = caller.say(chat, content, sender="owner", streaming=True, **fields)
        self.path = f"/messages/{self.message['id']}"

    def append(self, offset, text="", **more):
        return self.caller("post", f"{self.path}/append", {"offset": offset, "text": text, **more})

    def refusal(self, offset, text="", **more):
        return self.caller.refusal("post", f"{self.path}/append", {"offset": offset, "text": text, **more})


@pytest.fixture
def writer(as_backend, group):
    return Writer(as_backend, group, "🔔 ")


def test_every_reader_gets_the_text_so_far_and_its_consequences_come_once(writer, group, as_member, replayed):
    webhooks.create_webhook(url="https://example.com/hook", events=["message.sent"])

    def consequences():
        found = as_member("get", "/messages/search?q=tolling")["results"]
        versions = as_member("get", f"{writer.path}/revisions")["results"]
        return (
            len(found),
            AlertJob.objects.filter(is_mention=False).count(),
            WebhookCall.objects.count(),
            len(versions),
        )

    assert writer.append(2, "**tolling") == {"id": writer.message["id"], "offset": 11, "stream": "open"}
    for number in range(120):
        writer.append(11 + number, "g")
    so_far = "🔔 **tolling" + "g" * 120
    polled = as_member("post", "/sync", {"cursors": {group["room"]: 1}})["events"]

    assert [
        (frame["data"]["offset"], frame["data"]["text"])
        for frame in polled
        if frame["event"] == "message:delta"
    ] == [(0, so_far)]
    for seen in (
        as_member.history(group)[0],
        as_member.view(group)["last_message"],
        replayed(group["room"])[0]["data"],
    ):
        assert (seen["stream"], seen["content"]) == ("open", so_far)
    indexing.index_again()
    assert consequences() == (0, 0, 0, 0)

    for _ in range(2):
        assert writer.append(131, "** @member", done=True)["stream"] == "done"

    [_, end] = replayed(group["room"])
    assert (end["event"], end["data"]["stream"], end["data"]["edited_at"]) == ("message:edited", "done", None)
    assert end["data"] == as_member("get", writer.path)
    assert "<strong>tolling" in end["data"]["html"]
    assert consequences() == (1, 1, 1, 1)
    assert AlertJob.objects.get(is_mention=True).mentioned == ["member"]
    assert not any(model.objects.exists() for model in (Stream, StreamPart, Revision))
    assert writer.refusal(141, "More") == (409, "stream_done")


def test_a_repeat_is_harmless_and_a_gap_or_other_text_is_refused(writer, as_backend, as_owner, group):
    assert [
        writer.append(*piece)["offset"] for piece in [(2, "one"), (2, "one"), (3, "ne two"), (0, "🔔")]
    ] == [5, 5, 9, 9]

    for offset, text, more in [(10, "x", {}), (2, "six", {}), (2, "one", {"done": True})]:
        assert writer.refusal(offset, text, **more) == (409, "wrong_offset")
    assert writer.refusal(9, "\0") == writer.refusal(-1, "x") == (400, "invalid")
    assert writer.refusal(9, "x" * 99_992) == (400, "message_too_long")
    assert as_owner.refusal("patch", writer.path, {"content": "Mine"}) == (409, "stream_open")
    assert as_owner.refusal("post", f"{writer.path}/append", {"offset": 9}) == (403, "key_required")
    assert as_owner.refusal("post", f"/chats/{group['id']}/messages", {"streaming": True}) == (
        403,
        "key_required",
    )
    plain = as_owner.say(group)["id"]
    assert as_backend.refusal("post", f"/messages/{plain}/append", {"offset": 5}) == (409, "not_a_stream")
    assert writer.append(9, "x" * 99_991, done=True)["offset"] == 100_000
    assert as_owner("get", writer.path)["content"] == "🔔 one two" + "x" * 99_991


def test_a_reply_quotes_the_text_so_far(writer, as_member, group):
    writer.append(2, "so far")

    reply = as_member.say(group, reply_to=writer.message["id"])

    assert reply["reply_to"]["content"] == "🔔 so far"
    assert as_member("get", f"/messages/{reply['id']}") == reply


def test_any_member_stops_it_and_the_producer_learns_so(writer, as_member, as_outsider, replayed, group):
    writer.append(2, "so far")

    assert as_outsider.refusal("post", f"{writer.path}/stop") == (404, "message_not_found")
    stopped = as_member("post", f"{writer.path}/stop")
    assert (stopped["stream"], stopped["content"]) == ("stopped", "🔔 so far")
    assert as_member("post", f"{writer.path}/stop") == stopped
    assert writer.refusal(8, "more") == writer.refusal(8, done=True) == (409, "stream_stopped")
    assert len(replayed(group["room"])) == 2


def test_a_silent_stream_fails_and_keeps_its_text(clock, writer, as_backend, group, as_member):
    empty = Writer(as_backend, group)
    clock.shift(timedelta(seconds=50))
    writer.append(2)  # An empty append shows that its producer lives.
    for states in (["failed", "open"], ["failed", "failed"]):
        clock.shift(timedelta(seconds=40))
        streams.silent_streams.sweep()
        assert [message["stream"] for message in as_member.history(group)] == states

    assert as_member("get", writer.path)["content"] == "🔔 "
    assert empty.refusal(0, "Late") == (409, "stream_failed")
    assert [str(job.message_id) for job in AlertJob.objects.all()] == [writer.message["id"]]


@pytest.mark.parametrize("how", ["deleted", "erased"])
def test_an_open_stream_is_exported_and_leaves_no_text_when_it_goes(how, writer, as_owner, as_member, owner):
    assert [message["content"] for message in export_of(owner)["chat"]["messages"]] == ["🔔 "]
    assert as_member.refusal("delete", writer.path) == (403, "sender_required")
    writer.append(2, "secret")

    as_owner("delete", writer.path) if how == "deleted" else erase_user(user=owner)

    assert (
        as_member("get", writer.path)["content"],
        StreamPart.objects.count(),
        AlertJob.objects.count(),
    ) == ("", 0, 0)
    assert writer.refusal(8, "more") == (409, "stream_stopped")


def test_a_block_or_a_content_policy_refuses_an_append(writer, as_member, settings):
    settings.BELFRY_CHAT_CONTENT_POLICY = "tests.chat.test_messages.no_spam"
    writer.append(2, "sp")
    assert writer.refusal(4, "am") == (400, "content_refused")
    as_member("put", "/blocks/owner", status=204)
    assert writer.refusal(4, "ring") == (403, "blocked")


def test_appends_take_the_same_queries_however_many_and_never_read_the_text(as_backend, group):
    ids = [Writer(as_backend, group).message["id"] for _ in range(5)]

    def queries(appends):
        with CaptureQueriesContext(connection) as captured, transaction.atomic():
            answers = streams.append_all([streams.Append(*append) for append in appends])
        assert [answer["offset"] for answer in answers] == [offset + len(text) for _, offset, text in appends]
        return [query["sql"] for query in captured]

    few = queries([(ids[0], 0, "x" * 90_000)])
    many = queries(
        [(ids[0], 90_000, "y"), *((other, offset, "y") for other in ids[1:] for offset in range(3))]
    )

    assert len(few) == len(many)
    assert not [query for query in many if 'FROM "chat_streampart"' in query or "chat_message" in query]
    assert Message.objects.filter(content="").count() == 5


def test_sockets_get_deltas_and_a_stop_keeps_exactly_what_was_acknowledged(site):
    ada, bot = site.new_user("ada"), site.new_user("bot")
    chat = post(site, "/chats", members=[ada.id, bot.id])
    early = site.connect(ada, web=1)
    message = post(site, f"/chats/{chat['id']}/messages", sender=bot.id, streaming=True)
    path = f"/messages/{message['id']}/append"
    early.expect("message")
    post(site, path, offset=0, text="🔔 one")

    late = site.connect(ada, {chat["room"]: 1})
    first = {"chat_id": chat["id"], "message_id": message["id"], "offset": 0, "text": "🔔 one"}
    assert early.expect("message:delta")["data"] == late.expect("message:delta")["data"] == first

    def write():
        for offset in range(5, 2000):
            answer = site.api.post(path, json={"offset": offset, "text": "x"})
            if answer.status_code != 200:
                return offset, answer.json()["error"]["code"]
        return None

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        assert [frame["data"]["offset"] for frame in early.take(3, "message:delta")] == [5, 6, 7]
        stopped = ok(early, "message:stop", message_id=message["id"])

    assert writing.result() == (len(stopped["content"]), "stream_stopped")
    assert late.expect("message:edited")["data"] == stopped


def test_acknowledged_text_survives_a_kill_and_the_longest_stream_reaches_a_socket(start_site):
    site = start_site(web=1)
    ada, bot = site.new_user("ada"), site.new_user("bot")
    chat = post(site, "/chats", members=[ada.id, bot.id])
    message = post(site, f"/chats/{chat['id']}/messages", sender=bot.id, streaming=True)
    path = f"/messages/{message['id']}/append"
    post(site, path, offset=0, text="🔔" * 10_000)

    site.webs[0].kill()
    site.webs[0].start()

    socket = site.connect(ada, {chat["room"]: 1})
    assert socket.expect("message:delta")["data"]["text"] == "🔔" * 10_000
    post(site, path, offset=10_000, text="🔔" * 90_000, done=True)
    assert socket.expect("message:edited")["data"]["content"] == "🔔" * 100_000
