"""Keeps embedfs.directives.hpp, the list of a target's anchors, for builds that cannot.

A linker takes a variable from the first static library that has it, and never looks at another's
definition. So each source refers to an anchor beside its own target's definitions. That pulls them
in, and turns a silent mix-up into a duplicate-symbol error. CMake writes the list itself.
"""

from __future__ import annotations

import os

from ..base.errors import UserError
from ..base.files import AtomicFile, read_if_there
from ..base.names import ANCHOR_LIST, OUR_DIRECTORY
from ..state.lock import Lock


def list_anchor(include_dir: str, header: str) -> None:
    """Meson runs us once for each source, side by side, so each run adds its own header."""
    name = header.removeprefix(include_dir + "/")
    if any(character in name for character in '"\\\n'):
        raise UserError(f"a source with directives cannot be named {name}")
    path, ours = f"{include_dir}/{ANCHOR_LIST}", os.fsencode(name)
    if _with(ours, text := read_if_there(path)) != text:
        scratch = f"{include_dir}/anchors{OUR_DIRECTORY}"
        with Lock(scratch), AtomicFile(path, f"{scratch}/list.new") as out:
            out.write(_with(ours, read_if_there(path)))


def _with(name: bytes, text: bytes) -> bytes:
    """The list with `name` in it, and without any line that was damaged."""
    lines = (line.split(b'"') for line in text.split(b"\n"))
    names = {parts[1] for parts in lines if parts[::2] == [b"#include ", b""]}
    # Meson deletes the header of a source that left the target, which turns its lines off.
    entry = b'#if __has_include("%s")\n#include "%s"\n#endif\n'
    return b"".join(entry % (each, each) for each in sorted(names | {name}))
