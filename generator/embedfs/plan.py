"""Which files go where. A plan holds until one of the directories that it looked at changes."""

from __future__ import annotations

from .faults import Fault, Faults
from .names import MOST_BYTES, MOST_IMAGE_BYTES
from .watch import Watcher, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .faults import Place
    from .job import Job
    from .selection import Selection
    from .watch import Signature


class Volume:
    """One variable's tree. Its fields are plain data, so that it can be saved as it is."""

    number: int
    label: str
    declaration: dict[str, Any]  # what templates need to know of the variable
    must_be_plain: bool
    paths: str  # embedded, in walk order, one a line
    sources: list[str]  # real paths, in the same order
    entries: list[int]  # each file's number in the tree
    count: int
    nodes: bytes
    index: bytes

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)


class Plan:
    def __init__(
        self, volumes: list[Volume], watched: dict[str, Signature], notes: list[tuple[Place, str]]
    ) -> None:
        self.volumes = volumes
        self.watched = watched
        self.notes = notes

    def changed_paths(self) -> list[str]:
        return [path for path, seen in self.watched.items() if signature(path) != seen]


def select(job: Job) -> tuple[list[Selection], Watcher]:
    from .resolve import Survey
    from .selection import Selection

    request = job.request
    watcher = Watcher(job.source_root, job.build_root)
    survey = Survey(watcher, "FOLLOW_SYMLINKS" in request.given, job.own_outputs())
    variables = [request.variable]
    faults: list[Fault] = []
    if request.sources:
        from .directives import read_sources

        variables, faults = read_sources(request.sources, watcher)
    selections = []
    for variable in variables:
        try:
            selections.append(Selection(variable, survey))
        except Faults as several:
            faults += several.faults
    if faults:
        raise Faults(faults)
    return selections, watcher


def make(job: Job, previous: Plan | None) -> Plan:
    from . import tree

    selections, watcher = select(job)
    old_trees = {
        old.paths: (old.nodes, old.index, old.count, old.entries)
        for old in (previous.volumes if previous else [])
    }
    from_directives = bool(job.request.sources)
    volumes = []
    for number, selection in enumerate(selections):
        variable = selection.variable
        paths = "\n".join(selection.paths)
        nodes, index, count, entries = old_trees.get(paths) or tree.build(selection.paths)
        volumes.append(
            Volume(
                number=number,
                label=variable.label if from_directives else variable.name,
                declaration={
                    key: getattr(variable, key)
                    for key in ("name", "type", "namespaces", "is_const")
                },
                # A constant-initialised view cannot wait for its bytes to be expanded.
                must_be_plain=from_directives and variable.type != "fs",
                paths=paths,
                sources=[selection.sources[path] for path in selection.paths],
                entries=entries,
                count=count,
                nodes=nodes,
                index=index,
            )
        )
    return Plan(volumes, watcher.watched, [note for each in selections for note in each.notes()])


def check_size(sizes: dict[str, int], alignment: int) -> None:
    total = sum(sizes.values())
    if total > MOST_BYTES:
        path = max(sizes, key=sizes.__getitem__)
        raise Fault(
            f"the files hold {total:,} bytes, and a set can hold at most {MOST_BYTES:,}",
            None,
            f"the largest is {path}, with {sizes[path]:,} bytes",
        )
    if total + len(sizes) * alignment > MOST_IMAGE_BYTES:
        padded = sum(size + alignment - size % alignment for size in sizes.values())
        if padded > MOST_IMAGE_BYTES:
            raise Fault(
                f"with ALIGN {alignment} the files take {padded:,} bytes, "
                f"and a set can hold at most {MOST_BYTES:,}"
            )
