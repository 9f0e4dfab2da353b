"""What our headers cost the compiler, and what a long source costs the directive scanner."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import inputs
from growth import linear
from harness import OURS, PROGRAMS, REPO, Bench, BenchError, Row, Target, interleave, run, timer
from toolchains import CommandLine, qt_path

STANDARD, UNCHECKED = "`<string>` and `<system_error>`", "`read_file`"

# Ten lines, with each thing that could hide a directive or look like one.
SCANNED = """\
namespace part{n} {{
/* //embedfs:embed in-a-comment.txt */
struct point {{ int x = 1'000, y = 0; }};
const char* text = "//embedfs:embed \\"in a string\\"";
const char* raw = R"x(
//embedfs:embed in-a-raw-string.txt)x";
inline int sum(point p) {{  // a line comment
  return p.x + p.y + '"';
}}
}}
"""
DIRECTIVE = "//embedfs:embed assets\nextern const embedfs::fs last_in_the_source;\n"


def header_rows(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work, bench.scaled(10_000, quick=10), inputs.STAMP_SIZE)
    generated = bench.work / "generated"
    run(*CommandLine(bench.work).generate(tree.root, generated))
    qt = qt_path("QT_INSTALL_HEADERS")
    includes = [f"-I{folder}" for folder in (REPO / "runtime", generated, qt, qt / "QtCore")]

    def compile_times(standard: int, rounds: int, sources: dict[str, str]) -> dict[str, float]:
        command = ["g++", f"-std=c++{standard}", "-O2", "-fPIC", *includes, "-c", "-o", "out.o"]
        trials = {
            name: timer(*command, PROGRAMS / "compiling" / source, cwd=bench.work)
            for name, source in sources.items()
        }
        return interleave(trials, bench.scaled(rounds, quick=1))

    ms = compile_times(17, 9, {OURS: "header.cpp", "Qt": "qt.cpp", STANDARD: "standard.cpp"})
    budget = Target("within 1.3x of the floor", ms[STANDARD] * 1.3)
    yield Row.of("including the generated header", "ms", ms, STANDARD, [budget])
    ms = compile_times(20, 5, {OURS: "checked.cpp", UNCHECKED: "unchecked.cpp"})
    budget = Target("adds under 300 ms", ms[UNCHECKED] + 300)
    yield Row.of(f"compiling a checked path, {tree.label}", "ms", ms, UNCHECKED, [budget])


def scan(embedfs: CommandLine, source: Path) -> float:
    # A new folder each time, so that nothing is remembered.
    output = Path(tempfile.mkdtemp(dir=source.parent))
    taken = timer(*embedfs.generate(source.parent, output, "SOURCES", source.name))()
    if not any(b"last_in_the_source" in file.read_bytes() for file in output.glob("*.cpp")):
        raise BenchError(f"the directive at the end of {source} was not found")
    return taken


def scanner_rows(bench: Bench) -> Iterator[Row]:
    root = inputs.five_files(bench.work).root
    embedfs = CommandLine(bench.work)
    lines = bench.scaled(100_000, quick=100)
    trials: dict[str, Callable[[], float]] = {}
    for count in (10, lines, 4 * lines):
        source = root / f"lines{count}.cpp"
        code = "".join(SCANNED.format(n=n) for n in range(count // 10))
        source.write_text(f"#include <embedfs/embed.hpp>\n{code}{DIRECTIVE}")
        trials[f"{count:,} lines"] = partial(scan, embedfs, source)
    ms = interleave(trials, bench.scaled(3, quick=1))
    floor = ("10 lines", ms.pop("10 lines"))
    usual, longer = linear("generating from directives", "ms", ms, 4)
    yield replace(usual, floor=floor, targets=[Target("under 500 ms", 500)])
    yield longer


def measure(bench: Bench) -> Iterator[Row]:
    yield from header_rows(bench)
    yield from scanner_rows(bench)
