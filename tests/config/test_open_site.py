"""Sign-up, the community, the directory and name changes are off until someone asks for them."""

import pytest

from tests.harness import commands

pytestmark = pytest.mark.once

SHOW = (
    "from django.conf import settings as s; "
    "print(s.BELFRY_SIGNUP, s.BELFRY_COMMUNITY, s.BELFRY_DIRECTORY, s.BELFRY_PROFILE_EDITS)"
)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "False False known False"),
        ({"BELFRY_SIGNUP": "true"}, "True False known True"),
        ({"BELFRY_COMMUNITY": "true"}, "False True everyone False"),
        ({"BELFRY_DIRECTORY": "everyone", "BELFRY_PROFILE_EDITS": "true"}, "False False everyone True"),
    ],
)
def test_each_switch_follows_the_one_it_belongs_to(tmp_path, variables, expected):
    env = commands.child_environment({"BELFRY_DATA_DIR": tmp_path / "data", **variables})

    assert commands.manage("shell", "-v", "0", "-c", SHOW, env=env).stdout.strip() == expected


@pytest.mark.parametrize(
    ("arguments", "variables", "sign_up", "community"),
    [([], {}, 404, False), (["--demo"], {}, 200, True), (["--demo"], {"BELFRY_SIGNUP": "false"}, 404, True)],
)
def test_only_the_demo_opens_the_site_by_itself(tmp_path, arguments, variables, sign_up, community):
    env = commands.child_environment({"BELFRY_DATA_DIR": tmp_path / "data", **variables})
    web = commands.Web("web", tmp_path, env, "uvicorn")
    web.command += arguments

    with web, commands.http_client(web.url) as visitor:
        assert visitor.get("/signup/").status_code == sign_up
        assert (visitor.get("/people/").status_code != 404) == community
