"""Every call of embedfs::fs, beside Go and std::unordered_map."""

from __future__ import annotations

from collections.abc import Iterator

import inputs
from harness import PROGRAMS, Bench, Row, Target, run
from microbench import google_benchmark, nanoseconds, seconds_each, time_row, write_shuffled
from toolchains import build_go, configure

CALLS = {
    "read_file": "`read_file`",
    "missing": "`read_file` of a missing path",
    "exists": "`exists`",
    "stat": "`stat`",
    "open": "`open`, `seek`, `read` and `read_at`",
    "sub": "`sub` and `read_file`",
    "read_dir": "`read_dir` of one folder",
    "walk": "`walk` of everything",
    "glob": "`glob` of `assets/*/*7.txt`",
}
# Timed on the smallest set only.
CONVENIENCES = {
    "read_bytes": "`read_bytes`",
    "path": "`read_file` of one `std::filesystem::path`",
    "transform": "`stat`, `and_then` and `transform`",
    "equal": "`==` of two `fs` values",
    "clean": "`clean`",
    "join": "`join`",
    "max_element": "`std::max_element` of a walk",
}


def go_command(bench: Bench, name: str, tree: inputs.Tree, calls: list[str]) -> list[object]:
    binary = build_go(PROGRAMS / "calls" / "calls.go", tree.root)
    return [binary, f"-test.benchtime={seconds_each(bench)}s", name, *calls]


def measure(bench: Bench) -> Iterator[Row]:
    counts = {"small": 10, "medium": 1000, "large": bench.scaled(100_000, quick=2000)}
    # Tiny files, because Go's ReadFile copies and ours does not.
    trees = {name: inputs.files(bench.work, n, inputs.STAMP_SIZE) for name, n in counts.items()}
    build = bench.work / "build"
    configure(PROGRAMS / "calls", build, "Ninja", **{name: t.root for name, t in trees.items()})
    run("ninja", "-C", build)
    wanted = "--benchmark_filter=^(small|large|medium/read_file|medium/checked)/"
    commands = [
        google_benchmark(bench, build / "calls", wanted, "--benchmark_enable_random_interleaving")
    ]
    for name, tree in trees.items():
        write_shuffled(bench.work / f"{name}.paths", tree.paths)
        write_shuffled(bench.work / f"{name}.missing", [path[:-3] + "png" for path in tree.paths])
        commands.append(
            go_command(bench, name, tree, ["read_file"] if name == "medium" else [*CALLS])
        )
    ns = nanoseconds(bench, commands)

    lookup = ns["medium/read_file"]
    as_a_map = Target("no slower than the map", lookup["unordered_map"])
    yield time_row(f"`read_file`, {trees['medium'].label}", lookup, targets=[as_a_map])
    yield time_row("a checked path", ns["medium/checked"], "empty loop", [Target("under 2 ns", 2)])
    for call, what in CALLS.items():
        for name in ("small", "large"):
            yield time_row(f"{what}, {trees[name].label}", ns[f"{name}/{call}"])
    for call, what in CONVENIENCES.items():
        yield time_row(f"{what}, {trees['small'].label}", ns[f"small/{call}"])
