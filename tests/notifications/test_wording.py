import gettext
import subprocess
from pathlib import Path

import pytest

import notifications
from accounts.services import upsert_user
from tests.harness import require_program
from tests.notifications.acting import POST

pytestmark = pytest.mark.usefixtures("owner", "member")

GROUP = {"type": "group", "id": "1", "title": "Ringers"}
COMMENT = {"type": "comment", "id": "1"}
WORDS = [
    (
        "like",
        POST | {"title": "100% {actor}"},
        "Member liked your post “100% {actor}”",
        "Member mag deinen Beitrag „100% {actor}“",
    ),
    (
        "like",
        {"type": "bell_rope", "id": "1"},
        "Member liked your bell rope",
        "Member mag deinen Inhalt (bell rope)",
    ),
    ("comment", POST, "Member commented on your post", "Member hat deinen Beitrag kommentiert"),
    ("reply", COMMENT, "Member replied to your comment", "Member hat auf deinen Kommentar geantwortet"),
    ("mention", COMMENT, "Member mentioned you in a comment", "Member hat dich in einem Kommentar erwähnt"),
    ("follow", None, "Member started following you", "Member folgt dir jetzt"),
    ("group_invite", GROUP, "Member invited you to join Ringers", "Member hat dich zu Ringers eingeladen"),
    ("group_join", GROUP, "Member joined Ringers", "Member ist Ringers beigetreten"),
    ("group_post", GROUP, "Member posted in Ringers", "Member hat in Ringers geschrieben"),
]


def test_each_type_is_worded_in_the_readers_language(backend, reader):
    for kind, entity, _, _ in reversed(WORDS):
        backend.send(type=kind, entity=entity)
    for locale, column in (("en", 2), ("de-AT", 3), ("pt_BR", 2)):
        upsert_user(user_id="owner", fields={"locale": locale})
        assert reader.messages() == [row[column] for row in WORDS]
        assert [frame["data"]["message"] for frame in reversed(reader.frames())] == reader.messages()


def test_words_follow_the_actor(backend, reader):
    backend.send(actor="ada")
    assert [(each["actor"], each["message"]) for each in reader.items()] == [
        (None, "Someone liked your post")
    ]
    upsert_user(user_id="ada", fields={"username": "countess"})
    assert reader.messages() == ["countess liked your post"]
    upsert_user(user_id="ada", fields={"display_name": "Ada"})
    assert reader.messages() == ["Ada liked your post"]


def test_people_without_a_name_are_only_counted(backend, reader):
    for actor in ("gone", "unknown", None):
        backend.send(actor=actor)
    assert reader.messages(grouped="true") == ["3 people liked your post"]
    backend.send()
    assert reader.messages(grouped="true") == ["Member and 3 others liked your post"]
    upsert_user(user_id="owner", fields={"locale": "de"})
    assert reader.messages(grouped="true") == ["Member und 3 weitere mögen deinen Beitrag"]


def test_a_template_that_comes_out_empty_gets_plain_wording(backend, reader):
    backend.call("put", "/types/note", {"template": "{data.text}"}, 201)
    backend.send(type="note", actor=None)
    backend.send(type="note")
    assert reader.messages() == ["You have a notification from Member", "You have a notification"]


def test_a_sends_own_message_is_shown_as_it_is(backend, reader):
    backend.send(message="{actor} <b>%s</b>")
    assert reader.messages() == ["{actor} <b>%s</b>"]


def test_an_entity_without_a_url_gets_the_configured_link(backend, reader, settings):
    backend.send(entity={"type": "post", "id": "a?b"})
    assert reader.items()[0]["url"] is None
    settings.BELFRY_ENTITY_LINK = "https://example.com/{entity_type}/{entity_id}"
    assert reader.items()[0]["url"] == "https://example.com/post/a%3Fb"


def test_an_added_type_has_its_own_words_priority_and_channels(backend, reader):
    kind = {
        "template": "{actor} shipped {data.order}{data.missing}",
        "translations": {"de": "{actor} hat {data.order} verschickt"},
        "priority": "high",
        "channels": ["in_app", "email"],
    }
    assert backend.call("put", "/types/shipped", kind, 201).items() >= kind.items()
    backend.send(type="shipped", data={"order": "{actor}"})
    assert reader.messages() == ["Member shipped {actor}"]
    assert reader.prefer(muted_types=["shipped"])["channels"]["shipped"]["email"] is True
    assert reader.call("get", "/types")["results"][-1]["key"] == "shipped"
    upsert_user(user_id="owner", fields={"locale": "de"})
    assert reader.messages() == ["Member hat {actor} verschickt"]

    backend.call("delete", "/types/shipped", status=204)
    assert reader.messages() == ["Member hat {actor} verschickt"]
    assert reader.prefer(muted_types=["shipped", "like"])["muted_types"] == ["shipped", "like"]


def test_a_template_only_substitutes(backend):
    for template in ("{actor.__class__}", "{{ actor }}", "{% load x %}", "{actor!r}", "{actor:>999}", "{0}"):
        assert "template" in backend.call("put", "/types/x", {"template": template}, 400)["error"]["fields"]
    backend.call("put", "/types/Not A Key", {"template": "x"}, 400)


@pytest.mark.once
def test_the_compiled_german_covers_every_phrase(tmp_path):
    require_program("xgettext")
    folder = Path(notifications.__file__).parent
    sources = [folder / "wording.py", folder / "catalog.py", *(folder / "models").glob("*.py")]
    german, phrases = folder / "locale/de/LC_MESSAGES/django.po", tmp_path / "phrases.pot"
    keywords = ["-kgettext_lazy", "-kpgettext_lazy:1c,2"]
    subprocess.run(["xgettext", "--from-code=utf-8", *keywords, "-o", phrases, *sources], check=True)
    subprocess.run(["msgcmp", german, phrases], check=True)
    subprocess.run(["msgfmt", "--check-format", "-o", tmp_path / "fresh.mo", german], check=True)

    def catalog(path):
        with path.open("rb") as file:
            return gettext.GNUTranslations(file)._catalog

    assert catalog(tmp_path / "fresh.mo") == catalog(german.with_suffix(".mo"))
