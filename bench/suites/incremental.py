"""An edit with EMBEDFS_INCREMENTAL_LINK, in a large program and in small ones."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import inputs
from apps import App, CMakeApp, Embedfs, Go, HashEmbed, Qt, compare
from harness import OURS, Bench, Row, Target, interleave

LINKERS = {"GNU ld": "ld.bfd", "gold": "ld.gold", "lld": "ld.lld", "mold": "mold"}
OFF = "the option off"
ON = {"EMBEDFS_INCREMENTAL_LINK": "ON"}


def warmed(apps: Mapping[str, App]) -> Mapping[str, App]:
    """The first patch after a link also has to find the images. It is left out of the time."""
    for app in apps.values():
        app.build()
    apps[OURS].edit()
    return apps


def times_the_best(times: int, ms: Mapping[str, float]) -> Target:
    best = min(figure for name, figure in ms.items() if name != OURS)
    return Target(f"{times}x the best peer", best / times)


def large_program_rows(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work / "large", bench.scaled(1000, quick=10), 4000)
    llvm = {"WITH_LLVM": bench.scaled("ON", quick="OFF")}
    ours, plain = Embedfs(tree, **llvm, **ON), Embedfs(tree, **llvm)
    peers = {"Qt": Qt(tree, **llvm), "#embed": HashEmbed(tree, **llvm)}
    apps: dict[str, CMakeApp] = {OURS: ours, OFF: plain, **peers}
    for app in apps.values():
        app.use_linker(LINKERS["GNU ld"])
    warmed(apps)
    program = f"{ours.binary.stat().st_size / inputs.MB:.0f} MB program, {tree.label}"

    def relink(app: CMakeApp, linker: str) -> float:
        app.use_linker(LINKERS[linker])
        return app.relink()

    # What runs GNU ld takes seconds, and is timed once.
    peer_ms = {name: app.edit() for name, app in peers.items()}
    off, slowest = plain.edit(), plain.relink()
    trials = {name: partial(relink, plain, name) for name in ("gold", "lld", "mold")}
    ms = {"GNU ld": slowest, **interleave({OURS: ours.edit, **trials}, bench.scaled(3, quick=1))}
    yield Row(f"{program}, GNU ld", "ms", ms[OURS], peer_ms, targets=[times_the_best(30, peer_ms)])
    yield Row(f"{program}, GNU ld, with {OFF}", "ms", off, peer_ms, ("relink", slowest))
    yield Row.of(
        f"{program}, beside a bare relink", "ms", ms, targets=[Target.faster(4, "mold", ms)]
    )
    with_mold = partial(relink, ours, "mold")
    yield real_link_row(f"{program}, mold", with_mold, trials["mold"], bench)


def real_link_row(
    what: str, wrapped: Callable[[], float], bare: Callable[[], float], bench: Bench
) -> Row:
    """With no input changed, the launcher always lets the linker run."""
    ms = interleave({OURS: wrapped, OFF: bare}, bench.scaled(7, quick=1))
    target = Target("under 3% or 30 ms more", ms[OFF] + max(30, 0.03 * ms[OFF]))
    return Row.of(f"a link that does run, {what}", "ms", ms, OFF, [target])


def small_program_rows(bench: Bench) -> Iterator[Row]:
    cases = (inputs.thousand_files(bench.work), 3), (inputs.ten_thousand_files(bench), 4)
    for tree, times in cases:
        apps = warmed({OURS: Embedfs(tree, **ON), "Go": Go(tree)})
        ms = compare(apps, App.edit, bench.scaled(7, quick=1))
        yield Row.of(tree.label, "ms", ms, targets=[Target.faster(times, "Go", ms)])
    tree = inputs.five_files(bench.work)
    ours, plain = Embedfs(tree, **ON), Embedfs(tree)
    warmed({OURS: ours, OFF: plain})
    yield real_link_row(tree.label, ours.relink, plain.relink, bench)


def large_file_row(bench: Bench) -> Row:
    """#embed is left out: the `edit` suite shows it far behind the other two."""
    mebibytes = bench.scaled(256, quick=4)
    tree = inputs.files(bench.work, 1, mebibytes << 20, f"one file of {mebibytes} MiB")
    apps = warmed({OURS: Embedfs(tree, **ON), "Go": Go(tree), "Qt": Qt(tree)})
    ms = compare(apps, App.edit, bench.scaled(3, quick=1))
    return Row.of(f"{tree.label}, GNU ld", "ms", ms, targets=[times_the_best(5, ms)])


def large_set_rows(bench: Bench) -> Iterator[Row]:
    """The small file comes first, so all the rest moves when it grows."""
    size = bench.scaled(15 * inputs.MB, quick=50_000)
    sizes = [("assets/a.txt", 4000), *((f"assets/b{n}.bin", size) for n in range(100))]
    label = f"a small file in a set of {100 * size / inputs.MB:,g} MB"
    tree = inputs.write_tree(label, bench.work / "set", sizes)
    plain = Embedfs(tree)
    plain.build()
    linked = plain.edit()
    shutil.rmtree(plain.folder)
    ours = warmed({OURS: Embedfs(tree, **ON)})[OURS]
    steps = {"edited": ours.edit, "grown": lambda: ours.build_with(tree.grow())}
    for change, taken in interleave(steps, bench.scaled(3, quick=1)).items():
        target = Target(f"3x {OFF}", linked / 3)
        yield Row(f"{label}, {change}", "ms", taken, floor=(OFF, linked), targets=[target])


def measure(bench: Bench) -> Iterator[Row]:
    yield from large_program_rows(bench)
    yield from small_program_rows(bench)
    yield large_file_row(bench)
    for entry in bench.work.iterdir():  # makes space for the largest input
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    yield from large_set_rows(bench)
