"""The steps of `generate` after the check, as docs/architecture.md numbers them."""

from __future__ import annotations

import os
import stat

from ..base.errors import DEPENDS_ADVICE, UserError, say
from ..base.files import AtomicFile, FileChanged, unreadable
from ..base.limits import check_size
from ..base.names import OBJECT
from ..base.record import Record
from ..base.stats import file_stat, settle
from ..emit.object_file import ObjectWriter, image_alignment
from ..emit.render import Renderer
from ..emit.sources import Sources
from ..state import baseline, cache
from .adapters import backend_of, inspect_set, interface_of, link_obstacle, live_data_of, storage_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..base.stats import Consulted, FileStat
    from ..emit.model import ObjectFile, Outputs, Rendered
    from ..hosts.host import Host
    from ..image.model import Storage
    from ..state.baseline import Comparison
    from ..state.cache import Cache, Plan

_ATTEMPTS = 4


class _Inputs(Record):
    """The files to embed, as they are now."""

    plan: Plan
    consulted: Consulted
    stats: dict[str, FileStat]
    changed: set[str]  # those that the last run did not see like this


def run(host: Host, comparison: Comparison) -> None:
    request, outputs, last = host.request, host.outputs(), comparison.baseline
    old = cache.load(host.state_dir, last.run_id) if last else None
    old_plan = old.plan if old else None
    backend = backend_of(host).name
    storage = storage_of(request)
    probe = host.read_probe() if backend == "object" else None
    writer = ObjectWriter(outputs, storage, probe, has_rooms=not link_obstacle(host))

    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            inputs = gather(host, comparison, old_plan)  # steps 3 to 5
            object_file = _write_images(writer, inputs, old)  # step 6
            break
        except FileChanged as path:
            if not attempts_left:
                problem = f"{path} keeps changing while it is read"
                raise UserError(problem, None, DEPENDS_ADVICE) from None
            comparison = comparison._replace(consulted=None, files={})
    texts = _write_sources(host, outputs, backend, storage, inputs.plan, object_file, old)  # step 7
    written = {path: text.stat for path, text in texts.items()}
    written[object_file.path] = object_file.stat
    if backend != "object" and OBJECT in outputs.suffixes:
        with AtomicFile(outputs.path(OBJECT), f"{host.state_dir}/object.new") as out:
            out.write(host.spare_object())
        written[outputs.path(OBJECT)] = file_stat(outputs.path(OBJECT))
    written.update(_write_live_data(host, outputs.live_dir, inputs, object_file))

    said = set(old.plan.notes if old else ())
    for note in inputs.plan.notes:
        if note not in said:
            say(host.locate(note.place)[0], "note", note.text)

    run_id = os.urandom(8)  # step 8
    cache.save(host.state_dir, cache.Cache(run_id, inputs.plan, object_file, texts))
    seen = baseline.Baseline(run_id, host.request_key(), inputs.consulted, inputs.stats, written)
    baseline.save(host.state_dir, seen)


def gather(host: Host, comparison: Comparison, old: Plan | None) -> _Inputs:
    """Searches again only if something that the last search consulted has changed."""
    plan, consulted = old, comparison.consulted
    last_stats = comparison.baseline.files if old and comparison.baseline else {}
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
        _check_are_files(changed, stats)
        check_size({path: each.size for path, each in stats.items()}, host.request.alignment)
        settle(stats[path] for path in changed)
        # A file that has passed these very rules need not be opened again.
        unjudged = changed if old and plan.scrutinies == old.scrutinies else stats
        found: set[str] = set()
        for tree, scrutiny in zip(plan.trees, plan.scrutinies):
            paths = filter(unjudged.__contains__, tree.sources)
            found |= inspect_set(host, paths, scrutiny, tree.name, tree.paths)
        if not found:
            return _Inputs(plan, consulted, stats, changed)
        earlier_builds |= found
        consulted = None


def _check_are_files(paths: Collection[str], stats: dict[str, FileStat]) -> None:
    for path in paths:
        if not stat.S_ISREG(stats[path].mode):
            try:
                os.lstat(path)
            except OSError as error:
                raise unreadable(path, error) from None
            raise FileChanged(path)


def _write_images(writer: ObjectWriter, inputs: _Inputs, old: Cache | None) -> ObjectFile:
    plan, _, stats, changed = inputs
    if old is None or not writer.can_reuse(old.object_file):
        return writer.write(plan.trees, stats, changed, None)
    if not changed and plan.trees == old.plan.trees:
        return old.object_file
    return writer.write(plan.trees, stats, changed, old.object_file)


def _write_live_data(
    host: Host, live_dir: str, inputs: _Inputs, object_file: ObjectFile
) -> dict[str, FileStat]:
    """It counts as an output, so that a build also puts right what a watcher left."""
    if not host.request.is_live:
        if os.path.isdir(live_dir):  # the set was LIVE until now
            from shutil import rmtree

            from ..state import live_sets

            live_sets.discard(host.build_tree() or host.directory, host.state_dir)
            rmtree(live_dir, ignore_errors=True)
        return {}
    data = live_data_of(host)
    with open(object_file.path, "rb") as stored:
        data.write(inputs.plan.trees[0], inputs.stats, object_file.contents, stored)
    return data.stats()


def _write_sources(
    host: Host,
    outputs: Outputs,
    backend: str,
    storage: Storage,
    plan: Plan,
    object_file: ObjectFile,
    old: Cache | None,
) -> dict[str, Rendered]:
    renderer = Renderer(old.texts if old else {}, host.jinja_path, host.cache_dir)
    sources = Sources(renderer, outputs, interface_of(host, plan.declarations))
    is_gnu = host.compiler == "gnu"
    sources.write_source(backend, is_gnu, image_alignment(storage), object_file, plan.trees)
    sources.write_headers()
    sources.write_checked_header(plan.trees)
    return renderer.written
