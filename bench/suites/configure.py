"""What the CMake module adds to a configure, and a project with many sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import inputs
from apps import App, CMakeApp, Embedfs, HashEmbed, Qt, compare, compare_no_ops
from growth import linear
from harness import OURS, REPO, Bench, Row, Target, interleave, run
from toolchains import CMAKES

BARE = "no module"
# No other tool has sets, so the peer for many of them is our own first release.
BASELINE, BASELINE_COMMIT = "embedfs 0.1.0", "7565efa"


def export_baseline(work: Path) -> Path:
    archive = work / "baseline.tar"
    run("git", "-C", REPO, "archive", "--prefix=baseline/", "--output", archive, BASELINE_COMMIT)
    run("tar", "-xf", archive, "-C", work)
    return work / "baseline"


def first_configure(make_app: Callable[[], CMakeApp]) -> float:
    return make_app().configure_ms


def one_call_row(bench: Bench) -> Row:
    tree = inputs.five_files(bench.work)
    kinds = {OURS: Embedfs, "Qt": Qt, BARE: HashEmbed}
    trials = {name: partial(first_configure, partial(kind, tree)) for name, kind in kinds.items()}
    ms = interleave(trials, bench.scaled(5, quick=1))
    budget = Target("adds under 300 ms", ms[BARE] + 300)
    return Row.of("first configure, with one call", "ms", ms, BARE, [budget])


def baseline_rows(bench: Bench, tree: inputs.Tree) -> Iterator[Row]:
    checkouts = {OURS: REPO, BASELINE: export_baseline(bench.work)}
    rounds = bench.scaled(3, quick=1)
    for label, cmake in CMAKES.items():
        case = f"{tree.label}, {label}"
        makers = {
            name: partial(Embedfs, tree, cmake=cmake, checkout=checkout)
            for name, checkout in checkouts.items()
        }
        ms = interleave({n: partial(first_configure, make) for n, make in makers.items()}, rounds)
        yield Row.of(f"first configure, {case}", "ms", ms, targets=[Target.faster(3, BASELINE, ms)])
        ms = interleave({name: make().reconfigure for name, make in makers.items()}, rounds)
        yield Row.of(f"reconfigure, {case}", "ms", ms, targets=[Target.faster(5, BASELINE, ms)])


def no_op_rows(bench: Bench, tree: inputs.Tree) -> Iterator[Row]:
    one = inputs.small_sets(bench.work, 1)
    for label, cmake in CMAKES.items():
        apps = {OURS: Embedfs(tree, cmake=cmake), one.label: Embedfs(one, cmake=cmake)}
        ms = compare_no_ops(apps, bench.scaled(15, quick=1))
        target = Target(f"within 2x of {one.label}", ms[one.label] * 2)
        yield Row.of(f"no-op, {tree.label}, {label}", "ms", ms, one.label, [target])


def growth_rows(bench: Bench, trees: list[inputs.Tree]) -> Iterator[Row]:
    apps = {tree.label: Embedfs(tree) for tree in trees}
    yield from linear("first configure", "ms", {n: app.configure_ms for n, app in apps.items()}, 2)
    yield from linear("first build", "ms", compare(apps, App.edit, 1), 2)
    for what, step in {"no-op": App.build, "edit": App.edit}.items():
        yield from linear(what, "ms", compare(apps, step, bench.scaled(5, quick=1)), 2)


def measure(bench: Bench) -> Iterator[Row]:
    trees = [inputs.small_sets(bench.work, n) for n in bench.scaled((100, 200), quick=(2, 4))]
    yield one_call_row(bench)
    yield from baseline_rows(bench, trees[0])
    yield from no_op_rows(bench, trees[0])
    yield from growth_rows(bench, trees)
