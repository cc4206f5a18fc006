"""The command, with the real API in process. One test runs it as its user does."""

import json
import os
import re
import subprocess
import sys

import httpx
import pytest

from belfry_client import Belfry
from belfry_client.type_files import command
from notifications import services
from notifications.models import Category, NotificationType, TypeRevision
from notifications.services import types
from scripts.environment import ROOT
from tests.harness.machine import unique

INVOICE = {
    "template": "Invoice {data.id}",
    "category": "billing",
    "priority": "high",
    "email": {"subject": "Invoice", "html": "<h1>Grüße</h1>\n<p>{{ data.id }}</p>\n", "text": "Invoice"},
    "translations": {"no": "Faktura", "pt-BR": {"email": {"subject": "Fatura", "html": "<p>Olá</p>"}}},
}


@pytest.fixture
def run(key_client, tmp_path, monkeypatch, capsys):
    def answer(request):
        response = key_client.generic(request.method, request.url.path, request.content, "application/json")
        return httpx.Response(response.status_code, content=response.content)

    def client(url, api_key, timeout):
        return Belfry(url, api_key, http=httpx.Client(transport=httpx.MockTransport(answer)))

    def run(action, *options):
        code = command.main(["types", action, str(tmp_path), *options])
        return code, "".join(capsys.readouterr()).replace(f"{tmp_path}/", "")

    monkeypatch.setattr(command, "Belfry", client)
    monkeypatch.setenv("BELFRY_URL", "http://belfry.invalid")
    monkeypatch.setenv("BELFRY_API_KEY", "key")
    key_client.put("/api/v1/types/invoice.due", INVOICE)
    services.define_type(key="like", label="Applause")
    services.define_category(key="billing", label="Billing", translations={"de": "Abrechnung"})
    assert run("pull")[0] == 0
    return run


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.glob("*/*"))


def test_what_is_pulled_gives_another_server_the_same(run, key_client, tmp_path):
    def everything():
        listed = [key_client.get(f"/api/v1/{kind}").json()["results"] for kind in ("types", "categories")]
        return [[row | {"revision": None} for row in rows] for rows in listed]

    staging = everything()
    assert files_in(tmp_path) == [
        "categories/billing.json",
        *(f"types/invoice.due{end}" for end in (".html", ".json", ".txt", "@pt-BR.html")),
        "types/like.json",
    ]
    assert (tmp_path / "types/invoice.due.html").read_text() == INVOICE["email"]["html"]
    assert json.loads((tmp_path / "types/like.json").read_text()) == {"label": "Applause"}
    assert (run("diff"), run("pull")) == ((0, ""), (0, ""))

    for model in (NotificationType, TypeRevision, Category):
        model.objects.all().delete()
    assert run("diff")[0] == 1
    assert run("push") == (0, "Added categories/billing.\nAdded types/invoice.due.\nAdded types/like.\n")
    assert (everything(), run("diff"), run("push")) == (staging, (0, ""), (0, "Nothing to change.\n"))


def test_a_diff_shows_the_lines_and_stores_nothing_and_a_push_makes_one_revision(run, tmp_path):
    (tmp_path / "types/invoice.due.html").write_text("<h1>Hello</h1>\n<p>{{ data.id }}</p>\n")
    (tmp_path / "types/like.json").write_text('{"listed": false, "priority": "low"}')

    code, shown = run("diff")
    assert code == 1
    assert "+++ folder/types/invoice.due.html\n@@ -1,3 +1,3 @@\n-<h1>Grüße</h1>\n+<h1>Hello</h1>\n" in shown
    assert NotificationType.objects.get(key="invoice.due").revision == 1

    assert run("push")[0] == 0
    assert NotificationType.objects.get(key="invoice.due").revision == 2
    assert NotificationType.objects.get(key="like").label == ""  # The file is the whole of it.
    assert run("diff") == (0, "")  # A default that is spelt out is no difference.


def test_nothing_is_removed_on_either_side_without_prune(run, tmp_path):
    (tmp_path / "types/like.json").rename(tmp_path / "types/follow.json")
    assert "types/follow.json is not on the server" in run("pull")[1]
    assert "Removed types/follow.json" in run("pull", "--prune")[1]

    for path in [*tmp_path.glob("*/*")]:
        path.unlink()
    assert "types/invoice.due is only on the server" in run("push")[1]
    assert (NotificationType.objects.count(), run("diff")[0]) == (2, 1)
    assert run("push", "--prune")[0] == 0
    assert (NotificationType.objects.count(), Category.objects.count(), run("diff")[0]) == (0, 0, 0)


