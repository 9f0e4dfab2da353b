"""Whether time and memory grow linearly, in the number of files and in their size."""

from __future__ import annotations

import shutil
from collections.abc import Iterator

import inputs
from apps import App, Embedfs, compare
from growth import linear
from harness import Bench, Row
from toolchains import CommandLine, peak_megabytes


def generator_memory(tree: inputs.Tree) -> float:
    output = tree.root.with_suffix(".generated")
    peak = peak_megabytes(*CommandLine(tree.root.parent).generate(tree.root, output))
    shutil.rmtree(output)
    return peak


def tenfold(trees: list[inputs.Tree], rounds: int) -> Iterator[Row]:
    apps = {tree.label: Embedfs(tree) for tree in trees}
    yield from linear("first build", "ms", compare(apps, App.edit, 1), 10)
    for what, step in {"no-op": App.build, "edit": App.edit}.items():
        yield from linear(what, "ms", compare(apps, step, rounds), 10)
    for app in apps.values():
        shutil.rmtree(app.folder)
    yield from linear(
        "generator's peak memory", "MB", {t.label: generator_memory(t) for t in trees}, 10
    )


def measure(bench: Bench) -> Iterator[Row]:
    work, rounds = bench.work, bench.scaled(3, quick=1)
    count, megabytes = bench.scaled((10_000, 15), quick=(20, 1))
    yield from tenfold([inputs.files(work, n, 100) for n in (count, 10 * count)], rounds)
    size = megabytes * inputs.MB
    large = [inputs.files(work, n, size, f"{n * megabytes:,} MB") for n in (10, 100)]
    yield from tenfold(large, rounds)
