"""Search gives the same answers on both databases, whether it reads the newest messages or its index."""
# ruff: noqa: RUF001 (other scripts are the subject)

import random
from datetime import UTC, datetime, timedelta
from io import StringIO
from uuid import UUID

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from chat.models import SearchText
from chat.selectors import search
from chat.services.importing import OldMessage, import_messages
from core.db import sql
from core.ids import new_id
from tests.harness.plans import fresh_statistics

TEXTS = {
    "see https://docs.example.com/setup/proxy": ["proxy", "docs.example", "PROXY see"],
    "lunch at the café": ["cafe", "CAFÉ", "cafe\u0301"],
    "a resume, in Lodz": ["résumé", "Łódź"],
    "我们用Docker部署": ["docker", "部署", "署", "用docker"],
    "ｻｰﾊﾞｰをＡＷＳへ": ["aws", "サーバー"],
    "Glockenturm, Hauptstraße": ["turm", "STRASSE"],
    "https://de.wikipedia.org/wiki/K%C3%B6ln": ["köln", "%C3%B6"],
    "Ёлка и ΟΔΌΣ": ["елка", "οδος"],
    "İstanbul'da": ["istanbul’da"],
    "مُحَمَّد والكتاب": ["محمد", "کتاب"],
    "שָׁלוֹם": ["שלום"],
    "किताब पढ़िए": ["किताब"],
    "ไปตลาดกัน": ["ตลาด"],
    "서울에서 만나요": ["서울"],
    "I ❤️ C++": ["❤", "c++"],
    'say "x_y" \\o/ a:*': ['"x_y"', "_", "\\o", "\\", ":*"],
}
NOWHERE = ["elsewhere", "कुताब", "サーハー", "서우", "proxy cafe", "x%y", "\u0301", "' OR 1", "NEAR(a"]


@pytest.fixture(params=[search.NEWEST, 0], ids=["newest", "index"])
def _either_way(request, monkeypatch):
    monkeypatch.setattr(search, "NEWEST", request.param)


def found(caller, query, **more):
    return [each["content"] for each in caller("get", "/messages/search", {"q": query, **more})["results"]]


def backfill(chat, texts):
    start = datetime(2020, 1, 1, tzinfo=UTC)
    import_messages(
        [
            OldMessage(new_id(), UUID(chat["id"]), "owner", text, start + timedelta(seconds=number))
            for number, text in enumerate(texts)
        ]
    )


@pytest.mark.usefixtures("_either_way")
def test_words_are_found_in_every_script(group, as_owner, as_member, as_outsider):
    for text in [*TEXTS, "nothing here"]:
        as_owner.say(group, text)
    expected = {query: [text] for text, queries in TEXTS.items() for query in queries}
    expected |= {query: [] for query in NOWHERE}

    assert {query: found(as_member, query) for query in expected} == expected
    assert found(as_outsider, "proxy") == found(as_outsider, "部署") == []


@pytest.mark.usefixtures("_either_way")
def test_search_follows_files_edits_and_deletions(group, as_owner, as_member, owner, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    body = {"file": SimpleUploadedFile("Menü_2024.pdf", b"a")}
    file = as_owner("post", f"/chats/{group['id']}/attachments", body, format="multipart")
    path = f"/messages/{as_owner.say(group, 'first', attachments=[file['id']])['id']}"
    hidden = as_owner.say(group, "menu too")
    as_member("post", f"/messages/{hidden['id']}/hide")
    assert found(as_member, "menu") == ["first"]

    as_owner("patch", path, {"content": "second"})
    assert (found(as_member, "first"), found(as_member, "second 2024.pdf")) == ([], ["second"])

    as_owner("delete", path)
    assert found(as_owner, "menu") == ["menu too"]
    assert SearchText.objects.count() == 1

    erase_user(user=owner)
    assert not SearchText.objects.exists()


def test_pages_hold_every_match_once_in_order(group, as_owner, monkeypatch):
    monkeypatch.setattr(search, "NEWEST", 12)
    chance = random.Random(1)
    texts = ["".join(chance.choices("aab字'\\\" ", k=8)) + str(number) for number in range(60)]
    backfill(group, texts)

    for query in ["a", "字", "ab", "aab", "b'", '\\"', "a字 b", "字a'", "59"]:
        pages = [as_owner("get", "/messages/search", {"q": query, "limit": 5})]
        while pages[-1]["next"]:
            pages.append(as_owner("get", pages[-1]["next"]))
        expected = [text for text in reversed(texts) if all(word in text for word in query.split())]
        assert [each["content"] for page in pages for each in page["results"]] == expected, query


@pytest.mark.parametrize("query", ["carillon", "鐘楼"])
def test_no_step_of_a_search_reads_the_whole_table(group, as_owner, monkeypatch, query):
    monkeypatch.setattr(search, "NEWEST", 50)
    with fresh_statistics(SearchText):
        backfill(group, ["the carillon 鐘楼", *(f"meeting number {number}" for number in range(2000))])
    with connection.cursor() as cursor:
        if sql.is_postgresql():
            cursor.execute("SELECT gin_clean_pending_list('search_text_trigrams')")
        with CaptureQueriesContext(connection) as queries:
            assert found(as_owner, query) == ["the carillon 鐘楼"]
        plans = []
        for each in [each["sql"] for each in queries if "chat_searchtext" in each["sql"]]:
            cursor.execute(f"EXPLAIN {'' if sql.is_postgresql() else 'QUERY PLAN'} {each}")
            plans.append("\n".join(row[-1] for row in cursor.fetchall()))

    start, newest, indexed = plans
    assert "search_text_by_time" in start
    assert "search_text_by_time" in newest
    assert "search_text_by_time" not in indexed
    assert ("search_text_trigrams" if sql.is_postgresql() else "USING INTEGER PRIMARY KEY") in indexed


def test_the_page_marks_matches_as_they_were_written(group, as_owner, client, owner):
    as_owner.say(group, "**Cafe\u0301** in der Straße <b>")
    as_owner("patch", f"/chats/{group['id']}", {"title": "Straßencafé"})

    client.force_login(owner)
    page = client.get("/chat/search/", {"q": "strasse café"})

    assert page.context["hits"][0]["pieces"] == ["", "Cafe\u0301", " in der ", "Straße", " <b>"]
    assert [each["name"] for each in page.context["named"]] == ["Straßencafé"]


def test_reindex_finds_what_was_written_behind_the_index(group, as_owner):
    as_owner.say(group, "Café")
    as_owner("delete", f"/messages/{as_owner.say(group, 'Gone')['id']}")
    SearchText.objects.update(text="stale")
    User.objects.filter(id="member").update(username="Zoë")

    call_command("reindex", stdout=(out := StringIO()))

    assert out.getvalue() == "Indexed 2 users and 2 messages.\n"
    assert list(SearchText.objects.values_list("text", flat=True)) == ["cafe"]
    assert User.objects.get(id="member").folded_username == "zoe"
