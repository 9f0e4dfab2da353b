"""What a suite needs: rows to report, and fair ways to time things.

A suite is a module in suites/, run as `bench/run NAME`. It has a one-line docstring and a function:

    def measure(bench: Bench) -> Iterator[Row]:
        ms = interleave({OURS: timer(ours), "Go": timer(go)}, bench.scaled(9, quick=1))
        yield Row.of("sort 1,000 names", "ms", ms, targets=[Target.faster(2, "Go", ms)])

The programs that it builds are files under programs/, and bench/run installs the tools it needs.
"""

from __future__ import annotations

import os
import random
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

REPO = Path(__file__).resolve().parent.parent
PROGRAMS = REPO / "bench" / "programs"
TOOLS = Path(os.environ["EMBEDFS_TOOLS"])
GO = TOOLS / "go" / "bin" / "go"
NEWEST_CMAKE = TOOLS / "newest" / "bin" / "cmake"
OURS = "embedfs"

T = TypeVar("T")


class BenchError(Exception):
    """A command failed, or gave a wrong answer, so its figure would mean nothing."""


@dataclass(frozen=True)
class Target:
    """A goal in words, and the worst figure that meets it, in the row's unit."""

    text: str
    limit: float

    @staticmethod
    def faster(times: float, peer: str, ms: Mapping[str, float]) -> Target:
        """To be `times` as fast as `peer`, whose time is in `ms`."""
        return Target(f"{times:g}x {peer}", ms[peer] / times)


@dataclass(frozen=True)
class Row:
    """One line of the table. A floor is the least that any tool could cost, with its name."""

    what: str
    unit: str
    ours: float
    peers: Mapping[str, float] = field(default_factory=dict)
    floor: tuple[str, float] | None = None
    targets: Sequence[Target] = ()
    higher_is_better: bool = False

    @staticmethod
    def of(
        what: str,
        unit: str,
        figures: Mapping[str, float],
        floor: str | None = None,
        targets: Sequence[Target] = (),
        higher_is_better: bool = False,
    ) -> Row:
        """A row from figures by name: OURS, the one named by `floor`, and the rest as peers."""
        peers = {name: value for name, value in figures.items() if name not in (OURS, floor)}
        least = (floor, figures[floor]) if floor else None
        return Row(what, unit, figures[OURS], peers, least, targets, higher_is_better)

    def meets(self, target: Target) -> bool:
        return self.ours >= target.limit if self.higher_is_better else self.ours <= target.limit

    def lead(self) -> float | None:
        """How many times better than the best peer we are; below 1 we are behind."""
        if not self.peers or min(self.ours, *self.peers.values()) <= 0:
            return None
        if self.higher_is_better:
            return self.ours / max(self.peers.values())
        return min(self.peers.values()) / self.ours


@dataclass(frozen=True)
class Bench:
    """One run of one suite. `work` is an empty folder that is removed afterwards."""

    work: Path
    quick: bool

    def scaled(self, full: T, quick: T) -> T:
        """A size or count. --quick only proves that a suite works, so it takes a small one."""
        return quick if self.quick else full


def run(*command: object, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Runs a command to its end and gives its standard output. `env` adds to the environment."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words,
        cwd=cwd,
        env={**os.environ, **env} if env else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise BenchError(f"{shlex.join(words)} failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def milliseconds(action: Callable[[], Any]) -> float:
    """The wall-clock time that `action` takes."""
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def timer(
    *command: object, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Callable[[], float]:
    """A trial for interleave() that runs a command and gives its milliseconds."""
    return lambda: milliseconds(lambda: run(*command, cwd=cwd, env=env))


def samples(trials: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
    """Runs each trial once a round, so that a slow spell of the machine hits them all alike.

    The order is shuffled, so that none always inherits the same one's warm memory or dirty pages.
    """
    names = list(trials)
    taken: dict[str, list[T]] = {name: [] for name in names}
    order = random.Random(0)
    for _ in range(rounds):
        for name in order.sample(names, len(names)):
            taken[name].append(trials[name]())
    return taken


def interleave(trials: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The median of each trial's samples()."""
    return {name: statistics.median(taken) for name, taken in samples(trials, rounds).items()}
