"""results.md. It is the only store of figures, so it is read back when one suite runs alone."""

from __future__ import annotations

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple

from harness import GO, NEWEST_CMAKE, Row, run

HEADINGS = ("suite", "what", "embedfs", "peers", "lead", "floor", "target", "met")


class Line(NamedTuple):
    """A row's cells, as text."""

    suite: str
    what: str
    ours: str
    peers: str
    lead: str
    floor: str
    target: str
    met: str


def number(value: float) -> str:
    """Three significant digits, or all of the whole part."""
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{round(value, 4):.3g}"


def line_of(suite: str, row: Row) -> Line:
    lead = row.lead()
    return Line(
        suite,
        row.what,
        f"{number(row.ours)} {row.unit}",
        ", ".join(f"{name} {number(value)}" for name, value in row.peers.items()),
        f"{number(lead)}x" if lead else "",
        f"{row.floor[0]} {number(row.floor[1])}" if row.floor else "",
        "; ".join(target.text for target in row.targets),
        "; ".join("yes" if row.meets(target) else "**no**" for target in row.targets),
    )


def read(path: Path) -> list[Line]:
    if not path.exists():
        return []
    rows = [text for text in path.read_text(encoding="utf-8").splitlines() if text.startswith("|")]
    return [Line(*(cell.strip() for cell in text.split("|")[1:-1])) for text in rows[2:]]


def version(*command: object) -> str:
    found = re.search(r"\d+(\.\d+)+", run(*command))
    return found[0] if found else "unknown"


def machine() -> str:
    """The hardware and the tools, without which the figures cannot be compared."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    tools = {
        "GCC": version("g++", "-dumpfullversion"),
        "GNU ld": version("ld", "--version"),
        "lld": version("ld.lld", "--version"),
        "CMake": version("cmake", "--version"),
        "newest CMake": version(NEWEST_CMAKE, "--version"),
        "Ninja": version("ninja", "--version"),
        "Meson": version("meson", "--version"),
        "Python": platform.python_version(),
        "Go": version(GO, "version"),
        "Qt": version("qmake6", "-query", "QT_VERSION"),
    }
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB.\n"
        + ", ".join(f"{name} {number}" for name, number in tools.items())
    )


def write(path: Path, lines: list[Line]) -> None:
    rows = [HEADINGS, ("---",) * len(HEADINGS), *lines]
    path.write_text(
        "# Benchmark results\n\n"
        "Written by `bench/run`; [the method](../docs/benchmarks.md) says what each row times.\n"
        "Peers and floors are in the row's unit. The lead is over the best peer: "
        "below 1x, embedfs is behind.\n\n"
        f"{machine()}.\n\n"
        "![The lead over the best peer](results.svg)\n\n"
        + "".join(f"| {' | '.join(cells)} |\n" for cells in rows),
        encoding="utf-8",
    )
