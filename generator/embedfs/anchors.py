"""Keeps embedfs.directives.hpp, the list of a target's anchors, for builds that cannot.

A linker takes a variable from the first static library that has it, and never looks at another's
definition. So each source refers to an anchor beside its own target's definitions. That pulls them
in, and turns a silent mix-up into a duplicate-symbol error. CMake writes the list itself.
"""

from __future__ import annotations

import os

from .faults import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job


def register(job: Job) -> None:
    if job.options.caller == "cmake":
        return
    path = job.output(".embed.hpp").removeprefix(job.include_dir + "/")
    if any(character in path for character in '"\\\n'):
        raise Fault(f"a source with directives cannot be named {job.stem}")
    # Meson runs us once for each source, side by side, so each run appends its own lines. It
    # deletes the header of a source that left the target, which turns that source's lines off.
    lines = os.fsencode(f'#if __has_include("{path}")\n#include "{path}"\n#endif\n')
    with open(f"{job.include_dir}/embedfs.directives.hpp", "a+b", buffering=0) as file:
        file.seek(0)
        if lines not in file.read():
            file.write(lines)
