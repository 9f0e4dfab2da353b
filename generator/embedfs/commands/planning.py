"""Stages 3 and 4: from a request to its files, and from those to a plan."""

from __future__ import annotations

from ..base.errors import UserError, UserErrors
from ..base.paths import real_path
from ..base.record import Record
from ..image.model import Tree
from ..image.tree import build_tables
from ..resolve.base_dir import Build
from ..resolve.disk import Disk
from ..resolve.inspection import inspection_rules
from ..resolve.notes import notes_for
from ..resolve.rules import BUILD_OUTPUT, EARLIER_BUILD
from ..resolve.selection import Selection
from ..state.cache import Plan
from .derived import declaration_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..base.stats import Consulted
    from ..hosts.host import Host
    from ..request.model import Request, SetSpec


class Found(Record):
    """The files of each set, and all that was looked at to find them."""

    selections: list[Selection]
    consulted: Consulted


def find_files(host: Host, earlier_builds: Collection[str]) -> Found:
    """`earlier_builds` are files that an inspection has shown to be the build's own."""
    request, disk = host.request, Disk()
    host.check_spelling()
    for path in earlier_builds:
        disk.will_read(path)
    outputs = dict.fromkeys(map(real_path, host.other_outputs()), BUILD_OUTPUT)
    outputs.update(dict.fromkeys(earlier_builds, EARLIER_BUILD))
    specs = [request.spec]
    errors: list[UserError] = []
    if request.sources:
        from ..request.directives import read_sources

        specs, errors = read_sources(request, disk.will_read)
    selections = []
    for spec in specs:
        try:
            selections.append(Selection(spec, disk, Build(host.build_tree(), outputs)))
        except UserErrors as several:
            errors += several.errors
    if errors:
        raise UserErrors(errors)
    return Found(selections, disk.consulted())


def is_writable(spec: SetSpec) -> bool:
    return spec.type == "bytes"


def _tree_name(request: Request, spec: SetSpec) -> str:
    """A directive's has its namespaces, with dots, as `embedfs extract` makes a directory of it."""
    return spec.qualified_name.replace("::", ".") if request.sources else spec.name


def make_plan(request: Request, selections: list[Selection], old: Plan | None) -> Plan:
    known_tables = {tree.paths: tree.tables for tree in (old.trees if old else [])}
    # A view shares its bytes with an equal file of an `fs`, whose encodings HTTP may want.
    encodes_views = bool(request.precompress) and any(each.spec.type == "fs" for each in selections)
    trees = []
    for selection in selections:
        spec, paths = selection.spec, "\n".join(selection.paths)
        is_view = bool(request.sources) and spec.type != "fs"
        tree = Tree(
            name=_tree_name(request, spec),
            paths=paths,
            sources=[selection.sources[path] for path in selection.paths],
            tables=known_tables.get(paths) or build_tables(selection.paths),
            is_writable=is_writable(spec),
            must_be_plain=is_view,
            is_encoded=not is_view or (encodes_views and not is_writable(spec)),
        )
        trees.append(tree)
    return Plan(
        trees,
        [declaration_of(each.spec) for each in selections],
        [inspection_rules(each) for each in selections],
        [note for each in selections for note in notes_for(each)],
    )