def test_a_byte_order_mark_and_windows_line_ends_are_no_difference(run, tmp_path):
    services.define_type(key="crlf", template="Hi", email={"subject": "Hi", "html": "<p>\r\nHi</p>"})
    run("pull")
    for path in tmp_path.glob("*/*"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")

    assert run("diff") == (0, "")


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("types/new.json", '{\n"template": "Hi"\n"label": ""}', "types/new.json:3: This is not valid JSON"),
        (
            "types/new.json",
            '{"label": "a",\n"label": "b"}',
            'new.json:2: This is not valid JSON: "label" is given',
        ),
        ("types/new.json", b'{\n"template": "Gr\xfc\xdfe"}', "types/new.json:2: Save this file as UTF-8"),
        ("types/new.json", '{\n"batch_window": NaN}', "new.json:2: This is not valid JSON: NaN"),
        ("types/new.json", "[]", "types/new.json:1: Write one JSON object"),
        ("types/new.json", "{}", "types/new.json:1: template: This field is required"),
        (
            "types/new.json",
            '{"template": "Hi",\n\n"colour": 1}',
            "new.json:3: colour: There is no such field",
        ),
        ("types/a.b.json", '{"template": "{", \n"title": "x"}', "types/a.b.json:1: template: Braces"),
        ("types/new.json", '{"template": "Hi", "throttle": {\n"limit": 0}}', "new.json:2: throttle.limit: "),
        ("types/new.json", '{"template": "Hi",\n"channels": ["fax"]}', "new.json:2: channels.0: "),
        ("types/new.json", '{"template": "Hi",\n"batch_key": "{title}"}', "new.json:2: batch_key: Give a"),
        ("types/new.json", '{"template": "Hi",\n"key": "other"}', "new.json:2: key: "),
        ("types/new.json", '{"template": "Hi",\n"label": "\\u0000"}', "new.json:2: "),
        ("types/invoice.due@pt-BR.html", "<p>\n\n{% iff %}", "types/invoice.due@pt-BR.html:3: "),
        ("types/invoice.due@fr.html", "<p>", "@fr.html:1: It needs translations.fr.email.subject"),
        ("types/lonely.html", "<p>", "types/lonely.html:1: There is no lonely.json"),
        ("types/new.yaml", "template: Hi", "types/new.yaml:1: Name a file KEY.json"),
        ("categories/new.json", '{\n"label": 7}', "categories/new.json:2: label: Send a string"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_nothing_changes(
    run, key_client, tmp_path, name, content, complaint
):
    before = key_client.get("/api/v1/definitions").json()
    (tmp_path / "categories/a.json").write_text("{}")
    (tmp_path / "types/a.json").write_text('{"template": "Fine"}')
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    for action in ("diff", "push"):
        code, said = run(action)
        assert (code, complaint in said, said.endswith("Nothing was changed.\n")) == (2, True, True), said
    assert key_client.get("/api/v1/definitions").json() == before


def test_a_push_that_fails_halfway_changes_nothing(run, key_client, tmp_path, monkeypatch):
    def revise(key, changes, revise=types.revise):
        assert key != "b"
        return revise(key, changes)

    before = key_client.get("/api/v1/definitions").json()
    monkeypatch.setattr(types, "revise", revise)
    body = {"categories": {"billing": None}, "types": {key: {"template": "Hi"} for key in "ab"}}

    with pytest.raises(AssertionError):
        key_client.patch("/api/v1/definitions", body)
    assert key_client.get("/api/v1/definitions").json() == before


def test_a_wrong_folder_is_refused(run, tmp_path):
    assert command.main(["types", "push", "--prune", str(tmp_path / "types")]) == 2
    assert NotificationType.objects.count() == 2


@pytest.mark.once
def test_the_guides_files_and_commands_work(site, tmp_path):
    guide, key = (ROOT / "docs/guides/types-as-files.md").read_text(), unique("invoice")
    for name, text in re.findall(r"`(notifications/\S+)`:\n\n```\w+\n(.*?)```", guide, re.S):
        (path := tmp_path / name.replace("invoice", key)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("The total", "The Σ"))
    env = os.environ | {
        "BELFRY_URL": site.url,
        "PYTHONIOENCODING": "ascii",
        "BELFRY_API_KEY": site.key,
        "PYTHONPATH": f"{ROOT}/clients/python",
    }
    codes = {}
    for arguments in re.findall(r"^python (-m belfry_client types \w+ notifications)", guide, re.M):
        done = subprocess.run(
            [sys.executable, *arguments.split()], cwd=tmp_path, env=env, check=False, capture_output=True
        )
        assert not done.stderr
        codes[arguments.split()[3]] = done.returncode

    assert codes == {"pull": 0, "diff": 1, "push": 0}
    assert "{{ data.total" in site.api.get(f"/types/{key}").json()["email"]["html"]
    site.api.delete(f"/types/{key}")
    site.api.delete("/categories/billing")
