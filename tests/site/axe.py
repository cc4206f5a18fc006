"""Checks that any page's browser test can make."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

_RUN = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .flatMap((found) => found.nodes.map((node) => `${found.id} at ${node.target}: ${node.failureSummary}`))"""


def assert_accessible(page):
    """Fails on a serious or critical axe finding in the page as it is now, or if it scrolls sideways."""
    __tracebackhide__ = True
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci`")
    # Evaluated, since the page's policy rightly refuses an added script tag.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    findings = page.evaluate(_RUN)
    assert not findings, f"{page.url}\n" + "\n".join(findings)
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} is {overflow}px wider than the window"
