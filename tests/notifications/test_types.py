"""Types in any language, changes to built-in ones, and the rules that a type can set."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import block, upsert_user
from core.text import languages
from notifications import services
from notifications.models import NotificationType, Send
from notifications.tasks import drain
from tests.notifications.acting import make_users

pytestmark = pytest.mark.usefixtures("owner", "member")


def speak(reader, locale):
    upsert_user(user_id=reader.user.id, fields={"locale": locale})


def test_each_word_comes_from_the_closest_translation_that_has_it(backend, reader):
    translations = {
        "pt": {"template": "Pedido {data.order.id}", "title": "Enviado", "label": "Pedidos"},
        "pt-BR": "Oi, pedido {data.order.id}",
        "zh-Hant": "訂單",
    }
    fields = {
        "template": "Order {data.order.id}: {data.order.items.1}{data.no.such}",
        "title": "{title} shipped",
    }
    backend.call("put", "/types/order", fields | {"translations": translations}, 201)
    entity = {"type": "order", "id": "7", "title": "A bell"}
    backend.send(type="order", entity=entity, data={"order": {"id": 7, "items": ["a", "b"]}})

    def read_in(locale):
        speak(reader, locale)
        [shown], [*_, kind] = reader.items(), reader.call("get", "/types")["results"]
        return shown["title"], shown["message"], kind["label"]

    assert read_in("pt_br") == ("Enviado", "Oi, pedido 7", "Pedidos")
    assert read_in("pt-PT") == ("Enviado", "Pedido 7", "Pedidos")
    assert read_in("zh-TW") == ("A bell shipped", "訂單", "Order")
    assert read_in("zh-CN") == read_in("fi") == ("A bell shipped", "Order 7: b", "Order")
    backend.send(type="order", title="Its own")
    assert reader.items()[0]["title"] == "Its own"


@pytest.mark.parametrize(
    ("locale", "offered", "found"),
    [
        ("iw", "he", True),
        ("nb-NO", "no", True),
        ("zh", "zh-Hans", True),
        ("de-CH", "de", True),
        ("zh-Hant-TW", "zh-TW", True),
        ("zh-TW", "zh", True),
        ("zh-TW", "zh-CN", False),
        ("pt", "pt-BR", True),
        ("pt", "pt-PT", True),
        ("de-DE-DE", "de", True),
        ("uk", "ru", False),
        ("en", "en-GB", False),
    ],
)
def test_locales_are_matched_by_what_they_mean(locale, offered, found):
    assert bool(languages.closest(locale, [offered])) is found


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("zh-Hant-TW", "zh-tw"),
        ("fi, en;q=0.5, pt;q=0.8", "pt-br"),
        ("pt-PT,en;q=0.9", "pt-br"),
        ("*;q=x", "en"),
    ],
)
def test_a_visitor_gets_the_closest_catalogue(settings, header, language):
    settings.LANGUAGES = [(code, code) for code in ("en", "zh-cn", "zh-tw", "pt-br")]
    assert languages.language_for(*languages.accepted(header)) == language


def test_a_group_is_worded_by_the_plural_rules_of_its_language(backend, reader):
    polish = {
        "one": "{actor} i {others} osoba",
        "few": "{actor} i {others} osoby",
        "other": "{actor} i {others} osób",
    }
    english = {"one": "{actor} and {others} other", "other": "{actor} and {others} others"}
    backend.call(
        "put",
        "/types/like",
        {"grouped_template": english, "translations": {"pl": {"grouped_template": polish}}},
    )
    speak(reader, "pl")
    said = []
    for actor in make_users(22):
        backend.accept(actor=actor)
        drain()
        said += reader.messages(grouped=True) if len(said) < 6 else []
    assert [said[n] for n in (1, 2, 5)] == ["user0001 i 1 osoba", "user0002 i 2 osoby", "user0005 i 5 osób"]
    speak(reader, "ru")  # in which 21 counts as one
    assert reader.messages(grouped=True) == ["user0021 and 21 others"]


def test_a_built_in_type_changes_field_by_field_and_is_restored(backend, reader):
    original = backend.call("get", "/types/like")
    backend.call("put", "/types/like", {"template": "{actor} loves it"})
    changed = backend.call(
        "put", "/types/like", {"priority": "high", "translations": {"pl": "{actor} lubi to"}}
    )
    assert changed == original | {
        "template": "{actor} loves it",
        "priority": "high",
        "translations": {"pl": "{actor} lubi to"},
        "revision": 3,
    }
    backend.send()
    assert (reader.frames()[0]["data"]["message"], Send.objects.get().priority) == ("Member loves it", 1)

    backend.call("delete", "/types/like", status=204)

    assert backend.call("get", "/types/like") == original | {"revision": 4}
    backend.send(entity={"type": "post", "id": "43"})
    assert reader.messages() == ["Member liked your post", "Member loves it"]


def test_what_a_type_answers_can_be_put_back(backend):
    email = {"subject": "Hi", "html": "<p>Hi</p>"}
    fields = {"template": "Hi", "email": email, "throttle": {"limit": 1, "window": 5}, "delays": {"email": 0}}
    for key in ("own", "mention"):
        backend.client.put(f"/api/v1/types/{key}", fields)
        shown = backend.call("get", f"/types/{key}")
        assert shown.items() >= fields.items()
        assert backend.call("put", f"/types/{key}", shown) == shown


def test_a_plain_send_asks_for_no_type(backend):
    with CaptureQueriesContext(connection) as queries:
        backend.accept()
        drain()
    assert not [each for each in queries if "grouped_template" in each["sql"]]


@pytest.mark.parametrize(
    ("fields", "named", "said"),
    [
        ({"template": None}, "template", "required"),
        ({"title": "{others}"}, "title", "Braces"),
        ({"grouped_template": {"one": "x"}}, "grouped_template.other", "required"),
        ({"grouped_template": {"other": "x", "several": "x"}}, "grouped_template.several", "no such"),
        ({"translations": {"jp": "x"}}, "translations.jp", "language tag"),
        ({"translations": {"pt-BR": "x", "pt_br": "x"}}, "translations.pt_br", "twice"),
        ({"translations": {"pl": {"priority": "low"}}}, "translations.pl.priority", "no such"),
        ({"email": {"subject": "x"}}, "email.html", "required"),
        ({"email": {"subject": "x", "html": "a\nb\n{% if %}"}}, "email.html", "line 3"),
        ({"email": {"subject": "x", "html": "a\n{% for x in y %}\n"}}, "email.html", "line 2"),
        ({"email": {"subject": "x", "html": "\n{% include '/etc/passwd' %}"}}, "email.html", "line 2"),
        (
            {"email": {"subject": "x", "html": "{% if a %}\n{{ a | safe }}{% endif %}"}},
            "email.html",
            "line 2: there is no filter safe",
        ),
        (
            {"translations": {"pl": {"email": {"subject": "{{ a b }}", "html": "x"}}}},
            "translations.pl.email.subject",
            "line 1",
        ),
        ({"delays": {"in_app": 5}}, "delays.in_app", "push"),
        ({"delays": {"push": -1}}, "delays.push", "whole number"),
        ({"batch_window": 1.5}, "batch_window", "whole number"),
        ({"throttle": {"limit": 0, "window": 5}}, "throttle.limit", "from 1"),
        ({"required": "yes"}, "required", "true or false"),
    ],
)
def test_a_bad_type_is_refused_by_its_field(backend, fields, named, said):
    problems = backend.call("put", "/types/own", {"template": "Hi", **fields}, 400)["error"]["fields"]
    assert said in problems[named][0]
    assert not NotificationType.objects.exists()


def test_a_required_type_passes_every_choice_but_a_block(backend, reader, owner, member, clock):
    timing = {"throttle": {"limit": 1, "window": 60}, "batch_window": 60, "dedupe_window": 60}
    backend.call("put", "/types/receipt", {"template": "Paid", "required": True, **timing}, 201)
    chosen = reader.prefer(
        muted_types=["receipt"],
        in_app_enabled=False,
        channels={"receipt": {"in_app": False}},
        paused_until="2032-01-01T00:00:00Z",
    )
    assert (chosen["required_types"], chosen["channels"]["receipt"]["in_app"]) == (["receipt"], True)
    reader.call("post", "/mutes", {"entity": {"type": "post", "id": "42"}})

    assert [backend.send(type="receipt", dedupe_key=key)["created"] for key in ("", "", "a", "a")] == [
        1,
        1,
        1,
        0,
    ]
    block(blocker=owner, blocked=member)
    assert backend.outcomes(backend.send(type="receipt")) == {"owner": ("skipped", "blocked")}


@pytest.mark.parametrize(("window", "created"), [(0, [1, 1, 1]), (60, [1, 0, 1]), (3600, [1, 0, 0])])
def test_a_type_has_its_own_window_for_duplicates(backend, clock, window, created):
    backend.call("put", "/types/like", {"dedupe_window": window})
    found = []
    for wait in (0, 30, 600):
        clock.shift(wait)
        found.append(backend.send()["created"])
    assert found == created


def test_a_throttle_caps_any_stretch_of_its_window_for_each_user(backend, reader, outsider, clock):
    backend.call("put", "/types/tip", {"template": "Tip", "throttle": {"limit": 2, "window": 100}}, 201)

    def tips(*keys, to="owner"):
        ids = services.notify_many([{"type": "tip", "recipients": [to], "dedupe_key": key} for key in keys])
        drain()
        return [backend.outcomes({"id": each})[to][1] for each in ids]

    assert tips("a") == [None]
    clock.shift(60)
    assert tips("a", "b", "c") == ["duplicate", None, "throttled"]
    assert services.dry_run(type="tip", recipients=["owner"])["results"][0]["reason"] == "throttled"
    reader.do("delete", ids=reader.ids())
    assert tips("d") + tips("d", to="outsider") == ["throttled", None]
    clock.shift(41)
    assert tips("e", "f") == [None, "throttled"]


def test_a_dry_run_names_the_delays_and_the_channels_that_have_no_provider(key_client, owner):
    kind = {"template": "Down", "channels": ["in_app", "sms"], "delays": {"sms": 1800}}
    assert key_client.put("/api/v1/types/outage", kind).status_code == 201

    forecast = services.dry_run(type="outage", recipients=["owner"])

    assert (forecast["delays"], forecast["not_configured"]) == ({"sms": 1800}, ["sms"])
