"""The stages of `generate` after the check, as docs/architecture.md numbers them."""

from __future__ import annotations

import os

from ..base.errors import DEPENDS_ADVICE, UserError, say
from ..base.files import AtomicFile, FileChanged
from ..base.names import OBJECT
from ..base.stats import file_stat
from ..emit.object_file import ObjectWriter, image_alignment
from ..emit.render import Renderer
from ..emit.sources import Sources
from ..state import baseline, cache, live_sets
from .derived import backend_of, interface_of, link_obstacle, live_data_of, storage_of
from .gathering import Inputs, gather

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.stats import FileStat
    from ..emit.model import ObjectFile, Outputs, Rendered
    from ..hosts.host import Host
    from ..image.model import Storage
    from ..state.baseline import Comparison
    from ..state.cache import Cache, Plan

_ATTEMPTS = 4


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
            inputs = gather(host, comparison, old_plan)  # stages 3 to 5
            object_file = _write_images(writer, inputs, old)  # stage 6
            break
        except FileChanged as path:
            if not attempts_left:
                problem = f"{path} keeps changing while it is read"
                raise UserError(problem, None, DEPENDS_ADVICE) from None
            comparison = comparison._replace(consulted=None, files={})
    # Stage 7.
    texts = _write_sources(host, outputs, backend, storage, inputs.plan, object_file, old)
    written = {path: text.stat for path, text in texts.items()}
    written[object_file.path] = object_file.stat
    if backend != "object" and OBJECT in outputs.suffixes:
        with AtomicFile(outputs.path(OBJECT), f"{host.state_dir}/object.new") as out:
            out.write(host.spare_object())
        written[outputs.path(OBJECT)] = file_stat(outputs.path(OBJECT))
    written.update(_write_live_data(host, outputs.live_dir, inputs, object_file, last))

    said = set(old.plan.notes if old else ())
    for note in inputs.plan.notes:
        if note not in said:
            say(host.locate(note.place)[0], "note", note.text)

    run_id = os.urandom(8)  # stage 8
    cache.save(host.state_dir, cache.Cache(run_id, inputs.plan, object_file, texts))
    seen = baseline.Baseline(run_id, host.request_key(), inputs.consulted, inputs.stats, written)
    baseline.save(host.state_dir, seen)


def _write_images(writer: ObjectWriter, inputs: Inputs, old: Cache | None) -> ObjectFile:
    plan, stats, changed = inputs.plan, inputs.stats, inputs.changed
    if old is None or not writer.can_reuse(old.object_file):
        return writer.write(plan.trees, stats, changed, None)
    if not changed and plan.trees == old.plan.trees:
        return old.object_file
    return writer.write(plan.trees, stats, changed, old.object_file)


def _write_live_data(
    host: Host,
    live_dir: str,
    inputs: Inputs,
    object_file: ObjectFile,
    last: baseline.Baseline | None,
) -> dict[str, FileStat]:
    """It counts as an output, so that a build also puts right what a watcher left."""
    build_tree = host.watched_tree()
    if not host.request.is_live:
        if os.path.isdir(live_dir):  # the set was LIVE until now
            from shutil import rmtree

            live_sets.discard(build_tree, host.state_dir)
            rmtree(live_dir, ignore_errors=True)
        return {}
    data, written = live_data_of(host), last.outputs if last else {}
    with open(object_file.path, "rb") as stored:
        data.write(inputs.plan.trees[0], inputs.stats, object_file.contents, stored, written)
    record = live_sets.path_of(build_tree, host.state_dir)
    return {**data.stats(), record: file_stat(record)}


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
