"""Stages 3 to 5: decides which files go in. `generate`, `watch` and `explain` all use it."""

from __future__ import annotations

import os
import stat

from ..base.files import FileChanged, unreadable
from ..base.limits import check_size
from ..base.record import Record
from ..base.stats import file_stat, settle
from ..resolve.inspection import inspect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Container

    from ..base.errors import Place
    from ..base.stats import Consulted, FileStat
    from ..hosts.host import Host
    from ..image.model import Tree
    from ..resolve.inspection import InspectionRules
    from ..resolve.selection import Selection
    from ..state.baseline import Comparison
    from ..state.cache import Plan


class Inputs(Record):
    """The files to embed, as they are now."""

    plan: Plan
    consulted: Consulted
    stats: dict[str, FileStat]
    changed: set[str]  # those that the last run did not see like this
    selections: list[Selection]  # empty if the old plan still holds


def gather(host: Host, comparison: Comparison, old: Plan | None) -> Inputs:
    """Searches and plans only if the old plan may no longer hold, but always inspects.

    An inspection may find an earlier build among the files. The search is then made without it.
    """
    plan, consulted = old, comparison.consulted
    last_stats = comparison.baseline.files if old and comparison.baseline else {}
    selections: list[Selection] = []
    earlier_builds: set[str] = set()
    while True:
        if plan and consulted:
            stats = comparison.files
        else:
            from .planning import find_files, make_plan

            selections, consulted = find_files(host, earlier_builds)
            plan = make_plan(host.request, selections, plan)
            known = comparison.files
            stats = {p: known.get(p) or file_stat(p) for tree in plan.trees for p in tree.sources}
        changed = {path for path, now in stats.items() if now != last_stats.get(path)}
        _check_stats(host, stats, changed)
        settle(stats[path] for path in changed)
        # A file that has passed these very rules need not be opened again.
        to_inspect = changed if old and plan.rules == old.rules else stats
        more = [_inspect(host, *each, to_inspect) for each in zip(plan.trees, plan.rules)]
        if not any(more):
            return Inputs(plan, consulted, stats, changed, selections)
        earlier_builds.update(*more)
        consulted = None


def _check_stats(host: Host, stats: dict[str, FileStat], changed: Collection[str]) -> None:
    """The rules that go by a file's kind or size, and so need not open it."""
    for path in changed:
        if not stat.S_ISREG(stats[path].mode):
            try:
                os.lstat(path)
            except OSError as error:
                raise unreadable(path, error) from None
            raise FileChanged(path)
    check_size({path: each.size for path, each in stats.items()}, host.request.alignment)


def _inspect(host: Host, tree: Tree, rules: InspectionRules, only: Container[str]) -> set[str]:
    """The rules that go by a file's contents. Gives the earlier builds among the files."""

    def is_earlier_build(path: str) -> bool:
        from ..image import recognise

        identity, paths = host.outputs().identity, tree.paths.split("\n")
        return recognise.is_earlier_build(path, host.target, identity, tree.name, paths)

    paths = filter(only.__contains__, tree.sources)
    return inspect(paths, rules, is_earlier_build, lambda path: place_of(host, path))


def place_of(host: Host, path: str) -> Place:
    """Where the pattern that took a file was written. This searches again, so it is for errors."""
    from .planning import find_files

    matches = (match for each in find_files(host, ()).selections for match in each.matches)
    return next((match.place for match in matches if path in match.files.values()), None)
