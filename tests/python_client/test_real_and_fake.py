"""One suite for the server and for the fake, so that the fake cannot drift."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from belfry_client import AsyncBelfry, Belfry, BelfryError
from belfry_client.testing import AsyncFakeBelfry, FakeBelfry
from tests.harness import eventually
from tests.harness.machine import unique

pytestmark = pytest.mark.once

POST = {"type": "post", "id": "42"}
GUEST = {"email": "guest@example.org"}
PDF = {"name": "a.pdf", "content_type": "application/pdf", "content": "JVBERg=="}


@pytest.fixture
def real(site):
    with Belfry(site.url, site.key) as belfry:
        yield belfry


@pytest.fixture(params=["real", "fake"])
def belfry(request):
    return request.getfixturevalue("real") if request.param == "real" else FakeBelfry()


@pytest.fixture
def ada(belfry):
    return belfry.users.put(unique("ada"), display_name="Ada").id


def refusal(call, *ids, **fields):
    with pytest.raises(BelfryError) as raised:
        call(*ids, **fields)
    return raised.value.status, raised.value.code, [*raised.value.fields]


def test_users_come_and_go(belfry, ada):
    assert belfry.users.put(ada, locale="de").display_name == "Ada"
    assert not belfry.users.put(ada, display_name=None, username=None).display_name
    assert belfry.users.get(ada).created_at.tzinfo
    assert belfry.users.token(ada).access
    assert belfry.on_behalf_of(ada).me.get().id == ada
    assert belfry.users.delete(ada) is None
    assert refusal(belfry.users.token, ada) == (404, "unknown_user", [])


@pytest.mark.parametrize("ending", ["?x=1", "#top", " ü%41", "."])
def test_any_id_reaches_its_own_user(belfry, ending):
    user_id = unique("odd") + ending

    assert belfry.users.put(user_id).id == belfry.on_behalf_of(user_id).me.get().id == user_id


@pytest.mark.parametrize("user_id", ["", None, "7/tokens"])
def test_what_is_no_id_cannot_become_another_call(belfry, user_id):
    assert refusal(belfry.users.delete, user_id) == (400, "invalid", [])


def test_a_send_is_accepted_once_for_each_key(belfry, ada):
    later = datetime.now(UTC) + timedelta(days=1)
    send = {"type": "like", "actor": None, "entity": POST, "recipients": {ada, 7}, "send_at": later}
    send |= {"except_": [7], "idempotency_key": unique("key")}

    send_id = belfry.notify(**send)

    assert belfry.notify(**send) == belfry.sends.get(send_id).id == send_id
    assert refusal(belfry.notify, **send | {"type": "comment"}) == (409, "idempotency_conflict", [])


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"type": "lik"}, "type"),
        ({"type": None}, "type"),
        ({"type": "system"}, "message"),
        ({"recipients": None}, "recipients"),
        ({"recipients": "7"}, "recipients"),
        ({"recipients": ["7", "a/b"]}, "recipients.1"),
        ({"everyone": True}, "everyone"),
        ({"recipients": None, "everyone": True, "tenant": "acme"}, "everyone"),
        ({"outlives_access": True, "within": "team:1"}, "outlives_access"),
        ({"recipient": ["7"]}, "recipient"),
        ({"entity": {"type": "post"}}, "entity.id"),
        ({"entity": POST | {"url": "javascript:alert(1)"}}, "entity.url"),
        ({"entity": POST | {"link": "/"}}, "entity.link"),
        ({"actions": [{"id": "yes", "label": "Yes", "link": "/"}]}, "actions.0.link"),
        ({"urgent": "yes"}, "urgent"),
        ({"send_at": "tomorrow"}, "send_at"),
        ({"data": {"text": "x" * 17_000}}, "data"),
        ({"message": "x" * 4001}, "message"),
        ({"message": "\0"}, "message"),
        ({"title": "x" * 201}, "title"),
        ({"recipients": [GUEST]}, "recipients"),
        ({"recipients": [{"email": "nobody"}]}, "recipients.0.email"),
        ({"recipients": [GUEST | {"phone": "1"}]}, "recipients.0.phone"),
        ({"expires_at": "2001-01-01T00:00:00Z"}, "expires_at"),
        ({"email": {"from": "a@example.org"}}, "email"),
        ({"email": {"from_": "a@example.org\nBcc: b@example.org"}}, "email.from"),
        ({"email": {"headers": {"Bcc": "a@example.org"}}}, "email.headers.Bcc"),
        ({"email": {"cc": ["a@example.org"]}, "recipients": ["7", "8"]}, "email.cc"),
        ({"email": {"attachments": [PDF | {"content": "?"}]}}, "email.attachments.0.content"),
    ],
)
def test_a_bad_send_is_refused_by_its_field(belfry, changes, field):
    good = {"type": "like", "recipients": ["7"]}
    status, _, fields = refusal(belfry.notify, **good | changes)

    assert (status, fields) == (400, [field])


def test_a_send_stores_its_users_and_takes_an_envelope(belfry):
    key, user_id = unique("invoice"), unique("ada")
    email = {"subject": "Invoice", "html": "Thanks", "from_": "Billing <billing@example.org>"}
    belfry.types.put(key, template="An invoice", email=email)
    recipients = [{"id": user_id, "display_name": "Ada"}, GUEST]
    large = PDF | {"content": "AAAA" * 1_100_000}

    belfry.notify(type=key, recipients=recipients, email={"from_": "a@example.org", "attachments": [large]})

    assert belfry.users.get(user_id).display_name == "Ada"
    assert belfry.types.get(key).model_dump(by_alias=True)["email"]["from"] == email["from_"]


@pytest.mark.parametrize("name", ["type", "actor", "recipients"])
def test_none_does_not_widen_a_retraction(belfry, name):
    assert refusal(belfry.notifications.retract, entity=POST, **{name: None}) == (400, "invalid", [name])


def test_a_retraction_needs_a_known_type(belfry):
    assert refusal(belfry.notifications.retract, entity=POST, type="lik") == (400, "unknown_type", ["type"])


def test_only_a_named_session_is_ended(belfry, ada):
    assert refusal(belfry.users.revoke_tokens, ada, session=None) == (400, "invalid", ["session"])
    belfry.users.revoke_tokens(ada, session="laptop")

    assert refusal(belfry.users.token, ada, session="laptop")[:2] == (409, "session_ended")
    assert belfry.users.token(ada, session="phone").access


def test_a_key_makes_a_managed_chat_and_finds_no_other(belfry, ada):
    order = {"key": unique("order"), "members": [ada], "title": "Order"}
    chat = belfry.chats.create(**order)

    assert (chat.managed, belfry.chats.create(**order).id) == (True, chat.id)
    assert refusal(belfry.chats.create, **order | {"title": "Other"}) == (409, "chat_exists", ["title"])


@pytest.mark.parametrize("query", [{"user": ""}, {"usr": "7"}])
def test_an_empty_or_unknown_filter_is_refused(belfry, query):
    assert refusal(belfry.deliveries.list(**query).first_page) == (400, "invalid", [*query])


def test_the_fake_takes_a_channel_that_the_server_may_have_been_given():
    kind = FakeBelfry().types.put("outage", template="Down", channels=["in_app", "pager"])

    assert kind.channels == ["in_app", "pager"]


def test_a_type_has_a_category_and_counts_its_revisions(belfry):
    key, category = unique("invoice"), unique("billing")
    assert refusal(belfry.categories.get, category) == (404, "unknown_category", [])
    assert refusal(belfry.types.put, key, template="x", batch_key="{title}")[2] == ["batch_key"]

    made = [belfry.types.put(key, template=words, category=category) for words in ("old", "old", "new")]
    assert [found.revision for found in made] == [1, 1, 2]
    assert (made[0].category, made[0].listed, made[0].digest) == (category, True, True)
    assert belfry.categories.put(category, label="Money").label == "Money"
    assert category in [found.key for found in belfry.categories.list()]

    belfry.categories.delete(category)
    assert belfry.categories.get(category).label.startswith("Billing ")
    belfry.types.delete(key)
    assert refusal(belfry.categories.delete, category)[0] == 404


def test_types_and_rooms_must_exist_first(belfry, ada):
    kind, room = unique("kind"), f"post:{unique('room')}"
    assert refusal(belfry.notify, type="like", room=room)[:2] == (404, "room_not_found")
    assert refusal(belfry.rooms.publish, room, event="scored", data={})[:2] == (404, "room_not_found")

    belfry.types.put(kind, template="{actor} did it")
    belfry.rooms.put(room, visibility="members")
    changes = belfry.rooms.change_members(room, add=[ada, "nobody"])

    assert (changes.added, changes.unknown) == ([ada], ["nobody"])
    assert [belfry.rooms.publish(room, event="scored", data={}).seq for _ in range(2)] == [1, 2]
    assert belfry.notify(type=kind, room=room)

    stored, passing = {"room": room, "event": "scored"}, {"room": room, "event": "moved", "ephemeral": True}
    partly_bad = [stored, stored | {"room": f"{room}0"}]
    assert refusal(belfry.rooms.publish_many, events=partly_bad)[:2] == (404, "room_not_found")
    assert belfry.rooms.publish_many(events=[stored, passing, stored]).seqs == [3, None, 4]


def test_a_room_of_a_private_kind_needs_only_members(belfry, ada):
    kind = unique("board").replace("-", "_")
    belfry.room_kinds.put(kind, visibility="members")

    assert belfry.rooms.change_members(f"{kind}:1", add=[ada]).added == [ada]
    assert belfry.rooms.publish(f"{kind}:1", event="moved", origin="a-tab").seq == 1
    assert refusal(belfry.rooms.change_members, f"user:{ada}", add=[ada])[:2] == (400, "reserved_kind")


def test_a_key_and_a_user_each_have_their_own_calls(belfry, ada):
    assert refusal(belfry.notifications.unread_count)[:2] == (403, "user_required")
    assert belfry.on_behalf_of(ada).notifications.unread_count().unread_count == 0
    assert list(belfry.on_behalf_of(ada).notifications.list(unread=True)) == []


def test_a_bot_streams_and_asks_in_a_chat_that_its_key_lists_and_deletes(belfry, ada):
    bot, tenant = belfry.users.put(unique("bot")).id, unique("shop")
    chat, own = belfry.chats.create(members=[ada, bot], tenant=tenant), belfry.on_behalf_of(ada)
    asking = {"sender": bot, "streaming": True, "actions": [{"id": "yes", "label": "Yes"}], "request_id": "1"}
    message_id, append = belfry.messages.send(chat.id, **asking).id, belfry.messages.append

    assert [append(message_id, offset=0, text="🔔 Ring").offset for _ in range(2)] == [6, 6]
    assert refusal(append, message_id, offset=7, text="?") == (409, "wrong_offset", ["offset"])
    assert refusal(belfry.messages.send, chat.id, **asking, data={"a": 1})[:2] == (409, "request_id_reused")
    assert own.messages.take_action(message_id, "yes").action_taken.id == "yes"
    assert refusal(own.messages.take_action, message_id, "no")[:2] == (404, "unknown_action")
    assert (own.messages.stop(message_id).stream, own.messages.get(message_id).content) == (
        "stopped",
        "🔔 Ring",
    )
    assert refusal(append, message_id, offset=6, text="?")[:2] == (409, "stream_stopped")
    assert own.chats.update(chat.id, archived=True).archived
    assert ([*own.chats.list()], [listed.id for listed in own.chats.list(archived=True)]) == ([], [chat.id])
    assert [listed.id for listed in belfry.chats.list(tenant=tenant, user=ada)] == [chat.id]
    belfry.chats.delete(chat.id)
    assert [*belfry.chats.list(tenant=tenant)] == []
    assert refusal(belfry.messages.get, message_id)[:2] == (404, "message_not_found")


def test_a_chat_needs_known_members(belfry, ada):
    assert refusal(belfry.chats.create, members=[ada, "nobody"], title="Two")[::2] == (400, ["members"])
    chat = belfry.chats.create(members=[ada, belfry.users.put(unique("bo")).id], title="Two")

    assert belfry.messages.send(chat.id, sender=ada, content="Hello").content == "Hello"


def test_only_members_write_in_a_chat(belfry, ada):
    bo, cy = (belfry.users.put(unique(each)).id for each in ("bo", "cy"))
    chat = belfry.chats.create(members=[ada, bo], title="Two")
    as_cy = belfry.on_behalf_of(cy).messages.send

    assert chat.member_count == 2
    assert refusal(as_cy, chat.id, content="Hello") == (404, "chat_not_found", [])
    assert refusal(belfry.messages.send, chat.id, sender=cy, content="Hello")[:2] == (404, "chat_not_found")
    assert refusal(belfry.messages.send, chat.id, content="Hello")[::2] == (400, ["sender"])
    assert refusal(belfry.messages.send, chat.id, sender=bo, content=" ")[:2] == (400, "empty_message")
    belfry.chats.change_members(chat.id, add=[cy])
    assert as_cy(chat.id, content="Hello").content == "Hello"
    belfry.on_behalf_of(cy).chats.leave(chat.id)
    assert refusal(as_cy, chat.id, content="Again") == (404, "chat_not_found", [])


def test_a_user_needs_a_real_address_and_zone_and_must_be_active_for_a_token(belfry, ada):
    assert refusal(belfry.users.put, ada, email="ada@intranet") == (400, "invalid", ["email"])
    assert refusal(belfry.users.put, ada, timezone="Mars/Olympus") == (400, "invalid", ["timezone"])
    belfry.users.put(ada, is_active=False)
    assert refusal(belfry.users.token, ada)[:2] == (409, "inactive_user")


def test_bulk_calls_split_themselves_and_name_the_callers_own_item(belfry):
    prefix = unique("bulk")
    result = belfry.users.put_many(users=[{"id": f"{prefix}{n}"} for n in range(1001)])
    assert (result.created, result.updated) == (1001, 0)

    sends = [{"type": "like", "recipients": [], "data": {"text": "x" * 16_000}}] * 270
    with pytest.raises(BelfryError) as raised:
        belfry.notifications.send_many(sends=[*sends, {"type": "lik", "recipients": []}])

    assert [*raised.value.fields] == ["sends.270.type"]
    assert 200 < len(raised.value.done.ids) < 270


@pytest.mark.parametrize("is_fake", [False, True])
def test_the_async_client_does_the_same(site, is_fake):
    async def use():
        async with AsyncFakeBelfry() if is_fake else AsyncBelfry(site.url, site.key) as belfry:
            user = await belfry.users.put(unique("ada"))
            send_id = await belfry.notify(type="like", recipients=[user.id])
            with pytest.raises(BelfryError):
                await belfry.users.get("nobody")
            assert (await belfry.sends.get(send_id)).type == "like"
            assert [each async for each in belfry.users.devices(user.id)] == []

    asyncio.run(use())


def test_the_fake_records_what_was_accepted():
    fake = FakeBelfry()
    fake.notify(type="like", actor=8, recipients=["7"])
    fake.notifications.retract(entity=POST)
    fake.dry_run(type="like", recipients=["7"])
    refusal(fake.notify, type="like")

    assert fake.sends == [{"type": "like", "actor": 8, "recipients": ["7"]}]
    assert (fake.retractions, len(fake.calls)) == ([{"entity": POST}], 3)


def test_lists_follow_next_and_a_misspelt_filter_is_logged(site, real):
    ada = real.on_behalf_of(user_id := real.users.put(unique("ada")).id)
    sends = [{"type": "system", "message": f"{n}", "recipients": [user_id]} for n in range(5)]
    real.notifications.send_many(sends=sends)
    eventually(lambda: ada.notifications.list().first_page().unread_count == 5)

    async def read():
        async with AsyncBelfry(site.url, real.users.token(user_id).access) as own:
            return [each.message async for each in own.notifications.list(limit=2, unread=True)]

    listed = [notification.message for notification in ada.notifications.list(limit=2)]

    assert (listed, sorted(listed)) == (asyncio.run(read()), [*"01234"])
    with pytest.raises(BelfryError, match="Did you mean unread"):
        ada.notifications.list(unraed=True).first_page()


def test_files_go_up_and_come_down(real):
    ada, bo = (real.users.put(unique(each)).id for each in ("ada", "bo"))
    own = real.on_behalf_of(ada)
    chat = own.chats.create(members=[bo])

    file = own.attachments.upload(chat.id, file=("notes.txt", b"Hello"))

    assert (file.name, own.attachments.download(file.id)) == ("notes.txt", b"Hello")


def test_only_a_room_with_a_parent_hands_its_sends_up(belfry):
    project, task = unique("project:"), unique("task:")
    assert refusal(belfry.rooms.put, project, visibility="members", audience="parent")[2] == ["audience"]
    belfry.rooms.put(project, visibility="members")
    assert belfry.rooms.put(task, parent=project, audience="parent").audience == "parent"
    assert belfry.notify(type="like", room=task, outlives_access=True)


def test_missing_data_is_named(belfry, ada):
    html = "{{ data.kode | upcase }} {{ data.plan | default: 1 }} {% if data.vip %}{{ data.vip }}{% endif %}"
    email = {"subject": "{{ data.ids.size }} {{ data.code }}", "html": html}
    belfry.types.put(key := unique("order"), template="{data.ids.0} {data.order.name}", email=email)
    send = {"type": key, "recipients": [ada], "data": {"code": 0, "ids": [7]}}

    answers = [
        belfry.types.preview(key, **send),
        belfry.notifications.send(**send, dry_run=True),
        belfry.sends.get(belfry.notifications.send(**send).id),
    ]

    assert [answer.missing for answer in answers] == [["data.kode", "data.order.name"]] * 3


def test_suppressions_come_and_go(belfry):
    address = f"{unique('gone')}+tag@example.org"

    assert belfry.suppressions.put(address.upper()).address == address
    assert belfry.suppressions.put(address, reason="complained").reason == "complained"
    assert belfry.suppressions.get(address).created_at.tzinfo
    assert address in [row.address for row in belfry.suppressions.list()]
    assert belfry.suppressions.delete(address) is None
    assert refusal(belfry.suppressions.get, address) == (404, "not_found", [])
    assert refusal(belfry.suppressions.put, "nobody") == (400, "invalid", ["address"])


@pytest.mark.parametrize(
    ("data", "field"), [({"url": "/"}, "push_data.url"), ({"a": "é" * 509}, "push_data")]
)
def test_push_data_is_checked(belfry, ada, data, field):
    send = {"type": "like", "entity": POST, "recipients": [ada]}

    assert belfry.notify(**send, push_data={"a": "é" * 508})
    assert refusal(belfry.notify, **send, push_data=data) == (400, "invalid", [field])
