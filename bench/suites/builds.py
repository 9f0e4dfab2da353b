"""First build, no-op, edit and add, by each way in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

import inputs
from apps import App, Embedfs, Go, HashEmbed, Makefile, Meson, compare, compare_no_ops, peers_of
from harness import Bench, Row, Target
from toolchains import CMAKES

MAKEFILES = "Unix Makefiles"
NINJA, MESON = "CMake and Ninja", "Meson"
NINJA_WAYS = [f"{name} and Ninja" for name in CMAKES]
MADE_PEER = "#embed under Make"

# How many times as fast as Go a step should be, for each way in that has a target.
THOUSAND_TARGETS = {
    "no-op": {**dict.fromkeys(NINJA_WAYS, 4), MESON: 2},
    "edit": dict.fromkeys(NINJA_WAYS, 2),
}
TEN_THOUSAND_TARGETS = {
    "no-op": dict.fromkeys(NINJA_WAYS, 5),
    "edit": dict.fromkeys(NINJA_WAYS, 2.5),
}

# Each step's trial and its number of rounds.
STEPS: dict[str, tuple[Callable[[App], float], int]] = {
    "first build": (App.build_afresh, 3),
    "no-op": (App.build, 9),
    "edit": (App.edit, 7),
    "add": (App.add, 3),
}


def ways_in(tree: inputs.Tree) -> dict[str, App]:
    through_cmake = {
        f"{name} and {tool}": Embedfs(tree, generator=generator, cmake=cmake)
        for tool, generator in {"Ninja": "Ninja", "Make": MAKEFILES}.items()
        for name, cmake in CMAKES.items()
    }
    return {**through_cmake, MESON: Meson(tree), "command line and Make": Makefile(tree)}


def peers_for(way: str, ms: Mapping[str, float]) -> dict[str, float]:
    """CMake's Makefiles have a cost of their own, so their rows' C++ peer must pay it too."""
    under_make = way.endswith("CMake and Make")
    names = ("Go", MADE_PEER) if under_make else ("Go", "Qt", "#embed")
    return {name: figure for name, figure in ms.items() if name in names}


def step_rows(
    bench: Bench,
    step: str,
    ways: Mapping[str, App],
    peers: Mapping[str, App],
    times_go: Mapping[str, float],
) -> Iterator[Row]:
    apps, usual = {**ways, **peers}, ways[NINJA]
    assert isinstance(usual, Embedfs)
    trial, rounds = STEPS[step]
    rounds = bench.scaled(rounds, quick=1)
    if step == "no-op":
        ms, floor = compare_no_ops(apps, rounds), None
    else:
        ms, floor = compare(apps, trial, rounds), ("relink", usual.median_relink())
    for way in ways:
        targets = [Target.faster(times_go[way], "Go", ms)] if way in times_go else []
        if (step, way) == ("edit", MESON):
            targets.append(Target("within 1.2x of CMake", ms[NINJA] * 1.2))
        what = f"{step}, {usual.tree.label}, {way}"
        yield Row(what, "ms", ms[way], peers_for(way, ms), floor, targets)


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work, bench.scaled(1000, quick=10), 4000)
    peers = {**peers_of(tree), MADE_PEER: HashEmbed(tree, MAKEFILES)}
    ways = ways_in(tree)
    for step in STEPS:
        yield from step_rows(bench, step, ways, peers, THOUSAND_TARGETS.get(step, {}))

    tree = inputs.ten_thousand_files(bench)
    peers, ways = {"Go": Go(tree)}, ways_in(tree)
    for step, times_go in TEN_THOUSAND_TARGETS.items():
        yield from step_rows(bench, step, ways, peers, times_go)
