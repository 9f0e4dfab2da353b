"""`embedfs configure`: checks a call while CMake configures, and tells CMake what it must know."""

from __future__ import annotations

from . import backend, codecs
from .typos import check_lists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job


def configure(job: Job) -> None:
    request = job.request
    check_lists(request)
    for form in request.forms:
        codecs.require(form)
    answers: dict[str, list[str]] = {
        "stem": [job.stem],
        "backend": [backend.choose(job)[0]],
        "compress": [request.compress or ""],
        "flags": [flag for flag in ("PUBLIC", "C_API", "SOURCES") if flag in request.given],
        "depends": request.depends,
    }
    for name, values in answers.items():
        print(f"set({name} [=====[{';'.join(values)}]=====] PARENT_SCOPE)")
