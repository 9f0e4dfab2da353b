"""First build, no-op, edit and add, by each way in."""

from __future__ import annotations

from collections.abc import Iterator

import inputs
from apps import App, Embedfs, Makefile, Meson, compare, peers_of
from harness import Bench, Row, Target

NINJA, MAKE, MESON = "CMake and Ninja", "CMake and Make", "Meson"


def no_op(app: App) -> float:
    app.build()  # the other tools' trials have edited the tree
    return app.build()


STEPS = {
    "first build": (App.build_afresh, 3),
    "no-op": (no_op, 7),
    "edit": (App.edit, 7),
    "add": (App.add, 3),
}


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work, bench.scaled(1000, quick=10), 4000)
    peers = peers_of(tree)
    usual = Embedfs(tree)
    ways = {
        NINJA: usual,
        MAKE: Embedfs(tree, generator="Unix Makefiles"),
        MESON: Meson(tree),
        "command line and Make": Makefile(tree),
    }
    # CMake's Makefiles have a cost of their own, so that row's C++ peer must pay it too.
    made_peer = type(peers["#embed"])(tree, "Unix Makefiles")
    for name, (step, rounds) in STEPS.items():
        ms = compare({**ways, **peers, "made": made_peer}, step, bench.scaled(rounds, quick=1))
        floor = None if step is no_op else ("relink", usual.median_relink())
        as_cmake = [Target("within 1.2x of CMake", ms[NINJA] * 1.2)]
        for way in ways:
            others = {peer: ms[peer] for peer in peers}
            if way == MAKE:
                others = {"Go": ms["Go"], "#embed": ms["made"]}
            targets = as_cmake if (name, way) == ("edit", MESON) else []
            yield Row(f"{name}, {tree.label}, {way}", "ms", ms[way], others, floor, targets)
