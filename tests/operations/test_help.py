import re

import pytest
from django.core.management import get_commands

from scripts.environment import ROOT
from tests.harness import commands

pytestmark = pytest.mark.once


def printed(folder, *arguments):
    return commands.manage(*arguments, env=commands.child_environment({"BELFRY_DATA_DIR": folder})).stdout


def test_help_describes_each_of_belfrys_commands_before_it_names_the_others(tmp_path):
    own = {path.stem for path in ROOT.glob("*/management/commands/[a-z]*.py")}

    first, _, rest = printed(tmp_path, "--help").partition("Commands of Django and other libraries:")

    described = dict(re.findall(r"^  (\w+)  +(\S.+)$", first, re.MULTILINE))
    assert set(described) == own | {"migrate"}
    assert next(iter(described)) == "serve"
    assert described["apikey"] == "Creates, lists and revokes API keys"
    assert set(re.findall(r"\w+", rest)) == set(get_commands()) - set(described)


def test_help_still_lists_bare_names_for_scripts(tmp_path):
    assert printed(tmp_path, "help", "--commands").split() == sorted(get_commands())
