from django.test import Client

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user, upsert_users
from chat.models import AlertJob


def lines(caller, chat, **query):
    return [each["content"] for each in reversed(caller.history(chat, notices="true", **query))]


def test_a_backends_notice_is_a_line_from_nobody_and_never_unread(group, as_backend, as_member, replayed):
    path, before = f"/chats/{group['id']}/notices", as_member.view(group)

    def post(status):
        return as_backend(
            "post", path, {"content": "<b>Shipped</b>"}, status=status, HTTP_IDEMPOTENCY_KEY="1"
        )

    notice = post(201)

    assert post(201) == notice
    assert (notice["sender"], notice["html"]) == (None, "<p>&lt;b&gt;Shipped&lt;/b&gt;</p>")
    assert replayed(group["room"]) == [
        {"event": "chat:notice", "room": group["room"], "seq": 1, "data": notice}
    ]
    assert (as_member.history(group), as_member.history(group, notices="true", after=0)) == ([], [notice])
    assert as_member.view(group) == before | {"seq": 1}
    assert (as_member("get", "/chats")["unread_chats"], AlertJob.objects.count()) == (0, 0)
    assert as_member.refusal("post", path, {"content": "Fake"}) == (403, "key_required")
    assert as_backend.refusal("post", path, {"content": " "}) == (400, "empty_message")


def test_changes_leave_a_trace_in_present_names(
    group, as_owner, as_member, as_backend, owner, member, outsider
):
    path, crowd = f"/chats/{group['id']}", [f"u{number}" for number in range(5)]
    upsert_users(users={each: {} for each in crowd})
    for _ in range(2):  # a change that changes nothing leaves none
        as_owner("post", f"{path}/members", {"add": [outsider.id]})
        as_owner("patch", path, {"title": "Tenors"})
    as_backend("post", f"{path}/members", {"add": crowd, "remove": [outsider.id]})
    as_owner("post", f"{path}/members", {"remove": crowd[:2]})
    as_backend("patch", path, {"title": ""})
    as_member("post", f"{path}/leave")
    upsert_user(user_id=owner.id, fields={"display_name": "Ada", "locale": "de"})

    assert (
        lines(as_backend, group)
        == lines(as_owner, group)
        == [
            "Ada created the group",
            "Ada added Outsider",
            "Ada named the group “Tenors”",
            "u0, u1, u2 and 2 others were added",
            "Outsider was removed",
            "Ada removed u0 and u1",
            "The group's name was removed",
            "Member left",
        ]
    )
    browser = Client()
    browser.force_login(owner)
    assert "Ada hat Outsider hinzugefügt" in browser.get(f"/chat/{group['id']}/").text

    for user in (owner, outsider):
        erase_user(user=user)
    assert lines(as_backend, group)[:3] == [
        "The group was created",
        "1 person was added",
        "The group was named “Tenors”",
    ]


def test_pages_hold_notices_and_messages_in_one_order(group, as_owner, as_backend):
    for number in range(4):
        said = as_owner.say(group, f"m{number}")
        as_backend("post", f"/chats/{group['id']}/notices", {"content": f"n{number}"}, status=201)

    page, seen = as_owner("get", f"/chats/{group['id']}/messages?notices=true&limit=3"), []
    while page["next"]:
        seen += page["results"]
        page = as_owner("get", page["next"])

    assert [each["content"] for each in seen + page["results"]] == [
        *(k + n for n in "3210" for k in "nm"),
        "Owner created the group",
    ]
    assert [each["content"] for each in as_owner("get", page["previous"])["results"]] == ["m2", "n1", "m1"]
    assert lines(as_owner, group, around=said["id"], limit=3) == ["n2", "m3", "n3"]


def test_a_new_owner_leaves_a_trace_and_only_a_group_of_users_has_a_start(
    group, direct, as_owner, as_member, as_backend
):
    for role in ("owner", "member"):
        as_owner("patch", f"/chats/{group['id']}/members/member", {"role": role})
    as_owner("post", f"/chats/{group['id']}/leave")
    managed = as_backend("post", "/chats", {"members": ["member"], "key": "order-1"})

    assert lines(as_member, group) == [
        "Owner created the group",
        "Owner made Member an owner",
        "Member is no longer an owner",
        "Owner left",
        "Member became an owner",
    ]
    assert lines(as_member, direct) == lines(as_member, managed) == []
