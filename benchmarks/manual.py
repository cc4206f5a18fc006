"""Puts figures into docs/internals/performance.md: each replaces its sentence, or the row of its name."""

import re
from collections.abc import Sequence
from html import escape

from benchmarks.figures import Figure, rounded
from scripts.environment import ROOT

_PAGE = ROOT / "docs/internals/performance.md"
_CHART = ROOT / "docs" / "images" / "fan-out.svg"
_HEADER = "| Work | Measured | Target | Verdict |\n|---|---|---|---|\n"
_LINE, _LABELS, _LONGEST_BAR = 24, 150, 400  # pixels

_OVER = ": rate over that of Socket.IO"
_OF_PEER = "That is {0} of Socket.IO's rate."
# The page's numbered sentences, in order. Each is filled with the numbers of its figure, which has no row.
_SENTENCES = {
    f"Room events, one a call{_OVER}": f"Belfry delivers {{1}} room events a second. {_OF_PEER}",
    f"Room events, 100 a call{_OVER}": f"With 100 events in each call, it takes {{1}} a second. {_OF_PEER}",
    f"Sends to one user, one a call{_OVER}": f"Belfry delivers {{1}} sends to one user a second. {_OF_PEER}",
    f"Chat messages by REST{_OVER}": f"Belfry delivers {{1}} chat messages a second. {_OF_PEER}",
    "One notification on an idle server, over the release's": (
        "One notification reaches its socket in {1} ms. That is {0} of the time that the release takes."
    ),
    "One send to 1,000 online users, over Socket.IO's": (
        "A send to 1,000 online users takes {0} times as long as Socket.IO's messages, which take {1} ms."
    ),
    "One send to 100,000 users, over a bare insert of its rows": (
        "A send to 100,000 users is stored in {1} s. That is {0} times as long as only inserting its rows."
    ),
    "A mention during a send to 100,000 users": "During such a send, 95% of mentions arrive within {1} ms.",
    "A required email, after a mailing to 1,000 at 250 ms a mail": (
        "A required email leaves after {0} s, although a mailing of {1} emails to a slow server is waiting."
    ),
    "Database growth for each recipient of a send to 10,000, with 250 bytes of `data`": (
        "A send to 10,000 users takes {0} B of disk for each of them. The release takes {1} B."
    ),
}


def write(figures: Sequence[Figure]) -> None:
    before, _, rest = _PAGE.read_text().partition(_HEADER)
    table, _, after = f"\n{rest}".partition("\n\n")
    rows = {row.split(" | ")[0]: row for row in table.strip().splitlines()}
    for figure in figures:
        if figure.work in _SENTENCES:
            number = list(_SENTENCES).index(figure.work) + 1
            before = re.sub(rf"(?m)^{number}\. .*$", f"{number}. {_sentence(figure)}", before)
        else:
            cells = figure.work, figure.measured, figure.target, figure.verdict
            rows[f"| {figure.work}"] = f"| {' | '.join(cells)} |"
    _PAGE.write_text(before + _HEADER + "\n".join(rows.values()) + "\n\n" + after)
    if len(charted := [figure for figure in figures if figure.bars]) > 1:  # never half of a chart
        _CHART.write_text(_chart(charted))


def _sentence(figure: Figure) -> str:
    numbers = re.findall(r"\d(?:[\d,.]*\d)?", figure.measured)
    return f"{_SENTENCES[figure.work].format(*numbers)} The target, {figure.target}, is {figure.verdict}."


def _chart(figures: Sequence[Figure]) -> str:
    shapes, y = [], 0
    for figure in figures:
        y += _LINE + 8
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{escape(figure.work)}</text>')
        for name, value in figure.bars.items():
            y += _LINE
            width = max(1, round(_LONGEST_BAR * value / max(figure.bars.values())))
            colour = "#b45309" if name.startswith("Belfry") else "#94a3b8"
            shapes += [
                f'<text x="{_LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{_LABELS}" y="{y - 13}" width="{width}" height="17" fill="{colour}"/>',
                f'<text x="{_LABELS + width + 6}" y="{y}">{rounded(value)} ms</text>',
            ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LABELS + _LONGEST_BAR + 80}" height="{y + 20}"'
            ' font-family="sans-serif" font-size="13" fill="#111">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
