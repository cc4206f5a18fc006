"""Links and mentions follow the same rules in a chat and in the community."""
# ruff: noqa: RUF001 (other scripts are the subject)

import re
from html import unescape
from urllib.parse import unquote

import pytest
from django.utils.html import strip_tags

from accounts.services import upsert_user
from chat.alerts.mentions import members_named
from chat.markup import to_html
from chat.services.chats import create_chat
from community.services import posts
from community.templatetags.community import linked


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("请看https://example.com/a，然后回复", "https://example.com/a"),
        ("資料は https://example.com/b。以上です", "https://example.com/b"),
        ("「https://example.com/c」と（注）", "https://example.com/c"),
        ("请看https://example.com/a,然后", "https://example.com/a"),
        ("هل رأيت https://example.com/d؟", "https://example.com/d"),
        ("https://example.com/e، ثم", "https://example.com/e"),
        ("देखिए https://example.com/f।", "https://example.com/f"),
        ("«https://example.com/g» „so“", "https://example.com/g"),
        ("https://example.com/h… ይመልከቱ።", "https://example.com/h"),
        ("‘https://example.com/i’", "https://example.com/i"),
        ("Link:https://example.de/a", "https://example.de/a"),
        ("看这个👉https://example.com/a", "https://example.com/a"),
        ("见(https://example.com/a)然后", "https://example.com/a"),
        ("https://example.com에서 확인", "https://example.com"),
        ("詳細はhttps://example.com:8080をご覧ください", "https://example.com:8080"),
        ("https://example.com/web/https://example.org/a", "https://example.com/web/https://example.org/a"),
        ("Seen https://example.com/j?", "https://example.com/j"),
        ("https://example.com/k: good", "https://example.com/k"),
        ("https://ja.wikipedia.org/wiki/ジョン・レノン、", "https://ja.wikipedia.org/wiki/ジョン・レノン"),
        ("https://example.com/Bose–Einstein_(physics).", "https://example.com/Bose–Einstein_(physics)"),
        ("https://example.com/?a=1,2&b=x:y", "https://example.com/?a=1,2&b=x:y"),
    ],
)
@pytest.mark.once
def test_a_link_ends_before_the_punctuation_of_any_script(owner, text, address):
    for html in (to_html(text), linked(posts.create_post(author=owner, text=text))):
        assert [unquote(unescape(each)) for each in re.findall('href="([^"]*)"', html)] == [unquote(address)]
        assert unescape(strip_tags(html)) == text


MENTIONS = [
    ("किरण", "@किरण देखिए", "@किरण"),
    ("सीमा", "धन्यवाद @सीमा", "@सीमा"),
    ("सीम", "धन्यवाद @सीमा", None),
    ("mei", "请@mei看一下", "@mei"),
    ("王伟", "请＠王伟看一下", "＠王伟"),
    ("สมชาย", "ขอบคุณ@สมชายครับ", "@สมชาย"),
    ("민수", "@민수님 안녕", "@민수"),
    ("Özge", "selam @özge", "@özge"),
    ("Özge", "selam @O\u0308ZGE", "@O\u0308ZGE"),
    ("Özge", "selam @ozge", None),
    ("Işık", "@ışık, @x", "@ışık"),
    ("Οδυσσέας", "@ΟΔΥΣΣΈΑΣ!", "@ΟΔΥΣΣΈΑΣ"),
    ("علی\u200cرضا", "سلام @علی\u200cرضا،", "@علی\u200cرضا"),
    ("Ada Lovelace", "Ask @ada lovelace.", "@ada lovelace"),
    ("o'brien", "@O'Brien's turn", "@O'Brien"),
    ("a.b+c@d-e.org", "(@a.b+c@d-e.org)", "@a.b+c@d-e.org"),
    ("jr.", "Thanks, @jr.", "@jr."),
    (".ada", "@.ada", "@.ada"),
    ("_ada_", "Hi @_ada_", "@_ada_"),
    ("🔔", "❤️@🔔 ring", "@🔔"),
    ("x" * 150, "@" + "X" * 150, "@" + "X" * 150),
    ("noor", "write to team@noor.example", None),
    ("noor", "लिखिए टीमा@noor", None),
    ("ann", "@ann-marie @ann.b @ann_ @anna", None),
    ("ada", "example.com/@ada https://example.com/?u=@ada", None),
    ("ada", "https://example.com/a，@ada", "@ada"),
    ("ada", "@ada " + "[" * 4000, "@ada"),
    ("ada", "@あ" * 2000 + " @ada", "@ada"),
]


@pytest.fixture
def named(owner):
    """Those whom a text mentions, once both places agree, and the post's HTML."""

    def find(text, *usernames):
        ids = [
            upsert_user(user_id=f"u{at}", fields={"username": name})[0].id
            for at, name in enumerate(usernames)
        ]
        chat = create_chat(creator=owner, member_ids=ids, title="All")[0]
        post = posts.create_post(author=owner, text=text)
        [in_chat] = members_named([(text, chat.id, owner.id)])
        assert sorted(in_chat) == sorted(each.id for each in post.mentioned.all())
        return [usernames[ids.index(each)] for each in in_chat], linked(post)

    return find


@pytest.mark.parametrize(("username", "text", "link"), MENTIONS, ids=range(len(MENTIONS)))
def test_every_username_can_be_mentioned(named, username, text, link):
    people, html = named(text, username)

    assert people == ([username] if link else [])
    assert [unescape(each) for each in re.findall(r'/u0/">([^<]*)</a>', html)] == ([link] if link else [])
    assert unescape(strip_tags(html)) == text


def test_the_longest_name_wins_and_then_the_exact_one(named):
    people, _ = named("@王伟明好 @Ada/@bob", "王伟", "王伟明", "ada", "Ada", "bob")

    assert people == ["王伟明", "Ada", "bob"]


def test_a_mention_follows_a_change_of_name(named):
    upsert_user(user_id="u0", fields={"username": "before"})

    assert named("@before", "Ünal")[0] == []
    assert named("@ünal", "Ünal")[0] == ["Ünal"]


@pytest.mark.parametrize("query", ["zoe", "@ZOË", "nguyen duc", "ĐỨC nguy"])
def test_people_are_found_whatever_the_case_and_the_accents(client, owner, member, query):
    upsert_user(user_id="zoe", fields={"username": "Zoë"})
    zoe, _ = upsert_user(user_id="zoe", fields={"display_name": "Nguyễn Văn Đức"})
    create_chat(creator=owner, member_ids=[zoe.id])
    client.force_login(owner)

    assert list(client.get("/people/", {"q": query}).context["people"]) == [zoe]
    assert [person["id"] for person in client.get("/chat/people/", {"q": query}).context["people"]] == [
        zoe.id
    ]
    assert [each["name"] for each in client.get("/chat/search/", {"q": query}).context["named"]] == [str(zoe)]
