"""`embedfs explain`: what a request embeds, what it leaves out, and why."""

from __future__ import annotations

import collections
import json
import os
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import TypedDict, TypeVar

from . import backend, plan
from .contents import CHUNK
from .faults import printable
from .job import Job
from .selection import Selection

_MOST_ROWS = 40  # in any one list of the text form
_LARGEST = 10

_Row = TypeVar("_Row")


class File(TypedDict):
    path: str
    size: int
    pattern: str
    source: str
    same_as: str | None


class LeftOut(TypedDict):
    path: str
    reason: str
    pattern: str


class Report(TypedDict):
    name: str
    type: str
    backend: str
    backend_reason: str
    compress: str | None
    total_bytes: int
    distinct_bytes: int
    files: list[File]
    left_out: list[LeftOut]


def explain(arguments: list[str], start: Callable[[list[str]], Job]) -> None:
    as_json = "--json" in arguments
    arguments = [argument for argument in arguments if argument != "--json"]
    # CMake names one request file for each of a target's sets.
    from_files = arguments and all(argument.startswith("@") for argument in arguments)
    reports = []
    for call in [[argument] for argument in arguments] if from_files else [arguments]:
        job = start(call)
        shared: dict[object, str] = {}
        selections = plan.select(job)[0]
        reports += [
            _report(job, each, {} if each.variable.type == "bytes" else shared, len(selections) > 1)
            for each in selections
        ]
    if as_json:
        print(json.dumps({"sets": reports}, indent=1))
    elif not reports:
        print("The sources hold no directives.")
    else:
        print(printable("\n\n".join("\n".join(_lines(report)) for report in reports)))


def _report(job: Job, selection: Selection, stored: dict[object, str], qualify: bool) -> Report:
    variable = selection.variable
    sizes = {source: os.path.getsize(source) for source in selection.sources.values()}
    plan.check_size(sizes, job.request.alignment)
    counts = collections.Counter(sizes.values())
    takers = selection.takers()
    files: list[File] = []
    for path in selection.paths:
        source = selection.sources[path]
        size = sizes[source]
        # A file with a size of its own has no twin, so it need not be read.
        content = _digest(source) if qualify or counts[size] > 1 else source
        files.append(
            File(
                path=path,
                size=size,
                pattern=takers[path][0],
                source=source,
                same_as=stored.get(content),
            )
        )
        stored.setdefault(content, f"{path} of {variable.name}" if qualify else path)
    name, reason = backend.choose(job)
    return Report(
        name="::".join(variable.label.split(".")),
        type=variable.type,
        backend=name,
        backend_reason=reason,
        compress=job.request.compress,
        total_bytes=sum(file["size"] for file in files),
        distinct_bytes=sum(file["size"] for file in files if file["same_as"] is None),
        files=files,
        left_out=[
            LeftOut(path=path, reason=why, pattern=pattern.text)
            for path, (why, pattern) in sorted(selection.left_out.items())
        ],
    )


def _digest(path: str) -> bytes:
    hasher = sha256()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(CHUNK):
            hasher.update(chunk)
    return hasher.digest()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _section(
    title: str, rows: Sequence[_Row], show: Callable[[_Row], str], most: int = _MOST_ROWS
) -> list[str]:
    lines = [f"  {title}:", *(f"    {show(row)}" for row in rows[:most])] if rows else []
    if len(rows) > most:
        lines.append(f"    and {len(rows) - most:,} more (--json lists them all)")
    return lines


def _lines(report: Report) -> list[str]:
    files = sorted(report["files"], key=lambda file: -file["size"])
    total = f"{_count(len(files), 'file')}, {_count(report['total_bytes'], 'byte')}"
    if report["distinct_bytes"] != report["total_bytes"]:
        total += f", {report['distinct_bytes']:,} with equal files stored once"
    if report["compress"]:
        total += f", before {report['compress']}"
    lines = [
        f"{report['name']} ({report['type']}): {total}",
        f"  back end: {report['backend']} ({report['backend_reason']})",
    ]
    is_short = len(files) <= _MOST_ROWS
    most = _MOST_ROWS if is_short else _LARGEST
    width = len(f"{report['total_bytes']:,}")
    if not is_short:
        by_pattern = collections.defaultdict(list)
        for file in files:
            by_pattern[file["pattern"]].append(file["size"])
        lines += _section(
            "by pattern",
            sorted(by_pattern.items(), key=lambda item: -sum(item[1])),
            lambda item: f"{sum(item[1]):>{width},}  {item[0]}  ({_count(len(item[1]), 'file')})",
        )
    lines += _section(
        "embedded, largest first",
        files,
        lambda file: f"{file['size']:>{width},}  {file['path']}  ({file['pattern']})",
        most,
    )
    twins = [file for file in files if file["same_as"] is not None]
    lines += _section(
        "stored once", twins, lambda file: f"{file['path']} = {file['same_as']}", most
    )
    for reason in sorted({entry["reason"] for entry in report["left_out"]}):
        paths = [entry["path"] for entry in report["left_out"] if entry["reason"] == reason]
        lines += _section(f"left out ({reason})", paths, str, most)
    return lines
