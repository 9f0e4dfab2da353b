"""From one file edited until the new binary exists, with GNU ld and with lld."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import inputs
from apps import App, CMakeApp, with_peers
from harness import OURS, Bench, Row, Target, interleave, milliseconds, timer
from toolchains import CommandLine, peak_megabytes

Figures = Mapping[str, float]
Targets = Callable[[Figures], list[Target]]

LINKERS = {"GNU ld": "ld.bfd", "lld": "ld.lld"}
RELINK = "relink"


def relink_plus(extra: int, ms: Figures) -> Target:
    return Target(f"relink + {extra} ms", ms[RELINK] + extra)


def twice_the_best(ms: Figures) -> list[Target]:
    return [Target("2x the best peer", min(ms["Go"], ms["Qt"], ms["#embed"]) / 2)]


def near_relink(ms: Figures) -> list[Target]:
    return [Target.faster(2, "Go", ms), Target("within 1.2x of relink", ms[RELINK] * 1.2)]


def linked_by(linker: str, app: CMakeApp, step: Callable[[], float]) -> float:
    app.use_linker(linker)
    return step()


def edit_rows(apps: Mapping[str, App], rounds: int, targets: Targets) -> Iterator[Row]:
    # Go brings its own linker, so one figure serves both rows.
    trials = {"Go": apps["Go"].edit}
    for name, app in apps.items():
        app.build()
        if isinstance(app, CMakeApp):
            steps = {name: app.edit, RELINK: app.relink} if name == OURS else {name: app.edit}
            for linker, program in LINKERS.items():
                for label, step in steps.items():
                    trials[f"{linker}/{label}"] = partial(linked_by, program, app, step)
    taken = interleave(trials, rounds)
    for linker in LINKERS:
        linked = (name for name in (*apps, RELINK) if name != "Go")
        ms = {"Go": taken["Go"], **{name: taken[f"{linker}/{name}"] for name in linked}}
        yield Row.of(f"{apps[OURS].tree.label}, {linker}", "ms", ms, RELINK, targets(ms))


def memory_rows(bench: Bench, apps: Mapping[str, App]) -> Iterator[Row]:
    """The step that embeds, without the link, which costs every tool about the same."""
    tree = apps[OURS].tree
    generate = CommandLine(bench.work).generate(tree.root, bench.work / "generated")
    budget = [Target("under 20 MB", 20)]
    yield Row(
        f"peak memory before the link, first run, {tree.label}",
        "MB",
        peak_megabytes(*generate),
        floor=("`import jinja2`", peak_megabytes(sys.executable, "-c", "import jinja2")),
        targets=budget,
    )
    tree.edit()
    peak = {
        name: peak_megabytes(*app.unlinked(), cwd=app.folder, env=app.environment)
        for name, app in apps.items()
        if name != OURS
    }
    yield Row(
        f"peak memory before the link, edit, {tree.label}",
        "MB",
        peak_megabytes(*generate),
        peak,
        targets=budget,
    )


def hashing_row(app: App, rounds: int) -> Row:
    """A file's SHA-256 is in the image, so it must be known before the link can start."""
    data = (app.tree.root / app.tree.edit()).read_bytes()

    def embed() -> float:
        app.tree.edit()
        return timer(*app.unlinked(), cwd=app.folder)()

    trials = {OURS: embed, "SHA-256": lambda: milliseconds(lambda: hashlib.sha256(data))}
    return Row.of(
        f"all but the link, {app.tree.label}", "ms", interleave(trials, rounds), "SHA-256"
    )


def measure(bench: Bench) -> Iterator[Row]:
    work = bench.work
    mebibytes = bench.scaled(256, quick=4)
    photo = inputs.script_and_photo(work, bench.scaled(17_800_000, quick=inputs.MB))
    cases: list[tuple[inputs.Tree, int, Targets]] = [
        (inputs.five_files(work), 11, lambda ms: [relink_plus(25, ms)]),
        (photo, 7, lambda ms: [relink_plus(50, ms), Target.faster(2, "Go", ms)]),
        (inputs.thousand_files(work), 7, twice_the_best),
        (inputs.ten_thousand_files(bench), 5, twice_the_best),
        (inputs.files(work, 1, mebibytes << 20, f"one file of {mebibytes} MiB"), 3, near_relink),
    ]
    for tree, rounds, targets in cases:
        apps = with_peers(tree)
        yield from edit_rows(apps, bench.scaled(rounds, quick=1), targets)
    yield from memory_rows(bench, apps)
    yield hashing_row(apps[OURS], bench.scaled(5, quick=1))
