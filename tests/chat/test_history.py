import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.people.mentions import mentions_in
from chat.markup import prose_of, to_html


def seqs(page):
    return [each["seq"] for each in page["results"]]


@pytest.fixture
def ten(group, as_owner):
    return [as_owner.say(group, str(number)) for number in range(1, 11)]


def test_history_pages_both_ways(group, ten, as_member):
    latest = as_member("get", f"/chats/{group['id']}/messages", {"limit": 4})
    middle = as_member("get", latest["next"])
    oldest = as_member("get", middle["next"])

    assert [seqs(latest), seqs(middle), seqs(oldest)] == [[10, 9, 8, 7], [6, 5, 4, 3], [2, 1]]
    assert (latest["seq"], latest["previous"], oldest["next"]) == (10, None, None)
    assert as_member("get", oldest["previous"]) == middle
    assert as_member("get", middle["previous"]) == latest


@pytest.mark.parametrize(
    ("seq", "limit", "expected"),
    [(5, 5, [7, 6, 5, 4, 3]), (1, 3, [3, 2, 1]), (10, 4, [10, 9, 8, 7]), (5, 1, [5])],
)
def test_history_opens_around_a_message(group, ten, as_member, seq, limit, expected):
    page = as_member("get", f"/chats/{group['id']}/messages", {"around": ten[seq - 1]["id"], "limit": limit})
    assert seqs(page) == expected
    assert (bool(page["next"]), bool(page["previous"])) == (1 not in expected, 10 not in expected)


def test_history_opens_at_the_first_unread(group, ten, as_member):
    as_member.read(ten[3])
    assert [each["seq"] for each in as_member.history(group, around="unread", limit=3)] == [6, 5, 4]
    as_member.read(ten[9])
    assert [each["seq"] for each in as_member.history(group, around="unread", limit=3)] == [10, 9, 8]


def test_history_refuses_muddled_queries(group, direct, as_owner):
    path = f"/chats/{group['id']}/messages"
    assert as_owner.refusal("get", path, {"before": 3, "after": 1}) == (400, "invalid")
    assert as_owner.refusal("get", path, {"before": 10**30}) == (400, "invalid")
    assert as_owner.refusal("get", path, {"around": as_owner.say(direct)["id"]}) == (404, "message_not_found")


def test_lists_take_the_same_queries_however_long(group, direct, as_owner, as_member):
    def count():
        with CaptureQueriesContext(connection) as queries:
            as_member.history(group), as_member("get", "/chats"), as_member.members(group)
        return len(queries)

    message = as_owner.say(group, reply_to=as_owner.say(group)["id"])
    as_member("put", f"/messages/{message['id']}/reactions/👍")
    few = count()
    for number in range(5):
        message = as_owner.say(group, reply_to=message["id"])
        as_member("put", f"/messages/{message['id']}/reactions/👍")
        as_owner.say(as_owner("post", "/chats", {"members": ["member"], "title": str(number)}))
    assert count() == few


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("BELL", [1, 0]),
        ("tower bel", [0]),
        ("it's", [1]),
        ("ada@example.com", [1]),
        ("glocke übung", [2]),
        ("鐘楼", [3]),
        ("🔔", [3]),
        ("%", []),
        ("zz' | \\ !:* (", []),
    ],
)
def test_search_finds_words_in_ones_own_chats(group, as_owner, as_member, outsider, query, expected):
    texts = ["The bell tower", "It's bells, ada@example.com", "Glocke, übung", "古い鐘楼です🔔"]
    sent = [as_owner.say(group, text) for text in texts]
    as_owner.say(as_owner("post", "/chats", {"members": ["outsider"]}), " ".join(texts))

    assert as_member("get", "/messages/search", {"q": query})["results"] == [sent[each] for each in expected]


def test_search_pages_within_one_chat(group, direct, as_owner):
    sent = [as_owner.say(chat) for chat in (group, direct, group)]
    first = as_owner("get", "/messages/search", {"q": "hello", "chat": group["id"], "limit": 1})
    assert first["results"] + as_owner("get", first["next"])["results"] == [sent[2], sent[0]]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**a** ~~b~~ `<c>`\nd", "<p><strong>a</strong> <s>b</s> <code>&lt;c&gt;</code><br>\nd</p>"),
        ("<img src=x onerror=alert(1)>", "<p>&lt;img src=x onerror=alert(1)&gt;</p>"),
        ("[a](javascript:alert(1))", "<p>[a](javascript:alert(1))</p>"),
        ("+", "<p>+</p>"),
        ("```<b>", "<p>```&lt;b&gt;</p>"),
        ("# setup.py &amp;", "<p># setup.py &amp;amp;</p>"),
    ],
)
def test_markdown_is_light_and_safe(text, html):
    assert to_html(text) == html


@pytest.mark.parametrize(
    "rest", ["[" * 9000, "\nb" * 4000, "\rb" * 4000], ids=["brackets", "lines", "returns"]
)
def test_contrived_markdown_stays_text_and_still_mentions(rest):
    assert to_html(f"*a* <b> {rest}").startswith("<p>*a* &lt;b&gt;")
    ada = User(username="ada")
    assert [each.user for each in mentions_in(prose_of(f"@ada {rest}"), [ada])] == [ada]


def test_the_longest_prose_and_code_keep_their_markdown():
    assert to_html("- A well-known point, with **stress**: see `this`!\n" * 100).count("<strong>") == 100
    assert to_html("```\n" + "[[1], [2]],\n" * 800 + "```").startswith("<pre>")


def test_links_open_apart_and_images_are_not_loaded():
    html = to_html("https://example.com/a ![x](https://example.com/b.png)")
    assert 'href="https://example.com/a"' in html
    assert html.count("noopener noreferrer") == 2
    assert "<img" not in html
