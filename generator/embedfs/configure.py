"""`embedfs configure`: checks a call while CMake configures, and tells CMake what it must know."""

from __future__ import annotations

from . import backend, codecs
from .job import Job
from .typos import check_lists


def configure(job: Job) -> None:
    request = job.request
    check_lists(request, job.options.known_targets.split())
    for form in request.forms:
        codecs.require(form)
    answers: dict[str, list[str]] = {
        "stem": [job.stem],
        "backend": [backend.choose(job)[0]],
        "compress": [request.compress or ""],
        "flags": job.wired_flags(),
        "wiring": [job.wiring()],
        "depends": request.depends + _targets_whose_files_are_named(job),
    }
    for name, values in answers.items():
        print(f"set({name} [=====[{';'.join(values)}]=====] PARENT_SCOPE)")


def _targets_whose_files_are_named(job: Job) -> list[str]:
    """As in add_custom_command(), $<TARGET_FILE:x> makes x a dependency."""
    return [
        rest.partition(">")[0]
        for word in job.options.words
        for rest in word.split("$<TARGET_FILE:")[1:]
        if "$<" not in rest.partition(">")[0]
    ]
