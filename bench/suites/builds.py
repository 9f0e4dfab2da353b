"""First build, no-op, edit and add, by each way in."""

from __future__ import annotations

from collections.abc import Iterator

import inputs
from apps import App, Embedfs, Makefile, Meson, compare, with_peers
from harness import OURS, Bench, Row, Target

NINJA, MESON = "CMake and Ninja", "Meson"
STEPS = {
    "first build": (App.build_afresh, 3),
    "no-op": (App.build, 7),
    "edit": (App.edit, 7),
    "add": (App.add, 3),
}


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work, bench.scaled(1000, quick=10), 4000)
    peers = with_peers(tree)
    ways = {
        NINJA: peers.pop(OURS),
        "CMake and Make": Embedfs(tree, generator="Unix Makefiles"),
        MESON: Meson(tree),
        "command line and Make": Makefile(tree),
    }
    for name, (step, rounds) in STEPS.items():
        ms = compare({**ways, **peers}, step, bench.scaled(rounds, quick=1))
        others = {peer: ms[peer] for peer in peers}
        as_cmake = [Target("within 1.2x of CMake", ms[NINJA] * 1.2)]
        for way in ways:
            targets = as_cmake if (name, way) == ("edit", MESON) else []
            yield Row(f"{name}, {tree.label}, {way}", "ms", ms[way], others, targets=targets)
