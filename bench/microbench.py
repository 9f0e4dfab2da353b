"""Runs Google Benchmark programs, whose benchmarks are named CASE/TOOL."""

from __future__ import annotations

import json
import random
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from harness import Bench, BenchError, Row, Target, run


def seconds_each(bench: Bench) -> float:
    return bench.scaled(0.04, quick=0.001)


def google_benchmark(bench: Bench, *command: object) -> list[object]:
    return [
        *command,
        "--benchmark_format=json",
        f"--benchmark_min_time={seconds_each(bench)}",
    ]


def write_shuffled(file: Path, paths: Sequence[str]) -> None:
    """An order that is no help to any tool's layout."""
    file.write_text("".join(f"{path}\n" for path in random.Random(0).sample(paths, len(paths))))


def nanoseconds(bench: Bench, commands: Sequence[Sequence[object]]) -> dict[str, dict[str, float]]:
    """The median time by case and tool. Every tool must give the same answer to a case."""
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    answers: dict[str, float] = {}
    for command in [*commands] * bench.scaled(5, quick=1):
        for result in json.loads(run(*command, cwd=bench.work))["benchmarks"]:
            case, _, tool = result["name"].partition("/iterations:")[0].rpartition("/")
            times[case][tool].append(result["real_time"])
            if answers.setdefault(case, result["answer"]) != result["answer"]:
                raise BenchError(f"{case}: {tool} gave {result['answer']}, not {answers[case]}")
    return {
        case: {tool: statistics.median(taken) for tool, taken in tools.items()}
        for case, tools in times.items()
    }


def time_row(
    what: str, ns: dict[str, float], floor: str | None = None, targets: Sequence[Target] = ()
) -> Row:
    """A row in the unit that suits its figures. Targets are in nanoseconds."""
    least = min(ns.values())
    unit, scale = ("ms", 1e6) if least >= 1e6 else ("µs", 1e3) if least >= 1e3 else ("ns", 1)
    figures = {tool: taken / scale for tool, taken in sorted(ns.items())}
    return Row.of(what, unit, figures, floor, [Target(t.text, t.limit / scale) for t in targets])
