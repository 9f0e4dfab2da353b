"""What the CMake module adds to a configure, and a project with many sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import inputs
from apps import App, CMakeApp, Embedfs, HashEmbed, Qt, compare
from growth import linear
from harness import OURS, Bench, Row, Target, interleave

BARE = "no module"


def first_configure(kind: Callable[[inputs.Tree], CMakeApp], tree: inputs.Tree) -> float:
    return kind(tree).configure_ms


def many_sets(bench: Bench, count: int) -> Embedfs:
    """assets/ and `count` - 1 more folders, each a set of five files."""
    folders = ["assets", *(f"set{n}" for n in range(2, count + 1))]
    sizes = [(f"{folder}/file{n}.txt", 2000) for folder in folders for n in range(5)]
    tree = inputs.write_tree(f"{count} sets", bench.work / f"sets{count}", sizes)
    return Embedfs(tree, more_sets=folders[1:])


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.five_files(bench.work)
    kinds = {OURS: Embedfs, "Qt": Qt, BARE: HashEmbed}
    trials = {name: partial(first_configure, kind, tree) for name, kind in kinds.items()}
    ms = interleave(trials, bench.scaled(5, quick=1))
    budget = Target("adds under 300 ms", ms[BARE] + 300)
    yield Row.of("first configure, with one call", "ms", ms, BARE, [budget])

    apps = {f"{n} sets": many_sets(bench, n) for n in bench.scaled((100, 200), quick=(2, 4))}
    yield from linear("first configure", "ms", {n: app.configure_ms for n, app in apps.items()}, 2)
    yield from linear("first build", "ms", compare(apps, App.edit, 1), 2)
    for what, step in {"no-op": App.build, "edit": App.edit}.items():
        yield from linear(what, "ms", compare(apps, step, bench.scaled(5, quick=1)), 2)
