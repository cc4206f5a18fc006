import pytest

from notifications import services
from notifications.models import TenantInbox, TenantPreference
from tests.harness.exports import export_of

pytestmark = pytest.mark.usefixtures("owner", "member")


def count(reader, tenant):
    return reader.call("get", "/notifications/unread_count", {"tenant": tenant})["unread_count"]


def test_each_tenant_has_a_list_and_a_count(backend, reader):
    for number, tenant in enumerate(["a", "a", "b", None]):
        backend.send(tenant=tenant, dedupe_key=str(number))
    assert [count(reader, each) for each in "abc"] == [2, 1, 0]
    page = reader.page(tenant="a")
    assert (page["unread_count"], [each["tenant"] for each in page["results"]]) == (2, ["a", "a"])
    assert [each["data"].get("tenant_counts") for each in reader.frames()] == [
        {"a": 1},
        {"a": 2},
        {"b": 1},
        None,
    ]

    assert reader.do("read", all=True, tenant="a") == 0
    reader.do("read", all=True)

    one, rest = (each["data"] for each in reader.frames(4))
    assert (len(one["ids"]), one["unread_count"], one["tenant_counts"], "up_to_seq" in one) == (
        2,
        2,
        {"a": 0},
        False,
    )
    assert (rest["unread_count"], rest["tenant_counts"]) == (0, {"b": 0})


def test_a_wrong_count_of_a_tenant_is_repaired(backend, reader):
    backend.send(tenant="a")
    TenantInbox.objects.update(unread_count=5)
    assert services.recount() == {"owner": (5, 1)}
    assert (count(reader, "a"), reader.count, services.miscounted()) == (1, 1, {})


def test_choices_go_from_the_type_to_the_tenant_to_the_user_to_both(backend, reader, owner):
    def has_in_app(tenant):
        forecast = services.dry_run(type="like", recipients=["owner"], tenant=tenant)["results"][0]
        shown = reader.call("get", "/preferences", tenant and {"tenant": tenant})["channels"]["like"][
            "in_app"
        ]
        assert ("in_app" in forecast["channels"]) == shown
        return shown

    def choose(on, query=""):
        reader.call("patch", f"/preferences{query}", {"channels": {"like": {"in_app": on}}})

    backend.call("put", "/tenants/a", {"channels": {"like": {"in_app": False}}}, 201)
    backend.send(type="system", message="Its defaults show once it has sent something.", tenant="a")
    assert [has_in_app(each) for each in ("a", "b", None)] == [False, True, True]
    choose(True)
    assert has_in_app("a")
    choose(False, "?tenant=b")
    assert [has_in_app(each) for each in ("a", "b", None)] == [True, False, True]
    assert [each["tenant"] for each in export_of(owner)["preferences"]["tenants"]] == ["b"]
    choose(None, "?tenant=b")
    assert has_in_app("b")
    assert not TenantPreference.objects.exists()


def test_a_tenants_muted_types_take_the_place_of_the_users_own(backend, reader):
    reader.prefer(muted_types=["comment"])
    assert reader.call("patch", "/preferences?tenant=a", {"muted_types": ["like"]})["muted_types"] == ["like"]
    sent = [
        backend.send(type=kind, tenant=tenant)["created"] for tenant in "ab" for kind in ("like", "comment")
    ]
    assert sent == [0, 1, 1, 0]
    assert reader.call("patch", "/preferences?tenant=a", {"muted_types": None})["muted_types"] == ["comment"]
    assert "sound" in reader.call("patch", "/preferences?tenant=a", {"sound": True}, 400)["error"]["fields"]


def test_a_user_has_choices_for_a_limited_number_of_tenants(reader, settings):
    settings.BELFRY_MAX_TENANT_PREFERENCES = 1
    for tenant, status in [("a", 200), ("a", 200), ("b", 409)]:
        reader.call("patch", f"/preferences?tenant={tenant}", {"muted_types": []}, status)


def test_a_tenant_is_described_changed_and_deleted(backend, reader):
    backend.call("put", "/tenants/a", {"name": "Acme", "accent": "#c00"}, 201)
    changed = backend.call("put", "/tenants/a", {"accent": None, "logo_url": "https://example.com/a.png"})
    assert changed == backend.call("get", "/tenants/a")
    assert [changed[name] for name in ("id", "name", "accent", "channels")] == ["a", "Acme", None, {}]
    backend.send(tenant="a")
    backend.call("delete", "/tenants/a", status=204)
    backend.call("get", "/tenants/a", status=404)
    assert count(reader, "a") == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"accent": "red; x: y"},
        {"logo_url": "/a.png"},
        {"link_base_url": "javascript:x"},
        {"channels": {"no": {}}},
    ],
)
def test_bad_branding_is_refused(backend, fields):
    assert backend.call("put", "/tenants/a", fields, 400)["error"]["fields"].keys() == fields.keys()
    backend.call("get", "/tenants/a", status=404)
