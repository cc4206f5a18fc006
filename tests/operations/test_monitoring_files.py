"""The alert rules, the Grafana dashboard and the docs, against what a server really reports."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from scripts.environment import ROOT
from tests.harness import eventually, require_program
from tests.operations.scraping import scrape, value

RULES = yaml.safe_load((ROOT / "deploy/alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((ROOT / "deploy/grafana.json").read_text())["panels"]
PANEL_QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]
METRIC = re.compile(r"\b(?:belfry|django_http)_[a-z_]+")


def promtool(*arguments):
    done = subprocess.run([require_program("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def reported(text):
    """Every series that the reported metrics have, or will have once they are first counted."""
    suffixes = {"histogram": ("", "_bucket", "_count", "_sum")}
    families = re.findall(r"^# TYPE (\S+) (\S+)", text, re.MULTILINE)
    return {name + suffix for name, kind in families for suffix in suffixes.get(kind, [""])}


@pytest.mark.once
def test_promtool_accepts_the_rules_and_they_fire_as_meant():
    assert f"{len(RULES)} rules found" in promtool("check", "rules", ROOT / "deploy/alerts.yml")
    assert "SUCCESS" in promtool("test", "rules", Path(__file__).with_name("alert_cases.yml"))


@pytest.mark.once
def test_promtool_accepts_the_dashboards_queries(tmp_path):
    rules = [
        {"record": f"panel_{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(PANEL_QUERIES)
    ]
    (tmp_path / "rules.yml").write_text(yaml.dump({"groups": [{"name": "panels", "rules": rules}]}))

    assert f"{len(rules)} rules found" in promtool("check", "rules", tmp_path / "rules.yml")


def test_each_metric_that_is_named_exists_and_each_that_exists_is_documented(site):
    text = scrape(site)
    named = set(METRIC.findall(" ".join([*PANEL_QUERIES, *(rule["expr"] for rule in RULES)])))
    documented = set(METRIC.findall((ROOT / "docs/operate/monitoring.md").read_text()))

    assert len(named) > 20
    assert (named | documented) - reported(text) == set()
    assert set(re.findall(r"^# TYPE (belfry_\S+)", text, re.MULTILINE)) - documented == set()


def test_what_a_worker_counts_is_reported_by_every_web_server(site):
    def counted(web):
        return value(scrape(site, web), "belfry_notifications_total", type="group_join", outcome="offline")

    recipients, before = [site.new_user().id for _ in range(3)], counted(0)

    site.api.post("/notifications", json={"type": "group_join", "recipients": recipients})

    eventually(lambda: [counted(0), counted(1)] == [before + 3] * 2)
