"""All that a release offered is still offered. docs/compatibility.md says what that covers."""

import pytest

from scripts.environment import ROOT
from tests.harness.releases import unmet
from tests.upgrade import openapi
from tests.upgrade.offers import documented_names, exported_names, offers

pytestmark = pytest.mark.once

# One of each kind, so that a reader which finds nothing cannot pass.
EXAMPLES = {
    "settings": "BELFRY_HTTPS = `true`; embedded: `false`",
    "commands": "apikey create --scope",
    "metrics": "belfry_notifications by outcome",
    "tasks": "notifications.tasks.process_sends",
    "app labels": "notifications",
    "permissions": "notifications.view_delivery",
    "templates": "transports/email.html",
    "static files": "client.js",
    "imports": "notifications.transports.base.DropDevice",
}


@pytest.fixture(scope="module")
def then_and_now(release):
    exported = set(exported_names(release))
    names = exported | set(documented_names(release))
    then = offers(release, names)
    assert "notifications.models.Notification" in exported
    assert exported <= then["imports"]
    return then, offers(ROOT, names)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_every_released_name_is_still_offered(then_and_now, kind):
    then, now = then_and_now

    assert EXAMPLES[kind] in then[kind]
    assert sorted(then[kind] - now[kind]) == []


def test_every_released_call_is_still_offered_and_needs_no_more_input(release):
    then, now = (openapi.read(source / "docs" / "openapi.yaml") for source in (release, ROOT))

    assert "GET /api/v1/deliveries query state: value 'held'" in then.offered
    assert openapi.broken(then, now) == []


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
