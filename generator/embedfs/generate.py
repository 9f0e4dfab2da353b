"""`embedfs generate`: request -> plan -> image -> sources -> depfile."""

from __future__ import annotations

import os
import stat

from . import backend, carrier, depfile, plan, sources
from .contents import Vanished
from .faults import Fault, from_os_error, say
from .job import locate
from .memory import generator_files, key_of, load
from .outputs import Staged, remove
from .watch import real_path, settle, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job
    from .plan import Plan
    from .watch import Signature

_ATTEMPTS = 4


def generate(job: Job) -> None:
    try:
        os.makedirs(job.state_dir, exist_ok=True)
    except OSError as error:
        raise from_os_error("create", job.state_dir, error) from None
    # From here until the last step, a failed or killed run leaves the next build work to do.
    stamp = job.output(".embed.stamp")
    remove(stamp)
    run = _Run(job)
    old_notes = run.memory.plan.notes if run.memory.plan else []

    for attempt in range(1, _ATTEMPTS + 1):
        try:
            current = run.write_outputs(replan=attempt > 1)
        except Vanished as gone:
            changed = [str(gone)]
            continue
        # The stamp is dated before this check, so an edit is either seen here or newer than it.
        with Staged(job.state("stamp"), job.state("stamp.new")):
            pass
        os.utime(job.state("stamp"))
        # If every build runs us, the next one sees an edit to a file that this one did not read.
        files = run.fresh if run.must_always_run(current) else run.memory.signatures
        changed = [path for path, seen in files.items() if signature(path) != seen]
        moved = [path for path in current.changed_paths() if not run.is_restless(path)]
        if not changed and (not moved or attempt == _ATTEMPTS):
            break
    else:
        note = "if the build makes it, say so with DEPENDS (depends: in Meson)"
        raise Fault(f"{changed[0]} keeps changing while it is read", None, note)

    for place, text in current.notes:
        if (place, text) not in old_notes:
            say(locate(job.options, place)[0], "note", text)
    run.finish(current, stamp, settled=not moved)


class _Run:
    def __init__(self, job: Job) -> None:
        self.job = job
        request, options = job.request, job.options
        self.probe = job.read_probe()
        self.backend, _ = backend.choose(job)
        self.writer = backend.object_writer(self.probe) if self.backend == "object" else None
        self.carrier = job.output(".embed.o") if self.writer else job.state("image")

        self.own_inputs = {path: signature(path) for path in generator_files()}
        self.generator_key = key_of(self.own_inputs, job.state_dir)
        self.memory = memory = load(job.state("memory"), self.generator_key)
        self.unsaved = False
        self.outputs: list[str] = []
        self.fresh: dict[str, Signature] = {}  # the files that changed since the last run
        if job.embed_file:
            real = real_path(job.embed_file)
            self.own_inputs[real] = signature(real)

        words = [(clause.keyword, clause.values) for clause in request.clauses]
        named = [group.files for group in request.variable.groups]
        request_key = key_of(options.arguments, words, named, request.source_dir, self.probe)
        wrapping = job.identity, self.backend, self.probe
        layout_key = key_of(request.alignment, request.compress, request.forms, wrapping)
        self.request_changed = request_key != memory.request_key
        if layout_key != memory.layout_key:
            memory.carrier = None
        memory.request_key, memory.layout_key = request_key, layout_key

    def write_outputs(self, replan: bool) -> Plan:
        job, memory = self.job, self.memory
        current = memory.plan
        replan = replan or self.request_changed
        if current is None or replan or current.changed_paths():
            current = memory.plan = plan.make(job, current)
            replan = True
        signatures = _survey_files(current)
        if replan or signatures != memory.signatures or signature(self.carrier) != memory.carrier:
            sizes = {path: seen[0] for path, seen in signatures.items()}
            plan.check_size(sizes, job.request.alignment)
            old = memory.signatures
            self.fresh = {path: seen for path, seen in signatures.items() if old.get(path) != seen}
            settle(self.fresh.values())
            for path in self.fresh:
                memory.digests.pop(path, None)
            carrier.write(job, self.carrier, self.writer, current, signatures, memory)
            self.unsaved = True

        made = dict(memory.outputs)
        self.outputs = [self.carrier, *sources.write(job, self.backend, self.carrier, memory)]
        self.unsaved |= made != memory.outputs
        if job.options.outputs and not self.writer:
            # Meson links an object whatever the back end. The probe is one with nothing in it.
            with Staged(job.output(".embed.o"), job.state("object.new")) as out:
                out.write(self.probe)
        return current

    def is_restless(self, directory: str) -> bool:
        """These change during every build, so they are checked by running every time."""
        return directory in (self.job.output_dir, self.job.build_root)

    def must_always_run(self, current: Plan) -> bool:
        options = self.job.options
        return (
            options.tool == "none"
            or "1" in options.always
            or len(current.watched) + len(self.memory.signatures) > depfile.MOST_PATHS
            or any(map(self.is_restless, current.watched))
            or self._depends_on_a_directory(current)
        )

    def _depends_on_a_directory(self, current: Plan) -> bool:
        """A step whose output is a directory can rewrite a file in it, and leave its date alone."""
        job = self.job
        if job.options.outputs:  # Meson does not say what a target depends on
            inside = f"{job.build_root}/"
            return any(path.startswith(inside) for path in current.watched)
        return any(
            os.path.isdir(os.path.join(job.options.binary_dir, name))
            for name in job.request.depends
        )

    def finish(self, current: Plan, stamp: str, settled: bool) -> None:
        job, options = self.job, self.job.options
        if self.unsaved:
            self.memory.save(job.state("memory"), self.generator_key)
        if options.tool == "none":
            return
        inputs = None
        if settled and not self.must_always_run(current):
            inputs = {**self.own_inputs, **current.watched, **self.memory.signatures}
        depfile.write(job, options.outputs[0] if options.outputs else stamp, inputs, self.outputs)
        if not options.outputs:
            os.replace(job.state("stamp"), stamp)


def _survey_files(current: Plan) -> dict[str, Signature]:
    signatures = {path: signature(path) for volume in current.volumes for path in volume.sources}
    for path, seen in signatures.items():
        if not stat.S_ISREG(seen[4]):
            try:
                os.lstat(path)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                raise from_os_error("read", path, error) from None
            raise Vanished(path)
    return signatures
