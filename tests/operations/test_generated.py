import re
from collections import Counter

import pytest

from config.env import BadSettingError, declared, refuse_near_misses
from scripts import generated
from scripts.environment import ROOT
from tests.harness import commands

pytestmark = pytest.mark.once


def test_check_reports_a_stale_file_and_leaves_it(tmp_path, capsys):
    page = tmp_path / "page.md"
    page.write_text("old\n")

    assert not generated.bring_up_to_date(page, "new\n", check=True)
    assert page.read_text() == "old\n"
    assert "+new" in capsys.readouterr().err

    assert generated.bring_up_to_date(page, "new\n", check=False)
    assert generated.bring_up_to_date(page, "new\n", check=True)


def test_no_setting_is_declared_twice():
    source = "".join(path.read_text() for path in (ROOT / "config" / "settings").glob("*.py"))
    names = Counter(re.findall(r'env\.\w+\(\s*"(\w+)"', source))

    assert len(names) > 50
    assert [name for name, times in names.items() if times > 1] == []


def test_the_settings_page_starts_with_the_main_twenty_and_lists_no_setting_twice():
    page = (ROOT / "docs/settings.md").read_text()
    sections = [re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE) for section in page.split("\n## ")[1:]]
    names = [name for section in sections for name in section]

    assert len(sections[0]) == 20
    assert {"DATABASE_URL", "EMAIL_URL", "BELFRY_CORS_ORIGINS"} <= set(sections[0])
    assert len(names) == len(set(names))
    assert set(declared) <= set(names)


def test_docs_and_deployment_files_name_only_real_settings():
    files = [
        *ROOT.glob("docs/**/*.md"),
        *ROOT.glob("deploy/*.*"),
        ROOT / "README.md",
        ROOT / "docker-compose.yml",
    ]
    named = {name for path in files for name in re.findall(r"BELFRY_[A-Z_]*[A-Z]\b", path.read_text())}
    # The first two are read before the settings are. The others are the reader's own, in examples.
    others = {"BELFRY_SETTINGS_MODULE", "BELFRY_VENV", "BELFRY_KEY", "BELFRY_API_KEY", "BELFRY_URL"}
    others.add("BELFRY_PROFILE")  # of the client's Django app

    assert named - set(declared) - others == set()


def test_a_misspelt_variable_stops_the_start(tmp_path):
    env = commands.child_environment({"BELFRY_DATA_DIR": tmp_path, "BELFRY_OUTBOND": "false"})

    done = commands.manage("serve", "--port", "0", env=env, check=False)

    assert done.returncode == 1
    assert "BELFRY_OUTBOND is not a setting. Did you mean BELFRY_OUTBOUND?" in done.stderr


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("BELFRY_MAX_CONECTIONS", "BELFRY_MAX_CONNECTIONS"),
        ("BELFRY_SINGUP", "BELFRY_SIGNUP"),
        ("BELFRY_HTTP", "BELFRY_HTTPS"),
        ("BELFY_OUTBOUND", "BELFRY_OUTBOUND"),
        ("belfry_outbound", "BELFRY_OUTBOUND"),
        ("BELFRY_EMAIL_URL", "EMAIL_URL"),
        ("BELFRY_DATABASE_URL", "DATABASE_URL"),
    ],
)
def test_a_near_miss_names_the_setting_that_was_meant(monkeypatch, name, meant):
    monkeypatch.setenv(name, "false")

    with pytest.raises(BadSettingError, match=rf"{name} is not a setting. Did you mean {meant}\?"):
        refuse_near_misses()


def test_variables_of_clients_scripts_and_kubernetes_are_no_near_misses(monkeypatch):
    own = (
        "URL API_KEY KEY VENV PROFILE CLIENT PORT SETTINGS_MODULE WEBHOOK_SECRET API_URL BASE_URL TOKEN HOST"
    )
    services = ["", "WEB_", "REDIS_", "DATABASE_", "WORKER_", "HTTP_", "EMAIL_", "METRICS_"]
    endings = ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT", "PORT_80_TCP", "PORT_80_TCP_ADDR"]
    for stem in [*own.split(), *(service + ending for service in services for ending in endings)]:
        monkeypatch.setenv(f"BELFRY_{stem}", "x")
    monkeypatch.setenv("BELFRY_OUTBOND", "")
    for name in ("EMAIL_URL", "BELFRY_EMAIL_URL"):
        monkeypatch.setenv(name, "smtp://host")

    refuse_near_misses()
