"""Puts figures into docs/internals/performance.md: each replaces the row of its name."""

from collections.abc import Sequence
from html import escape

from benchmarks.figures import Figure, rounded
from scripts.environment import ROOT

_PAGE = ROOT / "docs/internals/performance.md"
_CHART = ROOT / "docs" / "images" / "fan-out.svg"
_HEADER = "| Work | Measured | Target | Verdict |\n|---|---|---|---|\n"
_LINE, _LABELS, _LONGEST_BAR = 24, 150, 400  # pixels


def write(figures: Sequence[Figure]) -> None:
    before, _, rest = _PAGE.read_text().partition(_HEADER)
    table, _, after = f"\n{rest}".partition("\n\n")
    rows = {row.split(" | ")[0]: row for row in table.strip().splitlines()}
    for figure in figures:
        rows[f"| {figure.work}"] = (
            f"| {figure.work} | {figure.measured} | {figure.target} | {figure.verdict} |"
        )
    _PAGE.write_text(before + _HEADER + "\n".join(rows.values()) + "\n\n" + after)
    if len(charted := [figure for figure in figures if figure.bars]) > 1:  # never half of a chart
        _CHART.write_text(_chart(charted))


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
