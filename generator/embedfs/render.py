"""Renders templates, without importing Jinja2 when only the files have changed.

That import costs several times the rest of an edit. So a template leaves a named slot for each
part that depends on the files, and its rendered frame is remembered.
"""

from __future__ import annotations

import os
from hashlib import sha256

from .outputs import Staged
from .watch import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Union

    from .job import Job
    from .memory import Memory

    # Short text; or a key that changes when the text does, and a way to produce that text.
    Slot = Union[str, tuple[str, Callable[[], Iterable[bytes]]]]


class Renderer:
    def __init__(self, job: Job, memory: Memory) -> None:
        self.paths: list[str] = []
        self._job = job
        self._memory = memory

    def write(
        self,
        template: str,
        path: str,
        context: Mapping[str, object],
        slots: Mapping[str, Slot] | None = None,
    ) -> None:
        self.paths.append(path)
        frame = self._frame(template, path, context)  # text and slot names by turns
        parts = [(slots or {})[part] if odd % 2 else part for odd, part in enumerate(frame)]
        keys = (part if isinstance(part, str) else part[0] for part in parts)
        key = sha256(os.fsencode("\0".join(keys))).hexdigest()
        if self._memory.outputs.get(path) == (key, signature(path)):
            return
        with Staged(path, self._job.state("text.new")) as out:
            for part in parts:
                out.writelines([part.encode()] if isinstance(part, str) else part[1]())
        self._memory.outputs[path] = key, signature(path)

    def _frame(self, template: str, path: str, context: Mapping[str, object]) -> list[str]:
        key = repr((template, context))
        known = self._memory.frames.get(path)
        if known is None or known[0] != key:
            from .jinja import render

            known = key, render(self._job.options, template, context).split("\0")
            self._memory.frames[path] = known
        return known[1]
