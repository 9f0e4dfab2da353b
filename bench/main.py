"""The command line behind bench/run: runs suites, and writes the table and the chart."""

from __future__ import annotations

import argparse
import importlib
import sys
import tempfile
import time
from pathlib import Path

import chart
import table
from harness import Bench, BenchError

HERE = Path(__file__).resolve().parent
# These lead the table, in this order. Any other suite follows by name.
LEADING = [
    "incremental",
    "edit",
    "builds",
    "backends",
    "compress",
    "configure",
    "scale",
    "commands",
    "compiling",
]


def suite_names() -> list[str]:
    found = sorted(path.stem for path in (HERE / "suites").glob("[a-z]*.py"))
    return [name for name in LEADING if name in found] + [n for n in found if n not in LEADING]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description="Measure embedfs and its peers.")
    known = suite_names()
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(known)}")
    parser.add_argument(
        "--quick", action="store_true", help="only prove that it works: small inputs, one round"
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="DIR",
        help="where to update results.md and results.svg (default: bench/; with --quick, nowhere)",
    )
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in known:
            parser.error(f"no suite {name!r}; choose from {', '.join(known)}")
    arguments.suites = arguments.suites or known
    if arguments.output is None and not arguments.quick:
        arguments.output = HERE
    return arguments


def run_suite(name: str, quick: bool) -> list[table.Line]:
    suite = importlib.import_module(f"suites.{name}")
    print(f"{name}: {(suite.__doc__ or '').partition(chr(10))[0]}", flush=True)
    start = time.monotonic()
    lines = []
    with tempfile.TemporaryDirectory(prefix=f"embedfs-bench-{name}-") as work:
        for row in suite.measure(Bench(Path(work), quick)):
            lines.append(table.line_of(name, row))
            print("  " + " | ".join(cell for cell in lines[-1][1:] if cell), flush=True)
    print(f"  ({time.monotonic() - start:.0f} s)", flush=True)
    return lines


def publish(folder: Path, suite: str, lines: list[table.Line]) -> None:
    """Replaces one suite's rows, and keeps the others."""
    folder.mkdir(parents=True, exist_ok=True)
    order = suite_names()
    kept = [old for old in table.read(folder / "results.md") if old.suite != suite]
    merged = [line for name in order for line in kept + lines if line.suite == name]
    table.write(folder / "results.md", merged)
    chart.write(folder / "results.svg", merged)


def main() -> int:
    arguments = parse_arguments()
    failed = []
    for name in arguments.suites:
        try:
            lines = run_suite(name, arguments.quick)
        except BenchError as fault:
            print(f"error: {name}: {fault}", file=sys.stderr, flush=True)
            failed.append(name)
            continue
        if arguments.output:
            publish(arguments.output, name, lines)
    if failed:
        print(f"error: these suites failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
