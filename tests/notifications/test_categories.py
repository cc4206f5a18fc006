"""Categories, and which types people are shown."""

import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notifications import privacy


@pytest.fixture
def billing(backend, owner, member):
    for key in ("invoice", "refund"):
        define(backend, key)
    backend.call("put", "/categories/billing", {"label": "Money", "translations": {"de": "Geld"}}, 201)


def define(backend, key, category="billing"):
    body = {"template": key, "category": category, "channels": ["in_app", "email"]}
    backend.call("put", f"/types/{key}", body, 201)


def forecast(backend, key, **fields):
    send = {"type": key, "recipients": ["owner"], "dry_run": True, **fields}
    return backend.call("post", "/notifications", send)["results"][0]


def test_a_choice_for_a_category_covers_its_types_and_later_ones(billing, backend, reader):
    saved = reader.prefer(categories={"billing": {"in_app": False, "email": False}})
    define(backend, "dunning")

    assert saved["categories"] == {"billing": {"in_app": False, "push": False, "email": False}}
    assert saved["channels"]["invoice"] == {"in_app": False, "push": False, "email": False}
    assert forecast(backend, "dunning")["reason"] == "channel_disabled"
    assert backend.outcomes(backend.send(type="dunning")) == {"owner": ("skipped", "channel_disabled")}
    assert forecast(backend, "mention")["channels"] == ["in_app", "push", "email"]

    restored = reader.prefer(categories={"billing": {"in_app": None, "email": None}})
    assert restored["categories"] == {"billing": {"in_app": True, "push": False, "email": True}}


def test_each_level_wins_over_the_last_and_a_type_over_its_category(billing, backend, reader):
    backend.send(type="refund", tenant="acme")
    defaults = {}

    def for_tenant(body):
        backend.call("put", "/tenants/acme", body, 200 if defaults else 201)
        defaults.update(body)

    levels = [
        for_tenant,
        lambda body: reader.prefer(**body),
        lambda body: reader.call("patch", "/preferences?tenant=acme", body),
    ]
    steps = itertools.product(levels, [("categories", "billing"), ("channels", "invoice")])
    for (choose, (matrix, key)), wanted in zip(steps, itertools.cycle([False, True]), strict=False):
        choose({matrix: {key: {"email": wanted}}})
        assert ("email" in forecast(backend, "invoice", tenant="acme")["channels"]) == wanted
        assert reader.call("get", "/preferences?tenant=acme")["channels"]["invoice"]["email"] == wanted

    exported = privacy.export_preferences(reader.user)
    assert exported["categories"]["billing"]["email"] is False
    assert exported["tenants"][0]["categories"] == {"billing": {"email": False}}


def test_a_required_type_ignores_its_category(billing, backend, reader):
    backend.call("put", "/types/receipt", {"template": "Paid", "category": "billing", "required": True}, 201)
    reader.prefer(categories={"billing": {"in_app": False}})
    assert forecast(backend, "receipt")["channels"] == ["in_app"]


def test_the_inbox_shows_and_filters_by_the_category_of_today(billing, backend, reader):
    for key in ("invoice", "refund", "like"):
        backend.send(type=key)

    assert [item["category"] for item in reader.items()] == [None, "billing", "billing"]
    assert [frame["data"]["category"] for frame in reader.frames()] == ["billing", "billing", None]
    assert reader.messages(category="billing", limit=1) == ["refund", "invoice"]
    assert reader.messages(category="billing", grouped=True) == ["refund", "invoice"]
    assert reader.messages(category="billing", type="invoice,like") == ["invoice"]
    assert reader.messages(category="other") == []
    reader.call("get", "/notifications", {"category": ","}, 400)

    backend.call("put", "/types/like", {"category": "social"})
    assert [item["category"] for item in reader.items(category="social,other")] == ["social"]


def test_a_category_costs_sends_and_reads_no_query(billing, backend, reader):
    backend.call("put", "/types/plain", {"template": "Plain", "channels": ["in_app", "email"]}, 201)
    reader.prefer(categories={"billing": {"push": False}})
    backend.send(type="refund")

    def queries(key, **query):
        with CaptureQueriesContext(connection) as made:
            backend.send(type=key)
            assert reader.page(**query)["results"]
        return len(made)

    assert queries("invoice", category="billing") == queries("plain", type="plain,like")


def test_a_category_is_named_translated_and_forgotten(billing, backend, reader):
    define(backend, "alarm", category="on_call")
    reader.call("patch", "/me", {"locale": "de-AT"})

    assert [found["label"] for found in backend.call("get", "/categories")["results"]] == ["Money", "On call"]
    assert [found["label"] for found in reader.call("get", "/categories")["results"]] == ["Geld", "On call"]
    reader.call("put", "/categories/billing", {"label": "Mine"}, 403)

    reader.prefer(categories={"billing": {"email": False}})
    backend.call("delete", "/categories/billing", status=204)
    assert backend.call("get", "/categories/billing") == {
        "key": "billing",
        "label": "Billing",
        "translations": {},
    }
    assert forecast(backend, "invoice")["channels"] == ["in_app"]
    for method in ("get", "delete"):
        backend.call(method, "/categories/nothing", status=404)


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/categories/Billing", {}, "key"),
        ("/categories/billing", {"label": "x" * 101}, "label"),
        ("/categories/billing", {"translations": {"klingon!": "x"}}, "translations.klingon!"),
        ("/categories/billing", {"translations": {"de": {"title": "x"}}}, "translations.de.title"),
        ("/types/invoice", {"template": "x", "category": "Two words"}, "category"),
        ("/types/invoice", {"template": "x", "batch_key": "{data.project}"}, "batch_key"),
        ("/types/invoice", {"template": "x", "batch_window": 5, "batch_key": "{project}"}, "batch_key"),
        ("/tenants/acme", {"categories": {"nothing": {"email": True}}}, "categories"),
        ("/preferences", {"categories": {"nothing": {"email": True}}}, "categories"),
        ("/preferences", {"categories": {"billing": {"fax": True}}}, "categories.billing.fax"),
    ],
)
def test_bad_input_names_its_field(billing, backend, reader, path, body, field):
    caller, method = (reader, "patch") if path == "/preferences" else (backend, "put")
    assert list(caller.call(method, path, body, 400)["error"]["fields"]) == [field]
    assert backend.call("get", "/types/invoice")["revision"] == 1


def test_without_the_community_its_types_are_listed_once_one_is_sent(backend, reader, member, settings):
    def listed():
        return {found["key"] for found in reader.call("get", "/types")["results"] if found["listed"]}

    assert {"like", "follow"} < listed()
    settings.BELFRY_COMMUNITY = False
    assert listed() == {"system", "message"}

    backend.send(type="like")
    backend.call("put", "/types/mention", {"listed": True})
    backend.call("put", "/types/message", {"listed": False})
    assert listed() == {"system", "like", "mention"}
