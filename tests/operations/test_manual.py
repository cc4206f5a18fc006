"""Checks the links and tables of the Markdown files, as a code host shows them."""

import re
import subprocess
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from scripts.environment import ROOT

pytestmark = pytest.mark.once

DOCS = ROOT / "docs"


def tracked(*patterns):
    listed = subprocess.check_output(["git", "ls-files", "-z", *patterns], cwd=ROOT, text=True)
    return [ROOT / name for name in listed.split("\0") if name and "/vendor/" not in name]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """Yields the file and the anchor of each relative link and picture."""
    for token in tokens(page):
        for child in token.children or ():
            address = urlsplit(child.attrs.get("href") or child.attrs.get("src") or "other:")
            if not address.scheme:
                file = (page.parent / unquote(address.path)).resolve() if address.path else page
                yield file, address.fragment


def anchors(page):
    headings = [text.content for opening, text in pairwise(tokens(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves():
    found = [(page, file, anchor) for page in tracked("*.md") for file, anchor in links(page)]

    assert len(found) > 200
    assert [
        f"{page.relative_to(ROOT)} links to {file.name}#{anchor}"
        for page, file, anchor in found
        if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"

    assert set(DOCS.rglob("*.md")) - {file for file, _ in links(index)} == {index}


def test_every_column_has_a_heading():
    headings = [
        (page.name, text.content)
        for page in tracked("*.md")
        for opening, text in pairwise(tokens(page))
        if opening.type == "th_open"
    ]

    assert len(headings) > 200
    assert [name for name, heading in headings if not heading] == []


def test_every_page_that_the_code_mentions_exists():
    files = tracked("*.py", "*.js", "*.md", "*.yml", "*.toml", "*.html", "scripts", "deploy")
    mentioned = {
        (path.relative_to(ROOT).as_posix(), name)
        for path in files
        for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(encoding="utf-8"))
    }

    # That file also reads the manuals of old releases.
    assert {path for path, name in mentioned if not (ROOT / name).exists()} == {"tests/upgrade/offers.py"}
