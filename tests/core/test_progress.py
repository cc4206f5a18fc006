from types import SimpleNamespace

from core.db import progress


def test_it_is_silent_at_first_and_then_says_the_total_every_five_seconds(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: second)
    monkeypatch.setattr(progress, "time", clock)
    second = 0
    work = progress.Progress("Indexing", done=500)

    said = {}
    while (second := second + 1) <= 12:
        work.add(1000)
        if line := capsys.readouterr().err.strip():
            said[second] = line

    assert said == {5: "Indexing: 5,500.", 10: "Indexing: 10,500."}
