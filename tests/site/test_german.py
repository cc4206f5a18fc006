import gettext
import os
import re
import shutil
import subprocess
import sys

import pytest

from accounts.services import upsert_user
from tests.harness import require_program

SOURCES = [
    "accounts/pages",
    "notifications/pages",
    *(f"templates/{name}" for name in ("accounts", "inbox", "parts", "settings")),
]


def test_pages_follow_the_profile_and_visitors_their_browser(as_ada, ada, visitor):
    upsert_user(user_id=ada.id, fields={"locale": "de-CH"})
    assert "Noch keine Benachrichtigungen" in as_ada.get("/inbox/").text
    assert "Willkommen zurück" in visitor.get("/login/", HTTP_ACCEPT_LANGUAGE="de").text
    assert "Welcome back" in visitor.get("/login/").text


def test_a_limit_is_explained_in_the_readers_language(as_ada, ada, settings):
    upsert_user(user_id=ada.id, fields={"locale": "de"})
    settings.BELFRY_EXPORTS_PER_HOUR = 1
    as_ada.post("/settings/data/export/")
    assert "zu viel auf einmal" in as_ada.post("/settings/data/export/").text


@pytest.mark.once
def test_compiled_catalogue_has_every_text(settings, tmp_path):
    require_program("msgfmt")
    for folder in SOURCES:
        shutil.copytree(settings.BASE_DIR / folder, tmp_path / folder)
    for template in (settings.BASE_DIR / "templates").glob("*.html"):
        shutil.copy(template, tmp_path)
    (tmp_path / "locale").mkdir()
    command = [sys.executable, "-m", "django", "makemessages", "--locale=de", "--no-wrap"]
    subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, check=True, capture_output=True)
    used = re.findall(r'^msgid "(.+)"$', (tmp_path / "locale/de/LC_MESSAGES/django.po").read_text(), re.M)

    german = gettext.translation("django", settings.BASE_DIR / "accounts" / "locale", ["de"])

    assert "Welcome back" in used
    assert [text for text in used if text not in german._catalog] == []
