"""What embedding adds to a program's size and to its start-up."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator
from functools import partial

import inputs
from apps import App, with_peers
from harness import OURS, Bench, Row, interleave, run


def start_up(app: App, runs: int) -> float:
    """hyperfine's median, because starting a process from Python would cost as much again."""
    report = app.folder / "start-up.json"
    command = shlex.join([str(app.binary), app.tree.paths[0]])
    run(
        "hyperfine",
        "--shell=none",
        "--warmup=3",
        f"--runs={runs}",
        f"--export-json={report}",
        command,
    )
    return float(json.loads(report.read_text())["results"][0]["median"]) * 1000


def measure(bench: Bench) -> Iterator[Row]:
    few = inputs.files(bench.work, 5, 2100)
    many = inputs.files(bench.work, bench.scaled(10_000, quick=100), 2100)
    small, large = with_peers(few), with_peers(many)
    for app in (*small.values(), *large.values()):
        app.edit()

    fixed = {name: app.stripped_size() - few.size() for name, app in small.items()}
    kilobytes = {name: size / 1000 for name, size in fixed.items()}
    yield Row.of("a stripped program, less its 5 files", "KB", kilobytes)
    data, further = many.size(), len(many.paths) - len(few.paths)
    each = {n: (app.stripped_size() - data - fixed[n]) / further for n, app in large.items()}
    yield Row.of("each further file, beyond its own bytes", "bytes", each)

    floor = f"ours with {few.label}"
    runs, rounds = bench.scaled((40, 5), quick=(2, 1))
    trials = {
        name: partial(start_up, app, runs) for name, app in {**large, floor: small[OURS]}.items()
    }
    yield Row.of(f"start, read one of {many.label}, exit", "ms", interleave(trials, rounds), floor)
