"""What a release's manual showed is still offered, or the changelog gives its upgrade step."""

import pytest

from scripts.environment import ROOT
from tests.harness.releases import unmet
from tests.upgrade import openapi
from tests.upgrade.offers import documented_names, offers, upgrade_steps_since

pytestmark = pytest.mark.once

# One of each kind, so that a reader which finds nothing cannot pass.
EXAMPLES = {
    "settings": "BELFRY_HTTPS = `true`; embedded: `false`",
    "commands": "apikey create --scope",
    "metrics": "belfry_notifications by outcome",
    "permissions": "notifications.view_delivery",
    "templates": "transports/email.html",
    "static files": "client.js",
    "imports": "notifications.transports.base.DropDevice",
}
BLOCKED_USER = "GET /api/v1/blocks 200 application/json answer.results[]"
# The API's deliberate breaks, each with words from its step in the changelog.
BREAKS = {
    **{
        f"gone: {BLOCKED_USER}.{field}: always there": "`GET /blocks`"
        for field in ("avatar_url", "display_name", "username")
    },
    **{
        f"gone: {call} 200 application/json answer.results[].user: always there": "in place of `user`"
        for call in ("GET /api/v1/deliveries", "POST /api/v1/notifications")
    },
    "gone: POST /api/v1/chats application/json body.managed: default False": '`"managed": false`',
}


@pytest.fixture(scope="module")
def then_and_now(release):
    names = set(documented_names(release))
    return offers(release, names), offers(ROOT, names)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_every_released_name_is_still_offered_or_has_an_upgrade_step(version, then_and_now, kind):
    then, now = then_and_now
    steps = upgrade_steps_since(version)

    assert EXAMPLES[kind] in then[kind]
    assert (
        sorted(line for line in then[kind] - now[kind] if f"`{line.partition(' = ')[0]}" not in steps) == []
    )


def test_only_later_versions_give_upgrade_steps():
    assert "`BELFRY_MAX_GUESTS`" in upgrade_steps_since("0.1.0")
    assert "`BELFRY_MAX_GUESTS`" not in upgrade_steps_since("0.2.0")
    gain = "reads Slack's `users.json`"
    assert gain in (ROOT / "CHANGELOG.md").read_text()
    assert gain not in upgrade_steps_since("0.1.0")


def test_every_released_call_is_still_offered_and_needs_no_more_input(version, release):
    then, now = (openapi.read(source / "docs" / "openapi.yaml") for source in (release, ROOT))

    assert "GET /api/v1/deliveries query state: value 'held'" in then.offered
    explained = {line for line, words in BREAKS.items() if words in upgrade_steps_since(version)}
    assert [line for line in openapi.broken(then, now) if line not in explained] == []


def promises(**body):
    request = {"content": {"json": {"schema": {"$ref": "#/components/schemas/Body"}}}}
    operation = {"operationId": "ring", "requestBody": request, "responses": {}}
    return openapi.promises_of(
        {"paths": {"/bells": {"post": operation}}, "components": {"schemas": {"Body": body}}}
    )


def test_a_lost_field_a_lost_value_and_a_newly_required_input_are_noticed():
    then = promises(properties={"tone": {"enum": ["low", "high"]}, "times": {}})
    optional = {"properties": {"name": {}}, "required": ["name"]}
    now = promises(properties={"tone": {"enum": ["low", "middle"]}, "ringer": optional}, required=["tone"])

    assert openapi.broken(then, now) == [
        "gone: POST /bells json body.times",
        "gone: POST /bells json body.tone: value 'high'",
        "required: POST /bells json body.tone",
    ]


def test_a_release_gets_the_pins_that_this_environment_lacks():
    requirements = f"""
        # A comment.
        pytest=={pytest.__version__}
        django==1.0
        belfry-has-no-such-package==1
        twisted==1.0 ; python_version < '3'
    """

    assert unmet(requirements) == ["django==1.0", "belfry-has-no-such-package==1"]
