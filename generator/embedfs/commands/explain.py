"""`embedfs explain`: what a request embeds, what it leaves out, and why."""

from __future__ import annotations

from ..base.errors import UserError, printable, say
from ..base.files import FileChanged
from ..base.record import Record
from ..hosts.host import Host, open_hosts
from ..image.reading import digest_of
from ..image.writer import group_into_images
from ..resolve.notes import notes_for
from ..resolve.selection import Selection
from ..state.baseline import compare
from .derived import backend_of, link_obstacle
from .gathering import gather
from .planning import is_writable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    _Row = TypeVar("_Row")

_MAX_ROWS = 40  # in any one list of the text form
_LARGEST = 10


class File(Record):
    """An embedded file, in the JSON."""

    path: str
    size: int
    pattern: str
    source: str
    same_as: str | None


class LeftOut(Record):
    """An entry that a pattern passed over, in the JSON."""

    path: str
    reason: str
    pattern: str


class Report(Record):
    """One set, in the JSON. The text form is made from it."""

    name: str
    type: str
    backend: str
    backend_reason: str
    incremental_link: bool
    incremental_link_obstacle: str | None
    compress: str | None
    total_bytes: int
    distinct_bytes: int
    files: list[File]
    left_out: list[LeftOut]
    notes: list[str]


def run(arguments: list[str]) -> None:
    as_json = "--json" in arguments
    reports = []
    for host in open_hosts([argument for argument in arguments if argument != "--json"]):
        with host:
            host.allow_bare_patterns()
            host.read_request()
            reports += _reports(host)
    if as_json:
        import json

        print(json.dumps({"sets": _as_json(reports)}, indent=1))
    elif not reports:
        print("The sources hold no directives.")
    else:
        print(printable("\n\n".join("\n".join(_lines(report)) for report in reports)))


def _as_json(value: object) -> object:
    if isinstance(value, (Report, File, LeftOut)):
        return dict(zip(value._fields, map(_as_json, value)))
    return list(map(_as_json, value)) if isinstance(value, list) else value


def _content_keys(sizes: dict[str, int]) -> dict[str, object]:
    """A key for each file, which equal files share. One with a size of its own is not read."""
    by_size: dict[int, list[str]] = {}
    for path, size in sizes.items():
        by_size.setdefault(size, []).append(path)
    return {p: digest_of(p) if len(alike) > 1 else p for alike in by_size.values() for p in alike}


def _reports(host: Host) -> list[Report]:
    try:
        inputs = gather(host, compare(None, ""), None)  # as a first build would, errors and all
    except FileChanged as gone:
        raise UserError(f"{gone} went away while it was read") from None
    selections, sizes = inputs.selections, {path: each.size for path, each in inputs.stats.items()}
    contents = _content_keys(sizes)
    reports = {}
    for image in group_into_images([is_writable(each.spec) for each in selections]):
        stored: dict[object, str] = {}
        for number in image:
            selection = selections[number]
            owner = f" of {selection.spec.name}" if len(selections) > 1 else ""
            matches = selection.match_of_each_path()
            files = []
            for path in selection.paths:
                real = selection.sources[path]
                same_as = stored.get(contents[real])
                files.append(File(path, sizes[real], matches[path].text, real, same_as))
                stored.setdefault(contents[real], path + owner)
            reports[number] = _report(host, selection, files)
    return [reports[number] for number in sorted(reports)]


def _report(host: Host, selection: Selection, files: list[File]) -> Report:
    notes = notes_for(selection)
    for note in notes:
        say(host.locate(note.place)[0], "note", note.text)
    backend, obstacle = backend_of(host), link_obstacle(host)
    return Report(
        name=selection.spec.qualified_name,
        type=selection.spec.type,
        backend=backend.name,
        backend_reason=backend.reason,
        incremental_link=not obstacle,
        incremental_link_obstacle=obstacle or None,
        compress=host.request.compress,
        total_bytes=sum(file.size for file in files),
        distinct_bytes=sum(file.size for file in files if file.same_as is None),
        files=files,
        left_out=[
            LeftOut(path=path, reason=reason, pattern=pattern.text)
            for path, (reason, pattern, _) in sorted(selection.left_out.items())
        ],
        notes=[note.text for note in notes],
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _section(
    title: str, rows: Sequence[_Row], show: Callable[[_Row], str], most: int = _MAX_ROWS
) -> list[str]:
    lines = [f"  {title}:", *(f"    {show(row)}" for row in rows[:most])] if rows else []
    if len(rows) > most:
        lines.append(f"    and {len(rows) - most:,} more (--json lists them all)")
    return lines


def _lines(report: Report) -> list[str]:
    files = sorted(report.files, key=lambda file: -file.size)
    total = f"{_count(len(files), 'file')}, {_count(report.total_bytes, 'byte')}"
    if report.distinct_bytes != report.total_bytes:
        total += f", {report.distinct_bytes:,} with equal files stored once"
    if report.compress:
        total += f", before {report.compress}"
    obstacle = report.incremental_link_obstacle
    lines = [
        f"{report.name} ({report.type}): {total}",
        f"  back end: {report.backend} ({report.backend_reason})",
        f"  incremental link: {f'no ({obstacle})' if obstacle else 'yes'}",
    ]
    is_short = len(files) <= _MAX_ROWS
    most = _MAX_ROWS if is_short else _LARGEST
    width = len(f"{report.total_bytes:,}")
    if not is_short:
        by_pattern: dict[str, list[int]] = {}
        for file in files:
            by_pattern.setdefault(file.pattern, []).append(file.size)
        lines += _section(
            "by pattern",
            sorted(by_pattern.items(), key=lambda item: -sum(item[1])),
            lambda item: f"{sum(item[1]):>{width},}  {item[0]}  ({_count(len(item[1]), 'file')})",
        )
    lines += _section(
        "embedded, largest first",
        files,
        lambda file: f"{file.size:>{width},}  {file.path}  ({file.pattern})",
        most,
    )
    twins = [file for file in files if file.same_as is not None]
    lines += _section("stored once", twins, lambda file: f"{file.path} = {file.same_as}", most)
    for reason in sorted({entry.reason for entry in report.left_out}):
        paths = [entry.path for entry in report.left_out if entry.reason == reason]
        lines += _section(f"left out ({reason})", paths, str, most)
    return lines
