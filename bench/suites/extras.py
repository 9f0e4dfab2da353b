"""Compressed reads, overlay reads, streams and extraction, on real text."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import inputs
from apps import RCC_CODECS, write_qrc
from harness import PROGRAMS, Bench, Row, interleave, run, timer
from microbench import google_benchmark, nanoseconds, time_row, write_shuffled
from toolchains import CommandLine, build_go, configure, qt_path

# Each case of reads.cpp: what it measures, and its floor.
READS = {
    "gzip first": ("first read of a gzip file", "codec alone"),
    "gzip again": ("repeated read of a gzip file", "plain set"),
    "zstd first": ("first read of a zstd file", "codec alone"),
    "zstd again": ("repeated read of a zstd file", "plain set"),
    "memory": ("overlay read from memory", "plain set"),
    "through": ("overlay read of a file that is not on disk", "a failed open"),
    "disk": ("overlay read from disk", "open and read"),
    "range": ("overlay `hold`, `version` and one byte of 300 MB", "open and pread"),
    "temp_file": ("`temp_file`, made and removed", "tmpfile and write"),
    "keep_existing": ("a repeated `extract()` with `keep_existing`", "with no option"),
    "executable": ("a repeated `extract()` with `executable`", "with no option"),
    "lines": ("`istream`, a file by `getline`", None),
}


def read_rows(bench: Bench, tree: inputs.Tree, program: Path) -> Iterator[Row]:
    rcc = qt_path("QT_HOST_LIBEXECS") / "rcc"
    for codec, options in RCC_CODECS.items():
        run(rcc, "--binary", *options, write_qrc(tree), "-o", bench.work / f"{codec}.rcc")
    write_shuffled(bench.work / "text.paths", tree.paths)
    ns = nanoseconds(bench, [google_benchmark(bench, program, tree.root)])
    for case, (what, floor) in READS.items():
        yield time_row(what, ns[case], floor)


def extraction(tree: inputs.Tree, command: Sequence[object]) -> float:
    """Times a command that takes a new folder as its last word, and checks what it wrote."""
    folder = Path(tempfile.mkdtemp(dir=tree.root.parent))
    taken = timer(*command, folder)()
    written = max(folder.rglob("assets"))  # the deepest: the command line adds the set's name
    run("diff", "--recursive", "--brief", tree.root / "assets", written)
    return taken


def extraction_rows(bench: Bench, tree: inputs.Tree, program: Path) -> Iterator[Row]:
    archive = bench.work / "assets.tar"
    run("tar", "-cf", archive, "-C", tree.root, "assets")
    commands: dict[str, Sequence[object]] = {
        "`extract()`": [program],
        "`embedfs extract`": [*CommandLine(bench.work).launch, "extract", program],
        "Go": [build_go(PROGRAMS / "extras" / "extract.go", tree.root)],
        "tar": ["tar", "-xf", archive, "-C"],
    }
    trials = {name: partial(extraction, tree, command) for name, command in commands.items()}
    ms = interleave(trials, bench.scaled(5, quick=1))
    peers = {name: ms.pop(name) for name in ("Go", "tar")}
    for name, taken in ms.items():
        yield Row(f"{name}, {tree.label}", "ms", taken, peers)


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.cmake_text(bench)
    build = bench.work / "build"
    configure(PROGRAMS / "extras", build, TREE=tree.root)
    run("ninja", "-C", build)
    yield from read_rows(bench, tree, build / "reads")
    yield from extraction_rows(bench, tree, build / "extract")
