"""Whether time and memory grow linearly, in the number of files and in their size."""

from __future__ import annotations

import shutil
from collections.abc import Iterator

import inputs
from apps import App, Embedfs, compare
from growth import linear
from harness import OURS, Bench, BenchError, Row, Target, interleave, milliseconds, run
from toolchains import CMAKES, CommandLine, peak_megabytes


def generator_memory(tree: inputs.Tree) -> float:
    output = tree.root.with_suffix(".generated")
    peak = peak_megabytes(*CommandLine(tree.root.parent).generate(tree.root, output))
    shutil.rmtree(output)
    return peak


def build_rows(trees: list[inputs.Tree], cmake: str, rounds: int) -> Iterator[Row]:
    """Each tree is ten times as large as the one before. `cmake` is a name in CMAKES."""
    apps = {tree.label: Embedfs(tree, cmake=CMAKES[cmake]) for tree in trees}
    yield from linear(f"{cmake}, first build", "ms", compare(apps, App.edit, 1), 10)
    for what, step in {"no-op": App.build, "edit": App.edit}.items():
        yield from linear(f"{cmake}, {what}", "ms", compare(apps, step, rounds), 10)
    for app in apps.values():
        shutil.rmtree(app.folder)


def memory_rows(trees: list[inputs.Tree]) -> Iterator[Row]:
    return linear(
        "generator's peak memory", "MB", {t.label: generator_memory(t) for t in trees}, 10
    )


def multiplying_links_row(bench: Bench) -> Row:
    """Each of 40 directories links to the next one twice, which makes a tree of 2^40 entries."""
    root = bench.work / "links"
    for level in range(41):
        (root / str(level)).mkdir(parents=True)
        for name in "ab" if level < 40 else "":
            (root / str(level) / name).symlink_to(f"../{level + 1}")

    def refuse() -> None:
        try:
            run(*launch, "explain", "0", cwd=root)
        except BenchError as error:
            if "more than 1,000,000 entries" in str(error):
                return
        raise BenchError("the links were not refused")

    launch = CommandLine(bench.work).launch
    ms = interleave({OURS: lambda: milliseconds(refuse)}, 3)
    return Row.of(
        "refusing links that multiply a tree", "ms", ms, targets=[Target("under 1 s", 1000)]
    )


def measure(bench: Bench) -> Iterator[Row]:
    work, rounds = bench.work, bench.scaled(3, quick=1)
    count, megabytes = bench.scaled((1000, 15), quick=(2, 1))
    many = [inputs.files(work, n * count, 100) for n in (1, 10, 100)]
    for cmake in CMAKES:
        yield from build_rows(many, cmake, rounds)
    yield from memory_rows(many)
    yield multiplying_links_row(bench)
    size = megabytes * inputs.MB
    large = [inputs.files(work, n, size, f"{n * megabytes:,} MB") for n in (10, 100)]
    yield from build_rows(large, "CMake", rounds)
    yield from memory_rows(large)
