"""results.svg: the lead over the best peer, for each row that has both a peer and a target."""

from __future__ import annotations

import math
from html import escape
from pathlib import Path

from table import Line

WIDTH, STEP, TOP = 1000, 20, 84
PLOT_LEFT, PLOT_RIGHT = 560, 930
MET, MISSED, INK, FAINT = "#0072b2", "#d55e00", "#1f2328", "#d0d7de"


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words.replace("`", ""))}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def doublings(line: Line) -> float:
    return math.log2(float(line.lead.rstrip("x").replace(",", "")))


def write(path: Path, lines: list[Line]) -> None:
    shown = [line for line in lines if line.lead and line.target]
    low = math.floor(min([-1, *map(doublings, shown)]))
    high = math.ceil(max([2, *map(doublings, shown)]))
    height = TOP + STEP * len(shown) + 16

    def x_of(power: float) -> float:
        return PLOT_LEFT + (power - low) / (high - low) * (PLOT_RIGHT - PLOT_LEFT)

    parts = [
        box(0, 0, WIDTH, height, "#ffffff"),
        text(16, 28, "How many times better than the best peer (log scale)", weight="bold"),
        box(16, 40, 12, 12, MET),
        text(34, 51, "target met"),
        box(120, 40, 12, 12, MISSED),
        text(138, 51, "target missed"),
    ]
    for power in range(low, high + 1):
        parts.append(box(x_of(power), TOP - 4, 1, height - TOP - 8, FAINT if power else INK))
        label = f"{2**power}x" if power >= 0 else f"1/{2**-power}"
        parts.append(text(x_of(power), TOP - 10, label, "middle"))
    for index, line in enumerate(shown):
        y = TOP + STEP * index
        if index == 0 or line.suite != shown[index - 1].suite:
            parts += [box(16, y, WIDTH - 32, 1, FAINT), text(16, y + 15, line.suite, weight="bold")]
        left, right = sorted((x_of(0), x_of(doublings(line))))
        parts += [
            text(PLOT_LEFT - 12, y + 15, line.what, "end"),
            box(left, y + 4, max(right - left, 1), STEP - 7, MISSED if "no" in line.met else MET),
            text(right + 6, y + 15, line.lead),
        ]
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">\n'
        + "\n".join(parts)
        + "\n</svg>\n",
        encoding="utf-8",
    )
