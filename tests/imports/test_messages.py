import pytest

from chat.models import Chat, Message
from chat.services import chats, members
from realtime.models import Event

pytestmark = pytest.mark.usefixtures("owner", "member", "outsider")


def row(chat, sender, content="hi", day=1, **more):
    return {
        "chat": chat,
        "sender": sender,
        "content": content,
        "created_at": f"2021-03-{day:02}T10:00Z",
        **more,
    }


def members_of(chat):
    return set(chat.members.values_list("user", flat=True))


def test_history_is_in_date_order_read_and_unannounced(load, member, client_for):
    load(
        "messages",
        [row("dm", "owner", "third", 3, members=["owner", "member"]), row("dm", "member", "first")],
    )
    assert load("messages", [row("dm", "owner", "second", 2)]).counts == {"imported": 1}

    api = client_for(member)
    [chat] = api.get("/api/v1/chats").json()["results"]
    page = api.get(f"/api/v1/chats/{chat['id']}/messages").json()["results"]
    assert [(each["content"], each["created_at"][:10]) for each in page] == [
        ("third", "2021-03-03"),
        ("second", "2021-03-02"),
        ("first", "2021-03-01"),
    ]
    assert (chat["unread_count"], chat["last_message"]["content"]) == (0, "third")
    assert not Event.objects.exists()


@pytest.mark.parametrize("size", [1, 100])
def test_nothing_goes_in_twice_but_what_was_said_twice(load, size):
    rows = [row("a", "owner", "ok"), row("a", "owner", "ok"), *[row(chat, "member", id=1) for chat in "aab"]]
    expected = {"imported": 4, "already there": 1}

    assert load("messages", rows, "--batch-size", size, "--dry-run").counts == expected
    assert not Chat.objects.exists()
    assert load("messages", rows, "--batch-size", size).counts == expected
    assert load("messages", rows[::-1]).counts == {"already there": 5}
    assert (Message.objects.count(), Chat.objects.count()) == (4, 2)


def test_a_pair_gets_its_one_direct_chat_and_nobody_else_gets_in(load, owner):
    direct, _ = chats.create_chat(creator=owner, member_ids=["member"])
    load("messages", [row("dm", "owner"), row("dm", "member"), row(str(direct.id), "owner", day=2)])

    assert "is not in it" in load("messages", [row("dm", "outsider")]).err
    assert (Chat.objects.get(), direct.messages.count()) == (direct, 3)


@pytest.mark.parametrize("listed", ["owner;member", "owner, member", '["owner","member"]', "{owner,member}"])
def test_a_sender_who_is_not_listed_is_a_former_member(load, listed):
    load("messages", [row("g", "outsider"), row("g", "owner", members=listed)], "--batch-size", 1)
    load("messages", [row("g", "outsider", day=2)])

    chat = Chat.objects.get()
    assert (chat.is_direct, members_of(chat), chat.messages.count()) == (False, {"owner", "member"}, 3)


def test_a_member_who_left_is_not_put_back(load, outsider):
    everyone = {"members": "owner|member|outsider", "title": "Team"}
    load("messages", [row("g", "owner", **everyone)])
    chat = Chat.objects.get(title="Team")
    members.leave_chat(user=outsider, chat=chat)

    load("messages", [row("g", "owner", day=2, **everyone)])

    assert (members_of(chat), chat.messages.count()) == ({"owner", "member"}, 2)


def test_rows_rejected_for_a_missing_user_go_in_once_they_are_here(load, tmp_path, settings):
    settings.BELFRY_CHAT_MAX_LENGTH = 5
    rows = [row("g", "owner", members="owner;member;late"), row("g", "member"), row("g", "late")]
    result = load("messages", [*rows, row("g", "owner", " "), row("g", "owner", "too long")])
    assert result.counts == {"imported": 1, "rejected": 4}

    load("users", "id\nlate")

    assert load("messages", tmp_path / "messages.rejects.jsonl").counts == {"imported": 2, "rejected": 2}
    assert members_of(Chat.objects.get()) == {"owner", "member", "late"}


def test_a_chat_over_the_size_limit_is_rejected_alone(load, settings):
    settings.BELFRY_CHAT_MAX_MEMBERS = 2
    result = load("messages", [row("big", "owner", members="owner;member;outsider"), row("small", "owner")])
    assert result.counts == {"imported": 1, "rejected": 1}
    assert "at most 2 members" in result.err
